/* The linear algebra of colour: Y'CbCr matrices and primaries. */
#ifndef HB_FILTER_COLOR_SPACE_H
#define HB_FILTER_COLOR_SPACE_H

#include "libhb/buffer/color.h"

typedef struct hb_triple {
    float v[3];
} hb_triple_t;

typedef struct hb_matrix {
    hb_triple_t row[3];
} hb_matrix_t;

static inline float hb_triple_dot(hb_triple_t a, hb_triple_t b)
{
    return a.v[0] * b.v[0] + a.v[1] * b.v[1] + a.v[2] * b.v[2];
}

static inline hb_triple_t hb_matrix_apply(const hb_matrix_t *m, hb_triple_t x)
{
    return (hb_triple_t){ { hb_triple_dot(m->row[0], x), hb_triple_dot(m->row[1], x), hb_triple_dot(m->row[2], x) } };
}

hb_matrix_t hb_matrix_inverse(hb_matrix_t m);

/* Whether hb_ycbcr_matrix() is exact for it. */
bool hb_ycbcr_matrix_is_known(enum AVColorSpace matrix);

/* From R'G'B' to Y' of 0 to 1 and chroma of -0.5 to 0.5. */
hb_matrix_t hb_ycbcr_matrix(enum AVColorSpace matrix, enum AVColorPrimaries primaries);

/* Between linear RGBs; white stays white. */
hb_matrix_t hb_primaries_matrix(enum AVColorPrimaries from, enum AVColorPrimaries to);

/* The share of each primary in luminance. */
hb_triple_t hb_luminance_weights(enum AVColorPrimaries primaries);

#endif
