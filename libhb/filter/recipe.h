/* Works out which kernels turn one kind of decoded picture into the job's output. */
#ifndef HB_FILTER_RECIPE_H
#define HB_FILTER_RECIPE_H

#include "libhb/buffer/format.h"
#include "libhb/compute/chain.h"
#include "libhb/job/job.h"

typedef struct hb_recipe {
    int x, y;        /* The crop, as a view of the stored picture: its corner, */
    hb_shape_t view; /* and its shape. */
    hb_step_t steps[HB_MAX_STEPS];
    int step_count; /* 0 if the encoder can read the view itself. */
} hb_recipe_t;

/* `input` need not have the title's size: the crop then keeps its proportions. */
hb_recipe_t hb_recipe_for(const hb_job_picture_t *picture, const hb_title_video_t *source,
                          const hb_video_format_t *output, const hb_shape_t *input, hb_colorimetry_t color);

#endif
