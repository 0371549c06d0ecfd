/* How a vector variant scales a band: a few lines at a time, through stages that it supplies. A line is one row of one
 * component, in 16-bit words. */
#ifndef HB_KERNELS_SCALE_LINES_H
#define HB_KERNELS_SCALE_LINES_H

#include "kernels/scale/plan.h"
#include "kernels/vector.h"

/* Lines that share each load of horizontal weights: four rows of luma, or two each of Cb and Cr. */
#define HB_SCALE_LINES 4

/* A stage may round a count of words up to a multiple of this, and read as many again. */
#define HB_SCALE_LINE_ALIGN 64

/* Two source rows, as a multiply-add of word pairs wants them. */
typedef struct hb_scale_tap_pair {
    const uint8_t *rows[2];
    int16_t weights[2];
} hb_scale_tap_pair_t;

/* The source rows of one output row. */
typedef struct hb_scale_rows {
    const hb_scale_tap_pair_t *pairs; /* Zero weights are left out; an odd tap is paired with itself, at no weight. */
    int taps;
    int count; /* Samples in a row. */
    hb_format_t format;
    const uint8_t *upcoming; /* The first of the rows that the next output row adds. */
    int upcoming_rows;
} hb_scale_rows_t;

/* Call for each 32 bytes of a row. Processors are slow to notice one new stream among so many old ones.
 * GCC drops a call to a function that only prefetches, unless it has to inline it. */
HB_SPECIALISED void hb_scale_prefetch(const hb_scale_rows_t *rows, ptrdiff_t byte)
{
    __builtin_prefetch(rows->upcoming + byte * rows->upcoming_rows, 0, 2);
    __builtin_prefetch(rows->upcoming + (byte + 16) * rows->upcoming_rows, 0, 2);
}

typedef struct hb_scale_lines {
    int16_t *data;
    size_t stride;                   /* In words. */
    const uint8_t *const *bound_for; /* Of output lines: the part of the picture that each will fill. */
    int sample_bytes;                /* There. */
} hb_scale_lines_t;

/* The horizontal pass leaves memory idle, so it fetches what store() would otherwise wait for. */
HB_SPECIALISED void hb_scale_prefetch_output(hb_scale_lines_t out, int line, ptrdiff_t x)
{
    __builtin_prefetch(out.bound_for[line] + x * out.sample_bytes, 0, 2);
}

typedef struct hb_scale_stages {
    /* The vertical pass. */
    void (*filter_columns)(const hb_scale_rows_t *rows, int16_t *mid);

    void (*deinterleave)(const int16_t *both, int width, int16_t *cb, int16_t *cr);

    /* The horizontal pass over HB_SCALE_LINES lines. It leaves the clipping to store(). */
    void (*filter_lines)(const hb_scale_filter_t *filter, int shift, hb_scale_lines_t mid, hb_scale_lines_t out);

    /* Writes `line` or, if `second` is not NULL, the two interleaved. */
    void (*store)(const int16_t *line, const int16_t *second, int width, hb_format_t format, uint8_t *row);
} hb_scale_stages_t;

size_t hb_scale_lines_scratch_size(const hb_scale_plan_t *plan);

void hb_scale_lines_run(const hb_scale_stages_t *stages, const hb_scale_plan_t *plan, const hb_picture_t *src,
                        const hb_picture_t *dst, hb_span_t rows, void *scratch);

#endif
