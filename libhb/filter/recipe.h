/* Works out which kernels turn one kind of decoded picture into the job's output. */
#ifndef HB_FILTER_RECIPE_H
#define HB_FILTER_RECIPE_H

#include "libhb/buffer/format.h"
#include "libhb/compute/chain.h"
#include "libhb/filter/color/map.h"
#include "libhb/job/job.h"

/* All that a recipe depends on in a decoded picture. Any of it may change from one frame to the next. */
typedef struct hb_picture_kind {
    hb_shape_t shape;
    hb_colorimetry_t color;
    AVRational sar; /* As the frame states it: zero if it does not. */
} hb_picture_kind_t;

/* It points into itself, so it must not be copied. */
typedef struct hb_recipe {
    int x, y;        /* The crop, as a view of the stored picture: its corner, */
    hb_shape_t view; /* and its shape. */
    bool by_field;   /* The view's rows come from hb_copy_fields(). */
    hb_step_t steps[HB_MAX_STEPS];
    int step_count; /* 0 if the encoder can read the view itself. */
    hb_color_map_t color_map;
} hb_recipe_t;

/* `input` need not have the title's size: the crop then keeps its proportions. If it has another shape on screen, the
 * result is fitted between bars. */
void hb_recipe_make(hb_recipe_t *recipe, const hb_job_picture_t *picture, const hb_title_video_t *source,
                    const hb_video_format_t *output, const hb_cube_t *cube, const hb_picture_kind_t *input);

/* How many of the pictures before one its result depends on. */
int hb_recipe_lead_in(const hb_job_picture_t *picture);

#endif
