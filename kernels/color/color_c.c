#include "kernels/color/plan.h"
#include "kernels/sample.h"

typedef struct triangle {
    int column[3], weight[3];
} triangle_t;

static inline int get(const hb_samples_t *samples, int x, int y)
{
    const int value = hb_sample_get(samples, x, y);
    return HB_MIN(value, HB_COLOR_INPUT_MAX);
}

static inline int place_of(hb_color_axis_t axis, int code)
{
    const int d = code - HB_COLOR_GREY;
    return HB_COLOR_MIDDLE + axis.slope * d + axis.inner_slope * HB_CLAMP(d, -HB_COLOR_INNER, HB_COLOR_INNER);
}

static inline triangle_t triangle_at(int cb, int cr)
{
    const int b = cb & (HB_COLOR_PLACE_STEP - 1), r = cr & (HB_COLOR_PLACE_STEP - 1);
    const int first = (cb >> HB_COLOR_PLACE_BITS) * HB_COLOR_NEXT_CB + (cr >> HB_COLOR_PLACE_BITS) * HB_COLOR_NEXT_CR;
    return (triangle_t){
        { first, first + (b > r ? HB_COLOR_NEXT_CB : HB_COLOR_NEXT_CR), first + HB_COLOR_NEXT_CB + HB_COLOR_NEXT_CR },
        { HB_COLOR_PLACE_STEP - HB_MAX(b, r), HB_MAX(b, r) - HB_MIN(b, r), HB_MIN(b, r) },
    };
}

static inline int look_up(const int16_t *values, const triangle_t *triangle, int level, int shift, int max)
{
    const int fraction = level & (HB_COLOR_LEVEL_STEP - 1);
    int below = 0, above = 0;
    for (int corner = 0; corner < 3; corner++) {
        const int16_t *node = values + triangle->column[corner] + (level >> HB_COLOR_LEVEL_BITS);
        below += triangle->weight[corner] * node[0];
        above += triangle->weight[corner] * node[1];
    }
    const int value = (below * (HB_COLOR_LEVEL_STEP - fraction) + above * fraction + (1 << (shift - 1))) >> shift;
    return HB_CLAMP(value, 0, max);
}

void hb_color_rows_c(const hb_plan_t *base, const hb_picture_t *src, const hb_picture_t *dst, int first, int end,
                     void *scratch)
{
    (void)scratch;
    const hb_color_plan_t *plan = (const hb_color_plan_t *)base;
    const int16_t *values = plan->table->data;
    const int shift = plan->shift, max = hb_sample_max(dst->shape.format);
    const hb_samples_t in[] = { hb_samples_of(src, 0), hb_samples_of(src, 1), hb_samples_of(src, 2) };
    const hb_samples_t out[] = { hb_samples_of(dst, 0), hb_samples_of(dst, 1), hb_samples_of(dst, 2) };

    for (int y = first / 2; y < end / 2; y++) {
        for (int x = 0; x < in[1].width; x++) {
            const triangle_t triangle =
                triangle_at(place_of(plan->axis, get(&in[1], x, y)), place_of(plan->axis, get(&in[2], x, y)));
            int total = 0;
            for (int pixel = 0; pixel < 4; pixel++) {
                const int column = 2 * x + (pixel & 1), row = 2 * y + (pixel >> 1), luma = get(&in[0], column, row);
                hb_sample_put(&out[0], column, row, look_up(values, &triangle, 4 * luma, shift, max));
                total += luma;
            }
            for (int i = 1; i < HB_COMPONENTS; i++)
                hb_sample_put(&out[i], x, y,
                              look_up(values + i * HB_COLOR_NEXT_COMPONENT, &triangle, total, shift, max));
        }
    }
}
