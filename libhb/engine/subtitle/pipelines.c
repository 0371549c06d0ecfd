#include "libhb/engine/subtitle/pipelines.h"

hb_status_t hb_subtitles_open(const hb_context_t *context, hb_subtitles_t **subtitles, hb_error_t *error)
{
    *subtitles = NULL;
    return context->job->subtitle_count > 0 ? hb_fail(error, HB_ERR_INVALID, "subtitles are not available") : HB_OK;
}

hb_status_t hb_add_subtitle_burner(hb_pipeline_t *pipeline, hb_context_t *context, hb_subtitles_t *subtitles,
                                   hb_time_range_t range, hb_error_t *error)
{
    (void)pipeline, (void)context, (void)subtitles, (void)range, (void)error;
    return HB_OK;
}

hb_status_t hb_add_subtitle_pipelines(hb_runner_t *runner, hb_context_t *context, hb_subtitles_t *subtitles,
                                      hb_outputs_t *outputs, hb_error_t *error)
{
    (void)runner, (void)context, (void)subtitles, (void)outputs, (void)error;
    return HB_OK;
}

void hb_subtitles_close(hb_subtitles_t **subtitles)
{
    *subtitles = NULL;
}
