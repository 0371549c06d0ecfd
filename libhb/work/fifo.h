/* A bounded queue of buffers from one thread to another. Both ends sleep while they wait. */
#ifndef HB_WORK_FIFO_H
#define HB_WORK_FIFO_H

#include "libhb/buffer/buffer.h"

typedef struct hb_fifo hb_fifo_t;

/* With a capacity of 0, a push waits until its buffer is taken. NULL if memory ran out. */
hb_fifo_t *hb_fifo_create(int capacity);

/* Waits for room. Consumes `buffer` whatever the outcome; false if the fifo was abandoned. */
bool hb_fifo_push(hb_fifo_t *fifo, hb_buffer_t *buffer);

/* Waits for a buffer. NULL once the fifo is finished and empty, or abandoned. */
hb_buffer_t *hb_fifo_pop(hb_fifo_t *fifo);

/* Nothing more will be pushed. */
void hb_fifo_finish(hb_fifo_t *fifo);

/* Nothing more is wanted: wakes both ends. From any thread. */
void hb_fifo_abandon(hb_fifo_t *fifo);

/* Drops what is queued and sets *fifo to NULL. */
void hb_fifo_close(hb_fifo_t **fifo);

#endif
