#include "kernels/orient/plan.h"

#include <stdlib.h>

hb_plan_t *hb_orient_plan(const void *params, const hb_shape_t *input, hb_table_cache_t *tables)
{
    (void)tables;
    hb_orient_plan_t *plan = calloc(1, sizeof *plan);
    if (!plan)
        return NULL;
    plan->orientation = ((const hb_orient_params_t *)params)->orientation;
    plan->base = (hb_plan_t){ .input = *input, .output = *input };
    if (plan->orientation.transpose) {
        hb_shape_t *output = &plan->base.output;
        output->width = input->height;
        output->height = input->width;
        output->format.chroma_shift_x = input->format.chroma_shift_y;
        output->format.chroma_shift_y = input->format.chroma_shift_x;
    }
    return &plan->base;
}
