/* The registry of kernels: the only way from a filter to a kernel. */
#ifndef HB_COMPUTE_REGISTRY_H
#define HB_COMPUTE_REGISTRY_H

#include "kernels/blur/blur.h"
#include "kernels/color/color.h"
#include "kernels/lapsharp/lapsharp.h"
#include "kernels/nlmeans/nlmeans.h"
#include "kernels/orient/orient.h"
#include "kernels/pad/pad.h"
#include "kernels/scale/scale.h"
#include "kernels/stretch/stretch.h"
#include "kernels/unsharp/unsharp.h"

/* Adding a kernel is its folder in kernels/, its header above, a line here and its cases in test/checkasm/cases/. */
#define HB_KERNEL_LIST(KERNEL)                                                                                         \
    KERNEL(SCALE, scale)                                                                                               \
    KERNEL(COLOR, color)                                                                                               \
    KERNEL(NLMEANS, nlmeans)                                                                                           \
    KERNEL(LAPSHARP, lapsharp)                                                                                         \
    KERNEL(BLUR, blur)                                                                                                 \
    KERNEL(PAD, pad)                                                                                                   \
    KERNEL(ORIENT, orient)                                                                                             \
    KERNEL(STRETCH, stretch)                                                                                           \
    KERNEL(UNSHARP, unsharp)

#define HB_KERNEL_ID(NAME, name) HB_KERNEL_##NAME,
typedef enum hb_kernel_id {
    HB_KERNEL_LIST(HB_KERNEL_ID) HB_KERNEL_COUNT
} hb_kernel_id_t;

/* One use of a kernel: { HB_KERNEL_SCALE, .scale = { ... } }. */
#define HB_KERNEL_PARAMS(NAME, name) hb_##name##_params_t name;
typedef struct hb_step {
    hb_kernel_id_t kernel;
    union {
        HB_KERNEL_LIST(HB_KERNEL_PARAMS)
    };
    /* A step reads the output of the one before. Unless this is 0, its second input is the picture that went into the
     * step this many before it: 2 for the last of scale, blur and pad, to get the picture as it was before those. */
    int second_from;
} hb_step_t;

const hb_kernel_t *hb_kernel_get(hb_kernel_id_t id);

/* The best variant that needs nothing beyond `cpu_flags`. */
const hb_kernel_variant_t *hb_kernel_variant(const hb_kernel_t *kernel, unsigned cpu_flags);

/* For the user: the name of the instruction set that these flags give the kernels. */
const char *hb_cpu_vectors(unsigned cpu_flags);

/* As hb_kernel_t's plan(). */
hb_plan_t *hb_step_plan(const hb_step_t *step, const hb_shape_t *input, hb_table_cache_t *tables);

#endif
