/* The foreign audio search. Among the Blu-ray and DVD subtitle tracks in the language of the first sound, it looks for
 * the one that translates only the passages in another: one with forced cues, or with few cues. */
#ifndef HB_ENGINE_SUBTITLE_SEARCH_H
#define HB_ENGINE_SUBTITLE_SEARCH_H

#include "libhb/engine/context.h"

/* Whether the job asks for it, and the source has tracks to look among. */
bool hb_subtitle_search_is_needed(const hb_context_t *context);

/* Reads the source, and makes what it finds the job's first subtitle track. For a context whose pipelines are yet to
 * be made. Its team can cancel it. */
hb_status_t hb_subtitle_search_run(hb_context_t *context, hb_error_t *error);

#endif
