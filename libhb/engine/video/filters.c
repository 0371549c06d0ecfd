#include "libhb/engine/video/filters.h"

#include "libhb/filter/deblock.h"
#include "libhb/filter/fields/deinterlace.h"
#include "libhb/filter/fields/detelecine.h"
#include "libhb/filter/hqdn3d.h"
#include "libhb/filter/picture.h"
#include "libhb/filter/recipe.h"

hb_lead_in_t hb_filters_lead_in(const hb_context_t *context)
{
    const hb_field_plan_t *fields = &context->fields;
    const int frames = (fields->matches_fields ? HB_DETELECINE_HISTORY : 0) +
                       (hb_deinterlacing_is_foreseen(fields, &context->title->video) ? HB_DEINTERLACER_HISTORY : 0) +
                       (context->job->picture.filters.hqdn3d.on ? HB_HQDN3D_HISTORY : 0);
    return (hb_lead_in_t){
        .source_frames = fields->bobs ? 2 * frames : frames,
        .pictures = hb_recipe_lead_in(&context->job->picture),
    };
}

hb_frame_choice_t hb_frames_for_host(const hb_context_t *context)
{
    const hb_filters_t *filters = &context->job->picture.filters;
    return context->fields.matches_fields || filters->deblock.on || filters->hqdn3d.on ? HB_ALL_FRAMES
                                                                                       : context->fields.frames;
}

static hb_frame_grid_t in_subticks(hb_frame_grid_t grid, int subticks)
{
    return (hb_frame_grid_t){ grid.first * subticks, grid.period * subticks };
}

hb_status_t hb_add_source_filters(hb_pipeline_t *pipeline, hb_context_t *context, hb_error_t *error)
{
    const hb_filters_t *filters = &context->job->picture.filters;
    const hb_field_plan_t *fields = &context->fields;
    hb_frame_grid_t grid = hb_source_grid(&context->title->video);
    hb_work_t *work;
    if (fields->matches_fields) {
        HB_TRY(hb_detelecine_open(&filters->detelecine, fields, grid, &work, error));
        HB_TRY(hb_pipeline_append(pipeline, HB_HAND_OVER, work, error));
        grid = in_subticks(grid, hb_detelecine_subticks(fields));
    }
    if (fields->frames != HB_NO_FRAMES) {
        HB_TRY(hb_deinterlacer_open(fields, grid.period, &context->announced_deinterlacing, &work, error));
        HB_TRY(hb_pipeline_append(pipeline, HB_HAND_OVER, work, error));
        grid = in_subticks(grid, hb_deinterlacer_subticks(fields));
    }
    if (filters->deblock.on) {
        HB_TRY(hb_deblock_open(&filters->deblock, &work, error));
        HB_TRY(hb_pipeline_append(pipeline, HB_HAND_OVER, work, error));
    }
    if (filters->hqdn3d.on) {
        HB_TRY(hb_hqdn3d_open(&filters->hqdn3d, grid, &work, error));
        HB_TRY(hb_pipeline_append(pipeline, HB_HAND_OVER, work, error));
    }
    return HB_OK;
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
