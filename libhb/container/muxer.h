/* The muxer: the work object that interleaves the packets of its inputs and writes the file. */
#ifndef HB_CONTAINER_MUXER_H
#define HB_CONTAINER_MUXER_H

#include "libhb/base/destination.h"
#include "libhb/job/job.h"
#include "libhb/work/work.h"

/* The job, the destination and the chapters must outlive the muxer; the rest is copied. */
typedef struct hb_muxer_params {
    const hb_job_t *job;
    hb_destination_t *destination;
    /* Input N carries the packets of tracks[N], each with its time_base set. The video comes first; attachments,
     * which have no input, last. */
    const hb_track_t *tracks;
    int track_count;
    const hb_video_format_t *video;
    const struct AVStream *copied_video; /* The source's, for its side data; NULL if the video is encoded. */
    const hb_chapter_t *chapters;        /* On the output's clock. */
    int chapter_count;
    int64_t length_us;
    bool may_end_early; /* The source is known to be cut short. */
} hb_muxer_params_t;

hb_status_t hb_muxer_open(const hb_muxer_params_t *params, hb_work_t **work, hb_error_t *error);

#endif
