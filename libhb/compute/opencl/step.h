/* One planned kernel, compiled and ready to launch. It belongs to one thread at a time, as a cl_kernel must. */
#ifndef HB_COMPUTE_OPENCL_STEP_H
#define HB_COMPUTE_OPENCL_STEP_H

#include "libhb/compute/opencl/upload.h"

typedef struct hb_cl_step {
    hb_launch_list_t list;
    cl_kernel kernels[HB_MAX_LAUNCHES];
} hb_cl_step_t;

/* `step` starts as zeros. Clear it whatever the outcome. */
bool hb_cl_step_prepare(hb_cl_context_t *context, hb_cl_step_t *step, const hb_kernel_t *kernel, const hb_plan_t *plan);

/* `temporary` has list.temporary_size bytes. Each launch gets an event, which the caller releases. */
bool hb_cl_step_enqueue(hb_cl_context_t *context, const hb_cl_step_t *step, cl_command_queue queue,
                        const hb_cl_picture_t *src, const hb_cl_picture_t *dst, cl_mem temporary,
                        cl_event launched[HB_MAX_LAUNCHES]);

/* Adds up the device's time for launches that are complete. */
bool hb_cl_step_time(hb_cl_context_t *context, const hb_cl_step_t *step, const cl_event launched[HB_MAX_LAUNCHES],
                     int64_t *ns);

void hb_cl_step_clear(hb_cl_step_t *step);

#endif
