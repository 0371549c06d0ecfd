/* The reader: the work object that emits the packets of one stream, in its own time base.
 *
 * Each stream has its own reader, so however badly a file is interleaved no stage waits on another stream's fifo. */
#ifndef HB_CONTAINER_READER_H
#define HB_CONTAINER_READER_H

#include "libhb/container/demuxer_pool.h"
#include "libhb/job/title.h"
#include "libhb/work/work.h"

/* Starts early enough to decode `start_us` from the title's origin, and goes on until a later stage has had enough.
 * `landmarks` and `pool` may be NULL. */
hb_status_t hb_reader_open(const hb_title_t *title, const hb_track_t *track, int64_t start_us,
                           hb_landmarks_t *landmarks, hb_demuxer_pool_t *pool, hb_work_t **work, hb_error_t *error);

#endif
