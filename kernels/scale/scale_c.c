#include "kernels/sample.h"
#include "kernels/scale/plan.h"

static void filter_columns(const hb_scale_axis_t *axis, const hb_samples_t *in, int y, int16_t *mid)
{
    const int16_t *weights = axis->weights + (size_t)y * axis->taps;
    for (int x = 0; x < in->width; x++) {
        int32_t sum = 1 << (in->format.depth - 1);
        for (int k = 0; k < axis->taps; k++)
            sum += weights[k] * hb_sample_get(in, x, axis->first[y] + k);
        mid[x] = (int16_t)(sum >> in->format.depth);
    }
}

static void filter_row(const hb_scale_filter_t *filter, int shift, const int16_t *mid, const hb_samples_t *out, int y)
{
    const hb_scale_axis_t *axis = &filter->horizontal;
    for (int x = 0; x < out->width; x++) {
        const int16_t *weights = axis->weights + (size_t)x * axis->taps;
        int32_t sum = filter->bias;
        for (int k = 0; k < axis->taps; k++)
            sum += weights[k] * mid[axis->first[x] + k];
        hb_sample_put(out, x, y, HB_CLAMP(sum >> shift, 0, hb_sample_max(out->format)));
    }
}

void hb_scale_rows_c(const hb_plan_t *base, const hb_picture_t *src, const hb_picture_t *dst, int first, int end,
                     void *scratch)
{
    const hb_scale_plan_t *plan = (const hb_scale_plan_t *)base;
    for (int component = 0; component < HB_COMPONENTS; component++) {
        const hb_scale_filter_t *filter = component == 0 ? &plan->luma : &plan->chroma;
        const hb_samples_t in = hb_samples_of(src, component), out = hb_samples_of(dst, component);
        const hb_span_t rows = hb_band_rows(out.format, component, first, end);
        for (int y = rows.first; y < rows.end; y++) {
            filter_columns(&filter->vertical, &in, y, scratch);
            filter_row(filter, plan->shift, scratch, &out, y);
        }
    }
}
