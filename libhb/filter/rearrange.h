/* The copy of an interlaced picture that rare jobs need before the kernels. */
#ifndef HB_FILTER_REARRANGE_H
#define HB_FILTER_REARRANGE_H

#include "kernels/picture.h"

/* Fills `dst`, whose height is a multiple of 4 and whose chroma has half as many rows, from row `top` of `src` on. Each
 * field gets its chroma from that field alone. In all else the two have one format and width. */
void hb_copy_fields(const hb_picture_t *src, int top, const hb_picture_t *dst);

#endif
