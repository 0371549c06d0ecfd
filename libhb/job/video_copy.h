/* The encoder "copy", which leaves the video's packets as they are, and what it rules out. */
#ifndef HB_JOB_VIDEO_COPY_H
#define HB_JOB_VIDEO_COPY_H

#include "libhb/job/preset.h"

/* It is on no menu and has no library. Its depth is that of its previews. */
extern const hb_video_encoder_t hb_video_copy;

static inline bool hb_copies_video(const hb_job_t *job)
{
    return job->video.encoder == &hb_video_copy;
}

/* These reject by its key what would change the picture of any source. The first also switches off what a preset does
 * unasked: the automatic crop, deinterlacing and its habits of burning subtitles in. */
void hb_video_copy_settle_preset(const hb_fields_t *fields, hb_preset_t *preset);
void hb_video_copy_settle_job(const hb_fields_t *root, hb_job_t *job);

/* HB_ERR_INVALID names what would change the picture of this source, or a container that can hold it. */
hb_status_t hb_video_copy_check_preset(const hb_preset_t *preset, const hb_title_t *title, hb_error_t *error);
hb_status_t hb_video_copy_check_job(const hb_job_t *job, const hb_title_t *title, hb_error_t *error);

#endif
