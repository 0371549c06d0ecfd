/* The muxer: the work object that interleaves the packets of its inputs and writes the file. */
#ifndef HB_CONTAINER_MUXER_H
#define HB_CONTAINER_MUXER_H

#include "libhb/base/destination.h"
#include "libhb/job/job.h"
#include "libhb/work/work.h"

/* Input N carries the packets of tracks[N], each with its time_base set. Track 0 is the video, whose rate is given.
 * The tracks are copied; the job and the destination must outlive the muxer. */
hb_status_t hb_muxer_open(const hb_job_t *job, const hb_track_t *tracks, int track_count, AVRational frame_rate,
                          hb_destination_t *destination, hb_work_t **work, hb_error_t *error);

#endif
