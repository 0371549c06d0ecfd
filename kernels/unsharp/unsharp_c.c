#include "kernels/sample.h"
#include "kernels/unsharp/plan.h"

#include <stdlib.h>

static void blur_columns(const hb_unsharp_filter_t *filter, const hb_samples_t *in, int y, uint32_t *columns)
{
    const hb_unsharp_axis_t *axis = &filter->vertical;
    for (int x = 0; x < in->width; x++) {
        uint32_t sum = 1U << filter->column_shift >> 1;
        for (int k = -axis->radius; k <= axis->radius; k++)
            sum += (uint32_t)axis->weights[abs(k)] * hb_sample_get(in, x, HB_CLAMP(y + k, 0, in->height - 1));
        columns[x] = sum >> filter->column_shift;
    }
}

static void sharpen_row(const hb_unsharp_filter_t *filter, const uint32_t *columns, const hb_samples_t *in,
                        const hb_samples_t *out, int y)
{
    const hb_unsharp_axis_t *axis = &filter->horizontal;
    for (int x = 0; x < in->width; x++) {
        uint32_t sum = 1U << filter->blur_shift >> 1;
        for (int k = -axis->radius; k <= axis->radius; k++)
            sum += (uint32_t)axis->weights[abs(k)] * columns[HB_CLAMP(x + k, 0, in->width - 1)];
        const int sample = hb_sample_get(in, x, y);
        const int64_t detail = sample - (int)(sum >> filter->blur_shift);
        const int sharp = sample + (int)(detail * filter->amount_q16 >> 16);
        hb_sample_put(out, x, y, HB_CLAMP(sharp, 0, hb_sample_max(out->format)));
    }
}

void hb_unsharp_rows_c(const hb_plan_t *base, const hb_picture_t *src, const hb_picture_t *dst, int first, int end,
                       void *scratch)
{
    const hb_unsharp_plan_t *plan = (const hb_unsharp_plan_t *)base;
    for (int component = 0; component < HB_COMPONENTS; component++) {
        const hb_samples_t in = hb_samples_of(src, component), out = hb_samples_of(dst, component);
        const hb_span_t rows = hb_band_rows(out.format, component, first, end);
        for (int y = rows.first; y < rows.end; y++) {
            blur_columns(&plan->component[component], &in, y, scratch);
            sharpen_row(&plan->component[component], scratch, &in, &out, y);
        }
    }
}
