/* Samples a job's video, as many windows at once as the job has segments at once, until the time allowed is spent. */
#ifndef HB_ENGINE_ESTIMATE_VIDEO_H
#define HB_ENGINE_ESTIMATE_VIDEO_H

#include "libhb/engine/estimate/guess.h"
#include "libhb/engine/estimate/profile.h"

typedef struct hb_video_forecast {
    hb_guess_t bytes; /* As the samples have it, which says little of a job at a bit rate. */
    hb_guess_t seconds;
    double last_pass_share; /* Of the seconds. */
    int samples;
    int64_t sampled_us;
} hb_video_forecast_t;

/* Whether that much of the video is too short for samples to save much. */
bool hb_video_is_short(const hb_context_t *context, int64_t length_us);

/* `start_ns`, by the team's clock, is when the estimate began. The context's tally shows the progress, as if the whole
 * video were being encoded. */
hb_status_t hb_video_forecast(hb_context_t *context, const hb_profile_t *profile, int64_t start_ns,
                              hb_video_forecast_t *forecast, hb_error_t *error);

#endif
