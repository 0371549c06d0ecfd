/* The orient kernel's plan.
 *
 * Each plane is turned on its own, in elements of 1, 2 or 4 bytes (an interleaved Cb and Cr are one), copied whole.
 * With the output plane's width and height:
 *
 *   u = flip_x ? width - 1 - x : x
 *   v = flip_y ? height - 1 - y : y
 *   out[y][x] = transpose ? in[u][v] : in[v][u] */
#ifndef HB_KERNELS_ORIENT_PLAN_H
#define HB_KERNELS_ORIENT_PLAN_H

#include "kernels/orient/orient.h"

typedef struct hb_orient_plan {
    hb_plan_t base;
    hb_orientation_t orientation;
} hb_orient_plan_t;

hb_plan_t *hb_orient_plan(const void *params, const hb_shape_t *input, hb_table_cache_t *tables);

extern const unsigned char hb_orient_cl[];
void hb_orient_describe(const hb_plan_t *base, const struct hb_launch_target *target, struct hb_launch_list *list);

void hb_orient_rows_c(const hb_plan_t *base, const hb_picture_t *src, const hb_picture_t *dst, int first, int end,
                      void *scratch);
void hb_orient_rows_avx2(const hb_plan_t *base, const hb_picture_t *src, const hb_picture_t *dst, int first, int end,
                         void *scratch);
void hb_orient_rows_neon(const hb_plan_t *base, const hb_picture_t *src, const hb_picture_t *dst, int first, int end,
                         void *scratch);

#endif
