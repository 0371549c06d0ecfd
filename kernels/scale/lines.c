#include "kernels/scale/lines.h"

typedef struct band {
    const hb_scale_stages_t *stages;
    const hb_picture_t *src, *dst;
    hb_scale_lines_t mid, out;
    int16_t *interleaved; /* Two lines long. */
    hb_scale_tap_pair_t *pairs;
    const uint8_t **bound_for;
} band_t;

static size_t line_stride(int width)
{
    return HB_ROUND_UP((size_t)width, HB_SCALE_LINE_ALIGN) + HB_SCALE_LINE_ALIGN;
}

static int16_t *line_at(hb_scale_lines_t lines, int index)
{
    return lines.data + index * lines.stride;
}

size_t hb_scale_lines_scratch_size(const hb_scale_plan_t *plan)
{
    const size_t words = (HB_SCALE_LINES + 2) * line_stride(plan->base.input.width) +
                         HB_SCALE_LINES * line_stride(plan->base.output.width);
    const int taps = HB_MAX(plan->luma.vertical.taps, plan->chroma.vertical.taps);
    return words * sizeof(int16_t) + HB_DIVIDE_UP(taps, 2) * sizeof(hb_scale_tap_pair_t);
}

static void filter_columns(const band_t *band, const hb_scale_axis_t *axis, int plane, int y, int16_t *mid)
{
    const hb_picture_t *src = band->src;
    const int16_t *weights = axis->weights + (size_t)y * axis->taps;
    int taps = 0;
    for (int k = 0; k < axis->taps; k++) {
        if (weights[k] == 0)
            continue;
        const uint8_t *row = src->data[plane] + (axis->first[y] + k) * src->stride[plane];
        hb_scale_tap_pair_t *pair = &band->pairs[taps / 2];
        if (taps++ % 2 == 0) {
            *pair = (hb_scale_tap_pair_t){ { row, row }, { weights[k], 0 } };
        } else {
            pair->rows[1] = row;
            pair->weights[1] = weights[k];
        }
    }
    const int advance = axis->first[HB_MIN(y + 1, axis->outputs - 1)] - axis->first[y];
    const hb_scale_rows_t rows = {
        .pairs = band->pairs,
        .taps = taps,
        .count = hb_plane_width(&src->shape, plane) * hb_plane_components(src->shape.format, plane),
        .format = src->shape.format,
        .upcoming = src->data[plane] + (axis->first[y] + axis->taps - (advance == 0)) * src->stride[plane],
        .upcoming_rows = advance,
    };
    band->stages->filter_columns(&rows, mid);
}

static uint8_t *output_row(const band_t *band, int plane, int y)
{
    return band->dst->data[plane] + y * band->dst->stride[plane];
}

static void store(const band_t *band, int plane, int y, const int16_t *line, const int16_t *second)
{
    const hb_picture_t *dst = band->dst;
    band->stages->store(line, second, hb_plane_width(&dst->shape, plane), dst->shape.format,
                        output_row(band, plane, y));
}

/* A band's last group may be short. Its spare lines are filtered as they are, and not stored. */
static void scale_luma(const band_t *band, const hb_scale_plan_t *plan, hb_span_t rows)
{
    for (int y = rows.first; y < rows.end; y += HB_SCALE_LINES) {
        const int count = HB_MIN(HB_SCALE_LINES, rows.end - y);
        for (int i = 0; i < count; i++) {
            filter_columns(band, &plan->luma.vertical, 0, y + i, line_at(band->mid, i));
            band->bound_for[i] = output_row(band, 0, y + i);
        }
        band->stages->filter_lines(&plan->luma, plan->shift, band->mid, band->out);
        for (int i = 0; i < count; i++)
            store(band, 0, y + i, line_at(band->out, i), NULL);
    }
}

static void scale_chroma(const band_t *band, const hb_scale_plan_t *plan, hb_span_t rows)
{
    const hb_scale_axis_t *vertical = &plan->chroma.vertical;
    for (int y = rows.first; y < rows.end; y += HB_SCALE_LINES / 2) {
        const int count = HB_MIN(HB_SCALE_LINES / 2, rows.end - y);
        for (int i = 0; i < count; i++) {
            int16_t *cb = line_at(band->mid, 2 * i), *cr = line_at(band->mid, 2 * i + 1);
            if (band->src->shape.format.interleaved) {
                filter_columns(band, vertical, 1, y + i, band->interleaved);
                band->stages->deinterleave(band->interleaved, hb_plane_width(&band->src->shape, 1), cb, cr);
            } else {
                filter_columns(band, vertical, 1, y + i, cb);
                filter_columns(band, vertical, 2, y + i, cr);
            }
            const uint8_t **bound_for = &band->bound_for[(ptrdiff_t)2 * i];
            bound_for[0] = output_row(band, 1, y + i);
            bound_for[1] = band->dst->shape.format.interleaved
                               ? bound_for[0] + hb_plane_row_bytes(&band->dst->shape, 1) / 2
                               : output_row(band, 2, y + i);
        }
        band->stages->filter_lines(&plan->chroma, plan->shift, band->mid, band->out);
        for (int i = 0; i < count; i++) {
            const int16_t *cb = line_at(band->out, 2 * i), *cr = line_at(band->out, 2 * i + 1);
            if (band->dst->shape.format.interleaved) {
                store(band, 1, y + i, cb, cr);
            } else {
                store(band, 1, y + i, cb, NULL);
                store(band, 2, y + i, cr, NULL);
            }
        }
    }
}

void hb_scale_lines_run(const hb_scale_stages_t *stages, const hb_scale_plan_t *plan, const hb_picture_t *src,
                        const hb_picture_t *dst, hb_span_t rows, void *scratch)
{
    const uint8_t *bound_for[HB_SCALE_LINES] = { scratch, scratch, scratch, scratch };
    band_t band = { .stages = stages, .src = src, .dst = dst, .bound_for = bound_for };
    band.mid = (hb_scale_lines_t){ .data = scratch, .stride = line_stride(plan->base.input.width) };
    band.interleaved = line_at(band.mid, HB_SCALE_LINES);
    band.out = (hb_scale_lines_t){ line_at(band.mid, HB_SCALE_LINES + 2), line_stride(plan->base.output.width),
                                   bound_for, hb_sample_bytes(dst->shape.format) };
    band.pairs = (hb_scale_tap_pair_t *)line_at(band.out, HB_SCALE_LINES);

    scale_luma(&band, plan, rows);
    scale_chroma(&band, plan, hb_band_rows(dst->shape.format, 1, rows.first, rows.end));
}
