#include "libhb/filter/picture.h"

#include "libhb/filter/convert.h"
#include "libhb/filter/recipe.h"

typedef struct picture_filter {
    hb_work_t work;
    hb_picture_filter_params_t params;
    hb_converter_t *converter;

    /* For pictures of this shape and colour; the chain is NULL if the recipe has no steps. */
    hb_shape_t shape;
    hb_colorimetry_t color;
    hb_recipe_t recipe;
    hb_chain_t *chain;
} picture_filter_t;

static hb_status_t emit_oldest(picture_filter_t *self, hb_error_t *error)
{
    hb_buffer_t *output;
    HB_TRY(hb_chain_collect(self->chain, &output, error));
    output->color = self->params.output->color;
    return hb_work_emit(&self->work, output, error);
}

static hb_status_t drain(hb_work_t *work, hb_error_t *error)
{
    picture_filter_t *self = (picture_filter_t *)work;
    while (self->chain && hb_chain_pending(self->chain) > 0)
        HB_TRY(emit_oldest(self, error));
    return HB_OK;
}

static hb_status_t prepare_for(picture_filter_t *self, const hb_buffer_t *input, hb_error_t *error)
{
    if (hb_shape_equal(&self->shape, &input->picture.shape) && hb_colorimetry_equal(self->color, input->color))
        return HB_OK;

    HB_TRY(drain(&self->work, error));
    hb_chain_close(&self->chain);
    self->shape = input->picture.shape;
    self->color = input->color;
    self->recipe =
        hb_recipe_for(self->params.picture, self->params.source, self->params.output, &self->shape, self->color);
    if (self->recipe.step_count == 0)
        return HB_OK;
    return hb_chain_open(self->params.compute, &self->recipe.view, self->recipe.steps, self->recipe.step_count,
                         &self->chain, error);
}

static hb_status_t run_recipe(picture_filter_t *self, hb_buffer_t *input, hb_error_t *error)
{
    HB_TRY(prepare_for(self, input, error));
    hb_buffer_t *view = hb_buffer_view(input);
    if (!view)
        return hb_fail_memory(error);
    const hb_recipe_t *recipe = &self->recipe;
    view->picture = hb_picture_crop(&input->picture, recipe->x, recipe->y, recipe->view.width, recipe->view.height);
    if (!self->chain)
        return hb_work_emit(&self->work, view, error);

    HB_TRY(hb_chain_submit(self->chain, view, error));
    while (hb_chain_is_full(self->chain))
        HB_TRY(emit_oldest(self, error));
    return HB_OK;
}

static hb_status_t filter(hb_work_t *work, hb_buffer_t *input, hb_error_t *error)
{
    picture_filter_t *self = (picture_filter_t *)work;
    if (input->picture.data[0])
        return run_recipe(self, input, error);

    hb_buffer_t *converted;
    HB_TRY(hb_converter_run(self->converter, hb_buffer_frame(input), input->color, &converted, error));
    hb_buffer_copy_properties(converted, input);
    self->params.tally->cpu_copies++;
    hb_status_t status = run_recipe(self, converted, error);
    hb_buffer_close(&converted);
    return status;
}

static void close_filter(hb_work_t *work)
{
    picture_filter_t *self = (picture_filter_t *)work;
    hb_chain_close(&self->chain);
    hb_converter_close(&self->converter);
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
    return hb_work_opened(&self->work, self->converter ? HB_OK : hb_fail_memory(error), work);
}
