#include "libhb/compute/opencl/step.h"

#include "libhb/compute/opencl/cache.h"

/* PICTURES in kernels/picture.cl: a buffer, offsets and strides, twice. */
enum {
    SOURCE_ARGUMENT = 0,
    DESTINATION_ARGUMENT = 3,
    FIRST_OWN_ARGUMENT = 6,
};

static bool set_buffer(hb_cl_context_t *context, cl_kernel kernel, cl_uint index, cl_mem buffer)
{
    return HB_CL_CALL(context, clSetKernelArg, kernel, index, sizeof(cl_mem), &buffer);
}

static bool set_int4(hb_cl_context_t *context, cl_kernel kernel, cl_uint index, const int32_t values[4])
{
    const cl_int4 vector = { { values[0], values[1], values[2], values[3] } };
    return HB_CL_CALL(context, clSetKernelArg, kernel, index, sizeof vector, &vector);
}

static bool set_picture(hb_cl_context_t *context, cl_kernel kernel, cl_uint index, const hb_cl_picture_t *picture)
{
    int32_t offsets[4] = { 0 }, strides[4] = { 0 };
    for (int plane = 0; plane < HB_MAX_PLANES; plane++) {
        offsets[plane] = (int32_t)picture->layout.offset[plane];
        strides[plane] = (int32_t)picture->layout.stride[plane];
    }
    return set_buffer(context, kernel, index, picture->buffer) && set_int4(context, kernel, index + 1, offsets) &&
           set_int4(context, kernel, index + 2, strides);
}

/* Sets the arguments that are the same for every picture. */
static bool set_constants(hb_cl_context_t *context, cl_kernel kernel, const hb_launch_t *launch)
{
    for (int i = 0; i < launch->argument_count; i++) {
        const hb_argument_t *argument = &launch->arguments[i];
        if (argument->type == HB_ARGUMENT_INT4 && !set_int4(context, kernel, FIRST_OWN_ARGUMENT + i, argument->int4))
            return false;
        if (argument->type == HB_ARGUMENT_TABLE) {
            cl_mem table = hb_cl_table(context, argument->table);
            if (!table || !set_buffer(context, kernel, FIRST_OWN_ARGUMENT + i, table))
                return false;
        }
    }
    return true;
}

static bool set_temporary(hb_cl_context_t *context, cl_kernel kernel, const hb_launch_t *launch, cl_mem temporary)
{
    for (int i = 0; i < launch->argument_count; i++)
        if (launch->arguments[i].type == HB_ARGUMENT_TEMPORARY &&
            !set_buffer(context, kernel, FIRST_OWN_ARGUMENT + i, temporary))
            return false;
    return true;
}

bool hb_cl_step_prepare(hb_cl_context_t *context, hb_cl_step_t *step, const hb_kernel_t *kernel, const hb_plan_t *plan)
{
    kernel->opencl.describe(plan, &context->target, &step->list);
    cl_program program = hb_cl_program(context, kernel, step->list.options);
    if (!program)
        return false;

    for (int i = 0; i < step->list.count; i++) {
        const hb_launch_t *launch = &step->list.launches[i];
        cl_int code;
        step->kernels[i] = clCreateKernel(program, launch->entry, &code);
        if (!hb_cl_check(context, "clCreateKernel", code) || !set_constants(context, step->kernels[i], launch))
            return false;
    }
    return true;
}

bool hb_cl_step_enqueue(hb_cl_context_t *context, const hb_cl_step_t *step, cl_command_queue queue,
                        const hb_cl_picture_t *src, const hb_cl_picture_t *dst, cl_mem temporary,
                        cl_event launched[HB_MAX_LAUNCHES])
{
    for (int i = 0; i < step->list.count; i++) {
        const hb_launch_t *launch = &step->list.launches[i];
        const size_t local = context->target.group_size, global = launch->groups * local;
        cl_kernel kernel = step->kernels[i];
        if (!set_picture(context, kernel, SOURCE_ARGUMENT, src) ||
            !set_picture(context, kernel, DESTINATION_ARGUMENT, dst) ||
            !set_temporary(context, kernel, launch, temporary) ||
            !HB_CL_CALL(context, clEnqueueNDRangeKernel, queue, kernel, 1, NULL, &global, &local, 0, NULL,
                        &launched[i]))
            return false;
    }
    return true;
}

bool hb_cl_step_time(hb_cl_context_t *context, const hb_cl_step_t *step, const cl_event launched[HB_MAX_LAUNCHES],
                     int64_t *ns)
{
    for (int i = 0; i < step->list.count; i++) {
        cl_ulong start, end;
        if (!HB_CL_CALL(context, clGetEventProfilingInfo, launched[i], CL_PROFILING_COMMAND_START, sizeof start, &start,
                        NULL) ||
            !HB_CL_CALL(context, clGetEventProfilingInfo, launched[i], CL_PROFILING_COMMAND_END, sizeof end, &end,
                        NULL))
            return false;
        *ns += (int64_t)(end - start);
    }
    return true;
}

void hb_cl_step_clear(hb_cl_step_t *step)
{
    for (int i = 0; i < HB_MAX_LAUNCHES; i++)
        if (step->kernels[i])
            clReleaseKernel(step->kernels[i]);
    *step = (hb_cl_step_t){ 0 };
}
