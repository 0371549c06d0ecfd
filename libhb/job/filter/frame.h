/* What turning and padding do to a picture's geometry. */
#ifndef HB_JOB_FILTER_FRAME_H
#define HB_JOB_FILTER_FRAME_H

#include "libhb/job/fields.h"
#include "libhb/job/job.h"

/* The source as if its container had asked for this turn, too. The copy borrows what `video` points to. */
hb_title_video_t hb_video_turned(const hb_title_video_t *video, const hb_rotate_settings_t *rotate);

/* 0xRRGGBB or HB_PAD_BLUR; black if the key is absent. */
int hb_pad_color_read(const hb_fields_t *fields, const char *key);

/* Works out the bars of the job's pad filter, once its scaled size is known. HB_ERR_INVALID if the result is too large.
 */
hb_status_t hb_pad_fit(hb_job_picture_t *picture, hb_error_t *error);

#endif
