#include "kernels/blur/plan.h"

static void filter_columns(const hb_blur_axis_t *axis, const hb_samples_t *in, int y, int16_t *mid)
{
    const int first = HB_MAX(y - axis->radius, 0), last = HB_MIN(y + axis->radius, in->height - 1);
    for (int x = 0; x < in->width; x++) {
        int32_t sum = 1 << (in->format.depth - 1);
        for (int row = first; row <= last; row++)
            sum += axis->weights[row - y] * hb_sample_get(in, x, row);
        mid[x] = (int16_t)hb_blur_renormalise(sum >> in->format.depth, axis->boosts[y]);
    }
}

/* `step` is the number of components in the plane. */
static void filter_row(const hb_blur_axis_t *axis, int step, const int16_t *mid, const hb_samples_t *out, int y)
{
    const int spare_bits = HB_BLUR_MID_BITS - out->format.depth;
    for (int x = axis->region.first / step; x < axis->region.end / step; x++) {
        int32_t sum = 1 << (HB_BLUR_WEIGHT_BITS - 1);
        for (int column = HB_MAX(x - axis->radius, 0); column <= HB_MIN(x + axis->radius, out->width - 1); column++)
            sum += axis->weights[column - x] * mid[column];
        const int fine = hb_blur_renormalise(sum >> HB_BLUR_WEIGHT_BITS, axis->boosts[(ptrdiff_t)x * step]);
        hb_sample_put(out, x, y, (fine + (1 << (spare_bits - 1))) >> spare_bits);
    }
}

void hb_blur_rows_c(const hb_plan_t *base, const hb_picture_t *src, const hb_picture_t *dst, int first, int end,
                    void *scratch)
{
    const hb_blur_plan_t *plan = (const hb_blur_plan_t *)base;
    for (int component = 0; component < HB_COMPONENTS; component++) {
        const hb_blur_filter_t *filter = component == 0 ? &plan->luma : &plan->chroma;
        const hb_samples_t in = hb_samples_of(src, component), out = hb_samples_of(dst, component);
        const hb_span_t rows = hb_band_rows(out.format, component, first, end);
        for (int y = rows.first; y < rows.end; y++) {
            for (int x = 0; x < in.width; x++)
                hb_sample_put(&out, x, y, hb_sample_get(&in, x, y));
            if (!hb_span_has(filter->vertical.region, y))
                continue;
            filter_columns(&filter->vertical, &in, y, scratch);
            filter_row(&filter->horizontal, hb_plane_components(in.format, component), scratch, &out, y);
        }
    }
}
