#include "libhb/work/fifo.h"

#include <pthread.h>
#include <stdlib.h>

struct hb_fifo {
    pthread_mutex_t lock;
    pthread_cond_t has_room, has_buffer;
    bool hands_over, finished, abandoned;
    int capacity, first, count;
    hb_buffer_t *ring[];
};

hb_fifo_t *hb_fifo_create(int capacity)
{
    hb_fifo_t *fifo = calloc(1, sizeof *fifo + HB_MAX(1, capacity) * sizeof(hb_buffer_t *));
    if (!fifo)
        return NULL;
    fifo->hands_over = capacity == 0;
    fifo->capacity = HB_MAX(1, capacity);
    pthread_mutex_init(&fifo->lock, NULL);
    pthread_cond_init(&fifo->has_room, NULL);
    pthread_cond_init(&fifo->has_buffer, NULL);
    return fifo;
}

bool hb_fifo_push(hb_fifo_t *fifo, hb_buffer_t *buffer)
{
    pthread_mutex_lock(&fifo->lock);
    while (fifo->count == fifo->capacity && !fifo->abandoned)
        pthread_cond_wait(&fifo->has_room, &fifo->lock);
    bool wanted = !fifo->abandoned;
    if (wanted) {
        fifo->ring[(fifo->first + fifo->count++) % fifo->capacity] = buffer;
        pthread_cond_signal(&fifo->has_buffer);
    }
    while (fifo->hands_over && fifo->count > 0 && !fifo->abandoned)
        pthread_cond_wait(&fifo->has_room, &fifo->lock);
    pthread_mutex_unlock(&fifo->lock);
    if (!wanted)
        hb_buffer_close(&buffer);
    return wanted;
}

hb_buffer_t *hb_fifo_pop(hb_fifo_t *fifo)
{
    hb_buffer_t *buffer = NULL;
    pthread_mutex_lock(&fifo->lock);
    while (fifo->count == 0 && !fifo->finished && !fifo->abandoned)
        pthread_cond_wait(&fifo->has_buffer, &fifo->lock);
    if (fifo->count > 0 && !fifo->abandoned) {
        buffer = fifo->ring[fifo->first];
        fifo->first = (fifo->first + 1) % fifo->capacity;
        /* A writer woken for every slot would spend its time switching threads. */
        if (--fifo->count <= fifo->capacity / 2)
            pthread_cond_signal(&fifo->has_room);
    }
    pthread_mutex_unlock(&fifo->lock);
    return buffer;
}

static void raise_flag(hb_fifo_t *fifo, bool *flag)
{
    pthread_mutex_lock(&fifo->lock);
    *flag = true;
    pthread_cond_signal(&fifo->has_room);
    pthread_cond_signal(&fifo->has_buffer);
    pthread_mutex_unlock(&fifo->lock);
}

void hb_fifo_finish(hb_fifo_t *fifo)
{
    raise_flag(fifo, &fifo->finished);
}

void hb_fifo_abandon(hb_fifo_t *fifo)
{
    raise_flag(fifo, &fifo->abandoned);
}

void hb_fifo_close(hb_fifo_t **fifo)
{
    hb_fifo_t *self = *fifo;
    if (!self)
        return;
    for (int i = 0; i < self->count; i++)
        hb_buffer_close(&self->ring[(self->first + i) % self->capacity]);
    pthread_cond_destroy(&self->has_buffer);
    pthread_cond_destroy(&self->has_room);
    pthread_mutex_destroy(&self->lock);
    free(self);
    *fifo = NULL;
}
