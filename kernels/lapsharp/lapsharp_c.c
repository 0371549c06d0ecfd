#include "kernels/lapsharp/plan.h"
#include "kernels/sample.h"

#include <stdlib.h>

/* The sample at offset (a, b) and the three that quarter turns take it to, added. */
static inline int ring(const hb_samples_t *in, int x, int y, int a, int b)
{
    return hb_sample_get(in, x + a, y + b) + hb_sample_get(in, x - b, y + a) + hb_sample_get(in, x - a, y - b) +
           hb_sample_get(in, x + b, y - a);
}

static inline int sharpened(const hb_lapsharp_filter_t *filter, const hb_samples_t *in, int x, int y)
{
    const hb_lapsharp_weights_t weights = filter->weights;
    int around = weights.side * ring(in, x, y, 0, 1) + weights.corner * ring(in, x, y, 1, 1);
    if (weights.far)
        around += weights.far * ring(in, x, y, 0, 2) + weights.knight * (ring(in, x, y, 1, 2) + ring(in, x, y, 2, 1));

    const int sample = hb_sample_get(in, x, y), detail = filter->total * sample - around;
    const int change = (int)((uint32_t)abs(detail) * filter->gain >> (16 + filter->gain_shift));
    const int sharp = detail < 0 ? sample - change : sample + change;
    return HB_CLAMP(sharp, 0, hb_sample_max(in->format));
}

static inline bool is_inner(int position, int length)
{
    return position >= HB_LAPSHARP_BORDER && position < length - HB_LAPSHARP_BORDER;
}

void hb_lapsharp_rows_c(const hb_plan_t *base, const hb_picture_t *src, const hb_picture_t *dst, int first, int end,
                        void *scratch)
{
    (void)scratch;
    const hb_lapsharp_plan_t *plan = (const hb_lapsharp_plan_t *)base;
    for (int component = 0; component < HB_COMPONENTS; component++) {
        const hb_lapsharp_filter_t filter = plan->component[component];
        const hb_samples_t in = hb_samples_of(src, component), out = hb_samples_of(dst, component);
        const hb_span_t rows = hb_band_rows(out.format, component, first, end);
        for (int y = rows.first; y < rows.end; y++) {
            for (int x = 0; x < in.width; x++) {
                const bool inner = is_inner(x, in.width) && is_inner(y, in.height);
                hb_sample_put(&out, x, y, inner ? sharpened(&filter, &in, x, y) : hb_sample_get(&in, x, y));
            }
        }
    }
}
