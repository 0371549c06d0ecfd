#include "kernels/sample.h"
#include "kernels/unsharp/plan.h"

/* Also repeats the first and the last sum into the margins. */
static void blur_columns(const hb_unsharp_filter_t *filter, hb_samples_t in, int y, uint32_t *columns)
{
    const hb_unsharp_axis_t *axis = &filter->vertical;
    for (int x = 0; x < in.width; x++)
        columns[x] = (1U << filter->column_shift >> 1) + axis->weights[0] * hb_sample_get(&in, x, y);
    for (int k = 1; k <= axis->radius; k++) {
        const int weight = axis->weights[k], above = HB_MAX(y - k, 0), below = HB_MIN(y + k, in.height - 1);
        for (int x = 0; x < in.width; x++)
            columns[x] += weight * (hb_sample_get(&in, x, above) + hb_sample_get(&in, x, below));
    }
    for (int x = 0; filter->column_shift && x < in.width; x++)
        columns[x] >>= filter->column_shift;
    for (int k = 1; k <= filter->horizontal.radius; k++) {
        columns[-k] = columns[0];
        columns[in.width - 1 + k] = columns[in.width - 1];
    }
}

static void sharpen_row(hb_unsharp_filter_t filter, hb_unsharp_limits_t limits, const uint32_t *columns,
                        hb_samples_t in, hb_samples_t out, int y)
{
    const hb_unsharp_axis_t *axis = &filter.horizontal;
    for (int x = 0; x < in.width; x++) {
        uint32_t sum = (1U << filter.blur_shift >> 1) + axis->weights[0] * columns[x];
        for (int k = 1; k <= axis->radius; k++)
            sum += axis->weights[k] * (columns[x - k] + columns[x + k]);
        const int sample = hb_sample_get(&in, x, y);
        const int64_t detail = sample - (int)(sum >> filter.blur_shift);
        const int sharp = sample + filter.sign * (int)(detail * filter.amount_q16 >> 16);
        hb_sample_put(&out, x, y, HB_CLAMP(sharp, limits.low, limits.high));
    }
}

void hb_unsharp_rows_c(const hb_plan_t *base, const hb_picture_t *src, const hb_picture_t *dst, int first, int end,
                       void *scratch)
{
    const hb_unsharp_plan_t *plan = (const hb_unsharp_plan_t *)base;
    uint32_t *columns = (uint32_t *)scratch + HB_UNSHARP_MARGIN;
    for (int component = 0; component < HB_COMPONENTS; component++) {
        const hb_samples_t in = hb_samples_of(src, component), out = hb_samples_of(dst, component);
        const hb_span_t rows = hb_band_rows(out.format, component, first, end);
        const hb_unsharp_limits_t limits =
            component == 0 ? (hb_unsharp_limits_t){ 0, hb_sample_max(out.format) } : plan->chroma_limits;
        for (int y = rows.first; y < rows.end; y++) {
            blur_columns(&plan->component[component], in, y, columns);
            sharpen_row(plan->component[component], limits, columns, in, out, y);
        }
    }
}
