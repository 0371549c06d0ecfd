/* What a job's file holds beside the video's packets: sound, subtitles, fonts, chapters and the container itself. */
#ifndef HB_ENGINE_SIZE_BALLAST_H
#define HB_ENGINE_SIZE_BALLAST_H

#include "libhb/engine/context.h"

typedef struct hb_ballast {
    int64_t track_bytes, container_bytes;
    bool is_complete; /* No track is left out for want of a bit rate. */
} hb_ballast_t;

/* From the job's settings and the title alone. */
hb_ballast_t hb_ballast_foresee(const hb_context_t *context);

/* Adds the stages that make the tracks and count them, if there are any. `ballast` is right once they have run; the
 * context's tally says how far they are. */
hb_status_t hb_ballast_add_scale(hb_runner_t *runner, hb_context_t *context, hb_ballast_t *ballast, bool *has_tracks,
                                 hb_error_t *error);

#endif
