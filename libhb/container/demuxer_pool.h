/* Keeps a job's demuxers from one segment to the next. To open a file is to parse its whole index, so opening it for
 * every segment would take time by the square of its length. Every function but the last is thread-safe. */
#ifndef HB_CONTAINER_DEMUXER_POOL_H
#define HB_CONTAINER_DEMUXER_POOL_H

#include "libhb/container/demuxer.h"

/* Its demuxers must all be opened alike, but for their interrupts. */
typedef struct hb_demuxer_pool hb_demuxer_pool_t;

/* NULL if memory ran out. */
hb_demuxer_pool_t *hb_demuxer_pool_create(void);

/* As hb_demuxer_open(), but the demuxer may be anywhere in the file: seek before reading. */
hb_status_t hb_demuxer_pool_take(hb_demuxer_pool_t *self, const hb_demuxer_params_t *params, hb_demuxer_t **demuxer,
                                 hb_error_t *error);

/* Keeps or closes *demuxer, which may be NULL, and sets it to NULL. */
void hb_demuxer_pool_return(hb_demuxer_pool_t *self, hb_demuxer_t **demuxer);

void hb_demuxer_pool_close(hb_demuxer_pool_t **pool);

#endif
