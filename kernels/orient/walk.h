/* An orientation as a walk through a source plane: what the CPU variants share. */
#ifndef HB_KERNELS_ORIENT_WALK_H
#define HB_KERNELS_ORIENT_WALK_H

#include "kernels/orient/plan.h"
#include "kernels/sample.h"

/* Element (x, y) of a band of the output comes from src + x * step_x + y * step_y. */
typedef struct hb_orient_walk {
    const uint8_t *src;
    ptrdiff_t step_x, step_y;
    uint8_t *dst;
    ptrdiff_t dst_stride;
    int width, height;
    int element_size;
} hb_orient_walk_t;

hb_orient_walk_t hb_orient_walk_for(const hb_plan_t *base, const hb_picture_t *src, const hb_picture_t *dst, int plane,
                                    int first, int end);

/* Copies element by element. */
void hb_orient_walk_c(const hb_orient_walk_t *walk);

#endif
