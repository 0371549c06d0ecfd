#include "libhb/filter/picture.h"

#include "libhb/filter/color/dolby_vision.h"
#include "libhb/filter/convert.h"
#include "libhb/filter/rearrange.h"
#include "libhb/filter/recipe.h"

typedef struct picture_filter {
    hb_work_t work;
    hb_picture_filter_params_t params;
    hb_converter_t *converter;
    hb_pool_t *fields; /* For the copies of rearrange.h. */

    /* For pictures of this kind; the chain is NULL if the recipe has no steps. */
    hb_picture_kind_t kind;
    hb_recipe_t recipe;
    hb_chain_t *chain;
} picture_filter_t;

/* Consumes `result`. */
static hb_status_t emit(picture_filter_t *self, hb_buffer_t *result, hb_error_t *error)
{
    if (result->pts < self->params.start) {
        hb_buffer_close(&result);
        return HB_OK;
    }
    HB_TRY(hb_compute_fetch(self->params.compute, &result, error));
    result->color = self->params.output->color;
    return hb_work_emit(&self->work, result, error);
}

static hb_status_t emit_oldest(picture_filter_t *self, hb_error_t *error)
{
    hb_buffer_t *result;
    HB_TRY(hb_chain_collect(self->chain, &result, error));
    return emit(self, result, error);
}

static hb_status_t drain(hb_work_t *work, hb_error_t *error)
{
    picture_filter_t *self = (picture_filter_t *)work;
    while (self->chain && hb_chain_pending(self->chain) > 0)
        HB_TRY(emit_oldest(self, error));
    return HB_OK;
}

static hb_status_t open_chain(picture_filter_t *self, hb_chain_t *previous, hb_error_t *error)
{
    hb_recipe_t *recipe = &self->recipe;
    hb_recipe_make(recipe, self->params.picture, self->params.source, self->params.output, self->params.cube,
                   &self->kind);
    if (recipe->step_count == 0)
        return HB_OK;
    HB_TRY(hb_chain_open(self->params.compute, &recipe->view, recipe->steps, recipe->step_count, &self->chain, error));
    return previous ? hb_chain_succeed(self->chain, previous, error) : HB_OK;
}

static hb_status_t prepare_for(picture_filter_t *self, const hb_picture_kind_t *kind, hb_error_t *error)
{
    if (hb_shape_equal(&self->kind.shape, &kind->shape) && hb_colorimetry_equal(self->kind.color, kind->color) &&
        self->kind.sar.num == kind->sar.num && self->kind.sar.den == kind->sar.den)
        return HB_OK;

    HB_TRY(drain(&self->work, error));
    hb_chain_t *previous = self->chain;
    self->chain = NULL;
    self->kind = *kind;
    const hb_status_t status = open_chain(self, previous, error);
    hb_chain_close(&previous);
    return status;
}

static hb_status_t crop_fields(picture_filter_t *self, hb_buffer_t *input, hb_buffer_t **copy, hb_error_t *error)
{
    const hb_recipe_t *recipe = &self->recipe;
    hb_buffer_t *on_host = hb_buffer_ref(input);
    HB_TRY(hb_compute_fetch(self->params.compute, &on_host, error));
    const hb_picture_t *whole = &on_host->picture;
    const hb_picture_t columns = hb_picture_crop(whole, recipe->x, 0, recipe->view.width, whole->shape.height);
    const hb_status_t status = hb_pool_get_picture(self->fields, &recipe->view, copy, error);
    if (status == HB_OK) {
        hb_buffer_copy_properties(*copy, input);
        hb_copy_fields(&columns, recipe->y, &(*copy)->picture);
        self->params.tally->cpu_copies++;
    }
    hb_buffer_close(&on_host);
    return status;
}

static hb_status_t crop(picture_filter_t *self, hb_buffer_t *input, hb_buffer_t **view, hb_error_t *error)
{
    const hb_recipe_t *recipe = &self->recipe;
    if (recipe->by_field)
        return crop_fields(self, input, view, error);
    if (!(*view = hb_buffer_view(input)))
        return hb_fail_memory(error);
    (*view)->picture = hb_picture_crop(&input->picture, recipe->x, recipe->y, recipe->view.width, recipe->view.height);
    return HB_OK;
}

/* Where the source is not tagged, what the job names is better than a guess: it describes the source, too. The
 * colorspace filter is there to convert, so for what that names the guess stands. */
static hb_colorimetry_t color_of(const picture_filter_t *self, const hb_buffer_t *input, const AVFrame *frame)
{
    hb_colorimetry_t assumed = input->color;
    if (self->params.source->color_guessed && !hb_colorimetry_is_hdr(assumed)) {
        const hb_colorimetry_t named = self->params.output->color;
        const hb_colorimetry_t converted = hb_colorspace_named(&self->params.picture->filters.colorspace);
        if (converted.primaries == AVCOL_PRI_UNSPECIFIED)
            assumed.primaries = named.primaries;
        if (converted.transfer == AVCOL_TRC_UNSPECIFIED)
            assumed.transfer = named.transfer;
        if (converted.matrix == AVCOL_SPC_UNSPECIFIED)
            assumed.matrix = named.matrix;
    }
    return hb_colorimetry_or(hb_colorimetry_of_frame(frame), assumed);
}

/* `input` holds the picture of `frame`, in a format that the kernels take. */
static hb_status_t run_recipe(picture_filter_t *self, hb_buffer_t *input, const AVFrame *frame, hb_error_t *error)
{
    const hb_picture_kind_t kind = { input->picture.shape, color_of(self, input, frame), frame->sample_aspect_ratio };
    HB_TRY(prepare_for(self, &kind, error));
    hb_buffer_t *view;
    HB_TRY(crop(self, input, &view, error));
    if (!self->chain)
        return emit(self, view, error);

    HB_TRY(hb_chain_submit(self->chain, view, error));
    while (hb_chain_is_full(self->chain))
        HB_TRY(emit_oldest(self, error));
    return HB_OK;
}

static hb_status_t filter(hb_work_t *work, hb_buffer_t *input, hb_error_t *error)
{
    picture_filter_t *self = (picture_filter_t *)work;
    const AVFrame *frame = hb_buffer_frame(input);
    HB_TRY(hb_dolby_vision_check_frame(frame, error));
    if (input->picture.data[0])
        return run_recipe(self, input, frame, error);

    hb_buffer_t *converted;
    HB_TRY(hb_converter_run(self->converter, frame, input->color, &converted, error));
    hb_buffer_copy_properties(converted, input);
    self->params.tally->cpu_copies++;
    hb_status_t status = run_recipe(self, converted, frame, error);
    hb_buffer_close(&converted);
    return status;
}

static void close_filter(hb_work_t *work)
{
    picture_filter_t *self = (picture_filter_t *)work;
    hb_chain_close(&self->chain);
    hb_converter_close(&self->converter);
    hb_pool_close(&self->fields);
}

hb_status_t hb_picture_filter_open(const hb_picture_filter_params_t *params, hb_work_t **work, hb_error_t *error)
{
    static const hb_work_class_t class = {
        .name = "picture filter", .work = filter, .flush = drain, .close = close_filter
    };

    picture_filter_t *self = hb_work_create(&class, sizeof *self);
    if (!self)
        return hb_fail_memory(error);
    self->params = *params;
    self->converter = hb_converter_create(hb_compute_allocator(params->compute));
    self->fields = hb_pool_create(hb_compute_allocator(params->compute));
    const bool complete = self->converter && self->fields;
    return hb_work_opened(&self->work, complete ? HB_OK : hb_fail_memory(error), work);
}
