#include "kernels/sample.h"
#include "kernels/stretch/plan.h"

void hb_stretch_rows_c(const hb_plan_t *base, const hb_picture_t *src, const hb_picture_t *dst, int first, int end,
                       void *scratch)
{
    (void)scratch;
    const stretch_state_t *state = hb_inputs_of(src)->state;
    for (int component = 0; component < HB_COMPONENTS; component++) {
        const stretch_line_t line = state->lines[component > 0];
        const hb_samples_t in = hb_samples_of(src, component), out = hb_samples_of(dst, component);
        const hb_span_t rows = hb_band_rows(in.format, component, first, end);
        for (int y = rows.first; y < rows.end; y++)
            for (int x = 0; x < in.width; x++)
                hb_sample_put(&out, x, y, stretch_sample(line, base->tally_count / 2, hb_sample_get(&in, x, y)));
    }
}
