#include "kernels/unsharp/rows.h"

#include "kernels/vector.h"

#include <string.h>

HB_SPECIALISED void repeat_edges(const hb_unsharp_row_t *row, void *columns, ptrdiff_t sum_size)
{
    const ptrdiff_t size = row->step * sum_size;
    uint8_t *first = columns, *last = first + row->count * sum_size - size;
    for (int k = 1; k <= row->filter->horizontal.radius; k++) {
        for (ptrdiff_t i = 0; i < size; i += sum_size) {
            memcpy(first - k * size + i, first + i, sum_size);
            memcpy(last + k * size + i, last + i, sum_size);
        }
    }
}

static void filter_row(const hb_unsharp_stages_t *stages, const hb_unsharp_row_t *row, void *columns)
{
    if (row->filter->amount_q16 == 0 && !row->only_cr && row->format.shift == 0) {
        memcpy(row->dst, row->above[0], row->count * hb_sample_bytes(row->format));
    } else if (row->format.depth + row->filter->vertical.bits <= 16) {
        stages->sum_narrow(row, columns);
        repeat_edges(row, columns, sizeof(uint16_t));
        stages->sharpen_narrow(row, columns);
    } else {
        stages->sum_wide(row, columns);
        repeat_edges(row, columns, sizeof(uint32_t));
        stages->sharpen_wide(row, columns);
    }
}

/* Few jobs have limits, so they stay out of the stages. Compilers vectorise blocks of a fixed size. */
static void limit_row(const hb_unsharp_row_t *row, hb_unsharp_limits_t limits)
{
    if (row->format.depth == 8) {
        const uint8_t low = (uint8_t)limits.low, high = (uint8_t)limits.high;
        for (uint8_t *block = row->dst, *end = block + row->count; block < end; block += HB_PICTURE_ALIGN)
            for (int i = 0; i < HB_PICTURE_ALIGN; i++)
                block[i] = HB_CLAMP(block[i], low, high);
    } else {
        const uint16_t low = limits.low << row->format.shift, high = limits.high << row->format.shift;
        for (uint16_t *block = (uint16_t *)row->dst, *end = block + row->count; block < end;
             block += HB_PICTURE_ALIGN / 2)
            for (int i = 0; i < HB_PICTURE_ALIGN / 2; i++)
                block[i] = HB_CLAMP(block[i], low, high);
    }
}

static void move_to(hb_unsharp_row_t *row, const hb_picture_t *src, const hb_picture_t *dst, int plane, int y)
{
    const int last = hb_plane_height(&src->shape, plane) - 1;
    row->above[0] = row->below[0] = src->data[plane] + y * src->stride[plane];
    for (int k = 1; k <= row->filter->vertical.radius; k++) {
        row->above[k] = src->data[plane] + HB_MAX(y - k, 0) * src->stride[plane];
        row->below[k] = src->data[plane] + HB_MIN(y + k, last) * src->stride[plane];
    }
    row->upcoming = src->data[plane] + HB_MIN(y + row->filter->vertical.radius + 1, last) * src->stride[plane];
    row->dst = dst->data[plane] + y * dst->stride[plane];
}

static bool same_filter(const hb_unsharp_filter_t *a, const hb_unsharp_filter_t *b)
{
    return a->amount_q16 == b->amount_q16 && a->vertical.radius == b->vertical.radius &&
           a->horizontal.radius == b->horizontal.radius;
}

void hb_unsharp_rows_run(const hb_unsharp_stages_t *stages, const hb_unsharp_plan_t *plan, const hb_picture_t *src,
                         const hb_picture_t *dst, hb_span_t rows, void *scratch)
{
    const hb_format_t format = plan->base.input.format;
    const bool has_limits = plan->chroma_limits.low > 0 || plan->chroma_limits.high < hb_sample_max(format);
    for (int component = 0; component < HB_COMPONENTS; component++) {
        /* Interleaved Cr is filtered along with Cb, and done again if its mask is another. */
        const int plane = HB_MIN(component, hb_plane_count(format) - 1);
        hb_unsharp_row_t row = { .filter = &plan->component[component],
                                 .format = format,
                                 .only_cr = component != plane };
        if (row.only_cr && same_filter(row.filter, &plan->component[plane]))
            break;
        row.step = hb_plane_components(format, plane);
        row.count = row.step * hb_plane_width(&plan->base.input, plane);
        row.whole = (int16_t)((row.filter->amount_q16 + 32768) >> 16);
        row.fraction = (int16_t)(row.filter->amount_q16 - row.whole * 65536);

        const hb_span_t band = hb_band_rows(format, plane, rows.first, rows.end);
        for (int y = band.first; y < band.end; y++) {
            move_to(&row, src, dst, plane, y);
            filter_row(stages, &row, (uint32_t *)scratch + HB_UNSHARP_MARGIN);
            if (has_limits && plane > 0)
                limit_row(&row, plan->chroma_limits);
        }
    }
}
