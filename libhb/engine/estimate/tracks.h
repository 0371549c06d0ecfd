/* Samples what a job does not put through a video encoder: its sound, its subtitles and video that is copied. */
#ifndef HB_ENGINE_ESTIMATE_TRACKS_H
#define HB_ENGINE_ESTIMATE_TRACKS_H

#include "libhb/engine/estimate/guess.h"
#include "libhb/engine/estimate/profile.h"

typedef struct hb_tracks_forecast {
    hb_guess_t bytes;         /* Of sound, subtitles and fonts. */
    double sound_seconds;     /* Of its slowest stage, which no number of cores makes faster. */
    double sound_cpu_seconds; /* Of all its stages. */
    hb_guess_t copied_bytes;  /* With the next, only if the video is copied. */
    double reading_seconds;
} hb_tracks_forecast_t;

/* Afterwards the context's subtitles count as read, with no cues from the source: that would read all of it. */
hb_status_t hb_tracks_forecast(hb_context_t *context, const hb_profile_t *profile, hb_tracks_forecast_t *forecast,
                               hb_error_t *error);

#endif
