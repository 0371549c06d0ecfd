/* How a vector variant sharpens a band: a row at a time, through stages that it supplies. */
#ifndef HB_KERNELS_UNSHARP_ROWS_H
#define HB_KERNELS_UNSHARP_ROWS_H

#include "kernels/sample.h"
#include "kernels/unsharp/plan.h"

/* The default size, for which the loops are unrolled. */
#define HB_UNSHARP_USUAL_RADIUS 3

typedef struct hb_unsharp_row {
    const hb_unsharp_filter_t *filter;
    hb_format_t format;
    ptrdiff_t count;         /* Samples. */
    ptrdiff_t step;          /* Samples from one to the next of its component. */
    bool only_cr;            /* Keep the Cb that is already in `dst`. */
    int16_t whole, fraction; /* amount_q16 = whole * 65536 + fraction. */
    const uint8_t *above[HB_UNSHARP_MAX_RADIUS + 1], *below[HB_UNSHARP_MAX_RADIUS + 1]; /* By distance. */
    const uint8_t *upcoming; /* The source row that the next row adds: worth fetching ahead. */
    uint8_t *dst;
} hb_unsharp_row_t;

/* The masks are symmetric, so a pass may take the two samples at one distance together. The centre is then paired with
 * itself at half its weight, which is always even. */
static inline int16_t hb_unsharp_pair_weight(const hb_unsharp_axis_t *axis, int distance)
{
    return (int16_t)(distance == 0 ? axis->weights[0] / 2 : axis->weights[distance]);
}

/* Column sums are kept in 16 bits ("narrow") where they fit. Between summing and sharpening, those at the edges are
 * repeated into the margins. A stage may round the count up to a multiple of HB_UNSHARP_MARGIN. */
typedef struct hb_unsharp_stages {
    void (*sum_narrow)(const hb_unsharp_row_t *row, uint16_t *columns);
    void (*sharpen_narrow)(const hb_unsharp_row_t *row, const uint16_t *columns);
    void (*sum_wide)(const hb_unsharp_row_t *row, uint32_t *columns);
    void (*sharpen_wide)(const hb_unsharp_row_t *row, const uint32_t *columns);
} hb_unsharp_stages_t;

void hb_unsharp_rows_run(const hb_unsharp_stages_t *stages, const hb_unsharp_plan_t *plan, const hb_picture_t *src,
                         const hb_picture_t *dst, hb_span_t rows, void *scratch);

#endif
