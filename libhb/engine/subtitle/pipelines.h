/* A job's subtitles: which are kept, converted or burned in, and the stages that do it. */
#ifndef HB_ENGINE_SUBTITLE_PIPELINES_H
#define HB_ENGINE_SUBTITLE_PIPELINES_H

#include "libhb/engine/context.h"
#include "libhb/engine/pipeline.h"

typedef struct hb_subtitles hb_subtitles_t;

/* Decides what becomes of each, and checks the files. *subtitles is NULL for a job with none, which the functions
 * below take too. */
hb_status_t hb_subtitles_open(const hb_context_t *context, hb_subtitles_t **subtitles, hb_error_t *error);

/* Adds the stage that draws subtitles on the output's pictures, if any are to be. Several video pipelines
 * may call this at once. */
hb_status_t hb_add_subtitle_burner(hb_pipeline_t *pipeline, hb_context_t *context, hb_subtitles_t *subtitles,
                                   hb_error_t *error);

/* As hb_typesetter_font_hash(), or 0 if no text is burned in. */
hb_status_t hb_subtitles_font_hash(const hb_subtitles_t *subtitles, uint64_t *hash, hb_error_t *error);

/* Adds the subtitle tracks, and then the attachments that go with them. */
hb_status_t hb_add_subtitle_pipelines(hb_runner_t *runner, hb_context_t *context, hb_subtitles_t *subtitles,
                                      hb_outputs_t *outputs, hb_error_t *error);

/* Whether one of the title's attachments is kept, or drawn with. */
bool hb_subtitles_use_attachment(const hb_subtitles_t *subtitles, const hb_track_t *attachment);

void hb_subtitles_close(hb_subtitles_t **subtitles);

#endif
