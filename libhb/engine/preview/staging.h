/* The context that previews are rendered in. It is planned again for each, but what is slow to come by stays while it
 * still serves: the survey of the fields, the subtitles, the look-up table and the kernels' tables. */
#ifndef HB_ENGINE_PREVIEW_STAGING_H
#define HB_ENGINE_PREVIEW_STAGING_H

#include "libhb/engine/context.h"

#include <handbrake/preview.h>

/* Start from zeros and the context's title, which it then owns. It points into itself. */
typedef struct hb_staging {
    hb_context_t context;
    struct hb_subtitles *subtitles;
    hb_job_t *subtitle_job; /* What they point into. */
    char *subtitle_key;
    hb_cube_t *cube;
    char *cube_key;
} hb_staging_t;

/* Makes the context that of the job, as the view changes it. */
hb_status_t hb_staging_prepare(hb_staging_t *self, const char *job_json, hb_preview_view_t view, hb_error_t *error);

void hb_staging_clear(hb_staging_t *self);

#endif
