#include "kernels/pad/plan.h"

static int enlarge(const hb_pad_grid_t *grid, const hb_samples_t *backdrop, int x, int y)
{
    const hb_pad_taps_t across = hb_pad_taps(&grid->across, x), down = hb_pad_taps(&grid->down, y);
    const int upper = hb_pad_along_row(backdrop, across, down.first);
    const int lower = hb_pad_along_row(backdrop, across, down.second);
    const int fine = upper + (((lower - upper) * (down.fraction >> 1) + (1 << 14)) >> 15);
    const int spare_bits = HB_PAD_LINE_BITS - backdrop->format.depth;
    return (fine + (1 << (spare_bits - 1))) >> spare_bits;
}

void hb_pad_rows_c(const hb_plan_t *base, const hb_picture_t *src, const hb_picture_t *dst, int first, int end,
                   void *scratch)
{
    (void)scratch;
    const hb_pad_plan_t *plan = (const hb_pad_plan_t *)base;
    for (int component = 0; component < HB_COMPONENTS; component++) {
        const hb_pad_grid_t *grid = component == 0 ? &plan->luma : &plan->chroma;
        const hb_samples_t picture = hb_samples_of(hb_pad_picture(plan, src), component);
        const hb_samples_t backdrop = hb_samples_of(src, component), out = hb_samples_of(dst, component);
        const hb_span_t across = grid->across.picture, down = grid->down.picture;
        const hb_span_t rows = hb_band_rows(out.format, component, first, end);
        for (int y = rows.first; y < rows.end; y++) {
            for (int x = 0; x < out.width; x++) {
                int value = plan->color[component];
                if (hb_span_has(across, x) && hb_span_has(down, y))
                    value = hb_sample_get(&picture, x - across.first, y - down.first);
                else if (plan->has_backdrop)
                    value = enlarge(grid, &backdrop, x, y);
                hb_sample_put(&out, x, y, value);
            }
        }
    }
}
