/* A kernel: one picture operation, with its CPU variants and its OpenCL form.
 *
 * The plain C variant defines the result, in integers, and every other form matches it bit for bit. That is what lets
 * a job move between the CPU and a device at any frame. */
#ifndef HB_KERNELS_KERNEL_H
#define HB_KERNELS_KERNEL_H

#include "kernels/picture.h"
#include "kernels/table.h"

#define HB_MAX_EARLIER 31

/* The start of every kernel's plan. A plan is made once for a geometry and never changes, so threads may share it. */
typedef struct hb_plan {
    hb_shape_t input, output;
    size_t scratch_size; /* What one call of any variant's rows() needs. */

    /* Up to HB_MAX_EARLIER of the pictures before this one, which it reads too. Only a chain's first step may. */
    int earlier_count;

    /* For a kernel that measures each picture before it writes any rows; a chain may have one such step. */
    int tally_count;   /* The counters that measure() adds to. */
    size_t state_size; /* What it keeps from picture to picture; it starts as zeros. */
} hb_plan_t;

/* All that a kernel reads. The `src` of rows() is the first member of one, if the kernel takes more than that. */
typedef struct hb_inputs {
    hb_picture_t picture;
    hb_picture_t second; /* See hb_step_t. */
    /* The latest first; they have the picture's shape, and strides of their own. What would lie before the first
     * picture of all is that picture again. */
    hb_picture_t earlier[HB_MAX_EARLIER];
    const void *state; /* As conclude() left it for this picture. */
} hb_inputs_t;

static inline const hb_inputs_t *hb_inputs_of(const hb_picture_t *src)
{
    return (const hb_inputs_t *)src;
}

/* A band of rows starts at a multiple of this, and ends at one or at the picture's end. */
#define HB_BAND_ALIGN 16

/* Writes luma rows [first, end) of `dst` and their chroma; cannot fail. `scratch` is aligned to 64 bytes. */
typedef void (*hb_rows_t)(const hb_plan_t *plan, const hb_picture_t *src, const hb_picture_t *dst, int first, int end,
                          void *scratch);

/* Adds what it finds in luma rows [first, end) to `tallies`, which other bands may have added to already. */
typedef void (*hb_measure_t)(const hb_plan_t *plan, const hb_picture_t *src, int first, int end, uint32_t *tallies);

typedef struct hb_kernel_variant {
    const char *name;
    unsigned needs; /* HB_CPU_ flags. */
    hb_rows_t rows;
} hb_kernel_variant_t;

struct hb_launch_list;
struct hb_launch_target;

typedef struct hb_kernel {
    const char *name;

    /* `params` is the kernel's own hb_NAME_params_t, already checked. A second input's shape is input[1]. The plan is
     * one block: release it with free(). NULL if memory ran out. */
    hb_plan_t *(*plan)(const void *params, const hb_shape_t *input, hb_table_cache_t *tables);

    const hb_kernel_variant_t *variants; /* Best first; the last is plain C. */
    size_t variant_count;

    /* If the plan has tallies: every band is measured, conclude() brings the state up to date from the sums, and then
     * the rows are written. The state may depend on only so many earlier pictures, or segments would differ. */
    hb_measure_t measure;
    void (*conclude)(const hb_plan_t *plan, const uint32_t *tallies, void *state);

    struct {
        const unsigned char *prelude; /* Optional: text that the CPU's code includes too. It goes before the source. */
        const unsigned char *source;
        void (*describe)(const hb_plan_t *plan, const struct hb_launch_target *target, struct hb_launch_list *list);
    } opencl;
} hb_kernel_t;

#endif
