/* A row's bars are written in whole vectors, and then the picture over their overshoot. */
#include "kernels/avx2.h"
#include "kernels/pad/plan.h"

#define BLOCK 16 /* Samples that a loop takes at once. */

/* A row of the backdrop, enlarged. Many output rows share it, so plain C makes it. */
typedef struct line {
    int16_t *values;
    int row; /* -1 while it is empty. */
} line_t;

typedef struct plane {
    const hb_pad_plan_t *plan;
    const hb_pad_grid_t *grid;
    const hb_picture_t *backdrop;
    int index, step, count; /* The plane's number, its components, and the samples in a row. */
    line_t lines[2];        /* For even rows and for odd ones. */
} plane_t;

static const int16_t *line_for(plane_t *plane, int row)
{
    line_t *line = &plane->lines[row % 2];
    if (line->row == row)
        return line->values;
    line->row = row;
    const hb_pad_axis_t axis = plane->grid->across;
    for (int i = 0; i < plane->step; i++) {
        const hb_samples_t backdrop = hb_samples_of(plane->backdrop, plane->index + i);
        for (int x = 0; x < plane->count / plane->step; x++)
            line->values[x * plane->step + i] = (int16_t)hb_pad_along_row(&backdrop, hb_pad_taps(&axis, x), row);
    }
    return line->values;
}

static void fill_with_backdrop(plane_t *plane, int y, hb_span_t span, uint8_t *out)
{
    const hb_format_t format = plane->plan->base.output.format;
    const hb_pad_taps_t down = hb_pad_taps(&plane->grid->down, y);
    const int16_t *upper = line_for(plane, down.first), *lower = line_for(plane, down.second);
    const __m256i fraction = _mm256_set1_epi16((int16_t)(down.fraction >> 1));
    const __m256i to_depth = _mm256_set1_epi16((int16_t)(1 << (15 - HB_PAD_LINE_BITS + format.depth)));
    for (ptrdiff_t x = span.first & -BLOCK; x < span.end; x += BLOCK) {
        const __m256i from = hb_load(upper + x), rise = _mm256_sub_epi16(hb_load(lower + x), from);
        const __m256i fine = _mm256_add_epi16(from, _mm256_mulhrs_epi16(rise, fraction));
        hb_store_samples(out, x, format, _mm256_mulhrs_epi16(fine, to_depth));
    }
}

static void fill_with_color(const plane_t *plane, hb_span_t span, uint8_t *out)
{
    const hb_format_t format = plane->plan->base.output.format;
    const int *color = plane->plan->color + plane->index;
    const __m256i pairs = _mm256_set1_epi32(color[0] | color[plane->step - 1] << 16);
    for (ptrdiff_t x = span.first & -BLOCK; x < span.end; x += BLOCK)
        hb_store_samples(out, x, format, pairs);
}

static void fill(plane_t *plane, int y, hb_span_t span, uint8_t *out)
{
    if (plane->plan->has_backdrop)
        fill_with_backdrop(plane, y, span, out);
    else
        fill_with_color(plane, span, out);
}

static void pad_plane(plane_t *plane, const hb_picture_t *picture, const hb_picture_t *dst, hb_span_t rows)
{
    const hb_format_t format = dst->shape.format;
    const hb_span_t down = plane->grid->down.picture;
    const int left = plane->grid->across.picture.first * plane->step;
    const int right = plane->grid->across.picture.end * plane->step;
    for (int y = rows.first; y < rows.end; y++) {
        uint8_t *out = dst->data[plane->index] + y * dst->stride[plane->index];
        if (!hb_span_has(down, y)) {
            fill(plane, y, (hb_span_t){ 0, plane->count }, out);
            continue;
        }
        if (left > 0)
            fill(plane, y, (hb_span_t){ 0, left }, out);
        if (right < plane->count)
            fill(plane, y, (hb_span_t){ right, plane->count }, out);
        hb_copy_row(picture->data[plane->index] + (y - down.first) * picture->stride[plane->index],
                    out + (size_t)left * hb_sample_bytes(format), right - left, format);
    }
}

void hb_pad_rows_avx2(const hb_plan_t *base, const hb_picture_t *src, const hb_picture_t *dst, int first, int end,
                      void *scratch)
{
    const hb_pad_plan_t *plan = (const hb_pad_plan_t *)base;
    const hb_format_t format = base->output.format;
    for (int index = 0; index < hb_plane_count(format); index++) {
        const int step = hb_plane_components(format, index);
        plane_t plane = {
            .plan = plan,
            .grid = index == 0 ? &plan->luma : &plan->chroma,
            .backdrop = src,
            .index = index,
            .step = step,
            .count = step * hb_plane_width(&base->output, index),
            .lines = { { scratch, -1 }, { (int16_t *)scratch + hb_pad_line_size(plan), -1 } },
        };
        pad_plane(&plane, hb_pad_picture(plan, src), dst, hb_band_rows(format, index, first, end));
    }
}
