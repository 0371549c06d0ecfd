/* One planned kernel, compiled and ready to launch. It belongs to one thread at a time, as a cl_kernel must. */
#ifndef HB_COMPUTE_OPENCL_STEP_H
#define HB_COMPUTE_OPENCL_STEP_H

#include "libhb/compute/opencl/upload.h"

typedef struct hb_cl_step {
    hb_launch_target_t target;
    hb_launch_list_t list;
    cl_kernel kernels[HB_MAX_LAUNCHES];
    cl_kernel keeper;
} hb_cl_step_t;

/* Pictures of one layout in one buffer, each `picture.layout.size` bytes after the last. */
typedef struct hb_cl_ring {
    hb_cl_picture_t picture;
    int count, latest; /* Older pictures follow the latest. */
} hb_cl_ring_t;

/* What a step's launches work on. Those that it does not take may be zero. */
typedef struct hb_cl_operands {
    hb_cl_picture_t src, second, dst;
    hb_cl_ring_t earlier;
    cl_mem temporary; /* Of list.temporary_size bytes. */
    cl_mem state;
    cl_event after; /* Of another queue, which has been flushed. */
} hb_cl_operands_t;

/* `step` starts as zeros. Clear it whatever the outcome. */
bool hb_cl_step_prepare(hb_cl_context_t *context, hb_cl_step_t *step, const hb_kernel_t *kernel, const hb_plan_t *plan);

/* Each launch gets an event, which the caller releases. */
bool hb_cl_step_enqueue(hb_cl_context_t *context, const hb_cl_step_t *step, cl_command_queue queue,
                        const hb_cl_operands_t *operands, cl_event launched[HB_MAX_LAUNCHES]);

/* For a step that reads earlier pictures: puts `src` in the place of the oldest. */
bool hb_cl_step_keep(hb_cl_context_t *context, const hb_cl_step_t *step, cl_command_queue queue,
                     const hb_cl_picture_t *src, hb_cl_ring_t *earlier, cl_event *kept);

/* Adds up the device's time for launches that are complete. */
bool hb_cl_step_time(hb_cl_context_t *context, const hb_cl_step_t *step, const cl_event launched[HB_MAX_LAUNCHES],
                     int64_t *ns);

void hb_cl_step_clear(hb_cl_context_t *context, hb_cl_step_t *step);

#endif
