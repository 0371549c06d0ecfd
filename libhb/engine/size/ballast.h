/* What a job's file holds beside the video's packets: sound, subtitles, fonts, chapters and the container itself. */
#ifndef HB_ENGINE_SIZE_BALLAST_H
#define HB_ENGINE_SIZE_BALLAST_H

#include "libhb/engine/context.h"

typedef struct hb_ballast {
    int64_t track_bytes, container_bytes;
    bool is_complete; /* No track is left out for want of a bit rate. */
} hb_ballast_t;

/* From the job's settings alone. */
hb_ballast_t hb_ballast_foresee(const hb_context_t *context);

/* Makes the tracks, and counts them. It runs in the context's team, and leaves its tally at zero. */
hb_status_t hb_ballast_weigh(hb_context_t *context, hb_ballast_t *ballast, hb_error_t *error);

#endif
