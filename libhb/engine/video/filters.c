#include "libhb/engine/video/filters.h"

#include "libhb/filter/deinterlace.h"
#include "libhb/filter/picture.h"
#include "libhb/filter/recipe.h"

hb_lead_in_t hb_filters_lead_in(const hb_context_t *context)
{
    return (hb_lead_in_t){ .pictures = hb_recipe_lead_in(&context->job->picture) };
}

hb_status_t hb_add_source_filters(hb_pipeline_t *pipeline, hb_context_t *context, hb_error_t *error)
{
    if (!context->job->picture.deinterlace)
        return HB_OK;
    /* A source that opens interlaced was announced with the output's format. */
    if (context->title->video.interlace != HB_PROGRESSIVE)
        context->announced_deinterlacing = true;
    hb_work_t *work;
    HB_TRY(hb_deinterlacer_open(&context->announced_deinterlacing, &work, error));
    return hb_pipeline_append(pipeline, HB_HAND_OVER, work, error);
}

hb_status_t hb_add_picture_filters(hb_pipeline_t *pipeline, hb_context_t *context, int64_t start, hb_error_t *error)
{
    const hb_picture_filter_params_t params = {
        .picture = &context->job->picture,
        .source = &context->source,
        .output = &context->video,
        .start = start,
        .cube = context->cube,
        .compute = context->compute,
        .tally = &context->tally,
    };
    hb_work_t *work;
    HB_TRY(hb_picture_filter_open(&params, &work, error));
    return hb_pipeline_append(pipeline, HB_PICTURE_FIFO, work, error);
}
