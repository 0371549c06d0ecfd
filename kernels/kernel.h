/* A kernel: one picture operation, with its CPU variants and its OpenCL form.
 *
 * The plain C variant defines the result, in integers, and every other form matches it bit for bit. That is what lets
 * a job move between the CPU and a device at any frame. */
#ifndef HB_KERNELS_KERNEL_H
#define HB_KERNELS_KERNEL_H

#include "kernels/picture.h"
#include "kernels/table.h"

/* The start of every kernel's plan. A plan is made once for a geometry and never changes, so threads may share it. */
typedef struct hb_plan {
    hb_shape_t input, output;
    size_t scratch_size; /* What one call of any variant's rows() needs. */
} hb_plan_t;

/* A band of rows starts at a multiple of this, and ends at one or at the picture's end. */
#define HB_BAND_ALIGN 16

/* Writes luma rows [first, end) of `dst` and their chroma; cannot fail. `scratch` is aligned to 64 bytes. */
typedef void (*hb_rows_t)(const hb_plan_t *plan, const hb_picture_t *src, const hb_picture_t *dst, int first, int end,
                          void *scratch);

typedef struct hb_kernel_variant {
    const char *name;
    unsigned needs; /* HB_CPU_ flags. */
    hb_rows_t rows;
} hb_kernel_variant_t;

struct hb_launch_list;
struct hb_launch_target;

typedef struct hb_kernel {
    const char *name;

    /* `params` is the kernel's own hb_NAME_params_t, already checked. The plan is one block: release it with free().
     * NULL if memory ran out. */
    hb_plan_t *(*plan)(const void *params, const hb_shape_t *input, hb_table_cache_t *tables);

    const hb_kernel_variant_t *variants; /* Best first; the last is plain C. */
    size_t variant_count;

    struct {
        const unsigned char *source;
        void (*describe)(const hb_plan_t *plan, const struct hb_launch_target *target, struct hb_launch_list *list);
    } opencl;
} hb_kernel_t;

#endif
