#include "libhb/compute/opencl/step.h"

#include "libhb/compute/opencl/cache.h"

/* In kernels/picture.cl a picture is a buffer, offsets and strides, and every entry point starts with two. */
enum {
    PICTURE_ARGUMENTS = 3,
    SOURCE_ARGUMENT = 0,
    DESTINATION_ARGUMENT = PICTURE_ARGUMENTS,
    FIRST_OWN_ARGUMENT = 2 * PICTURE_ARGUMENTS,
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

static bool set_ring(hb_cl_context_t *context, cl_kernel kernel, cl_uint index, const hb_cl_ring_t *ring)
{
    const int32_t lanes[4] = { (int32_t)ring->picture.layout.size, ring->count, ring->latest };
    return set_picture(context, kernel, index, &ring->picture) &&
           set_int4(context, kernel, index + PICTURE_ARGUMENTS, lanes);
}

static int width_of(const hb_argument_t *argument)
{
    if (argument->type == HB_ARGUMENT_EARLIER)
        return PICTURE_ARGUMENTS + 1;
    return argument->type == HB_ARGUMENT_SECOND ? PICTURE_ARGUMENTS : 1;
}

/* Sets the arguments that are the same for every picture. */
static bool set_constants(hb_cl_context_t *context, cl_kernel kernel, const hb_launch_t *launch)
{
    cl_uint index = FIRST_OWN_ARGUMENT;
    for (int i = 0; i < launch->argument_count; index += width_of(&launch->arguments[i++])) {
        const hb_argument_t *argument = &launch->arguments[i];
        if (argument->type == HB_ARGUMENT_INT4 && !set_int4(context, kernel, index, argument->int4))
            return false;
        if (argument->type == HB_ARGUMENT_TABLE) {
            cl_mem table = hb_cl_table(context, argument->table);
            if (!table || !set_buffer(context, kernel, index, table))
                return false;
        }
    }
    return true;
}

static bool set_operand(hb_cl_context_t *context, cl_kernel kernel, cl_uint index, const hb_argument_t *argument,
                        const hb_cl_operands_t *operands)
{
    switch (argument->type) {
    case HB_ARGUMENT_TEMPORARY:
        return set_buffer(context, kernel, index, operands->temporary);
    case HB_ARGUMENT_SECOND:
        return set_picture(context, kernel, index, &operands->second);
    case HB_ARGUMENT_EARLIER:
        return set_ring(context, kernel, index, &operands->earlier);
    case HB_ARGUMENT_STATE:
        return set_buffer(context, kernel, index, operands->state);
    default:
        return true;
    }
}

/* Lowers *group_limit to what the kernel allows, which its use of registers may make less than the device does. */
static bool create_kernel(hb_cl_context_t *context, cl_program program, const hb_launch_t *launch, cl_kernel *kernel,
                          size_t *group_limit)
{
    cl_int code;
    size_t limit;
    *kernel = clCreateKernel(program, launch->entry, &code);
    if (!hb_cl_check(context, "clCreateKernel", code) ||
        !HB_CL_CALL(context, clGetKernelWorkGroupInfo, *kernel, context->device->id, CL_KERNEL_WORK_GROUP_SIZE,
                    sizeof limit, &limit, NULL))
        return false;
    *group_limit = HB_CLAMP(limit, 1, *group_limit);
    return set_constants(context, *kernel, launch);
}

static bool create_kernels(hb_cl_context_t *context, hb_cl_step_t *step, const hb_kernel_t *kernel,
                           const hb_plan_t *plan, size_t *group_limit)
{
    step->target.group_size = (int)*group_limit;
    kernel->opencl.describe(plan, &step->target, &step->list);
    cl_program program = hb_cl_program(context, kernel, step->list.options);
    if (!program)
        return false;

    for (int i = 0; i < step->list.count; i++)
        if (!create_kernel(context, program, &step->list.launches[i], &step->kernels[i], group_limit))
            return false;
    return plan->earlier_count == 0 || create_kernel(context, program, &step->list.keeper, &step->keeper, group_limit);
}

bool hb_cl_step_prepare(hb_cl_context_t *context, hb_cl_step_t *step, const hb_kernel_t *kernel, const hb_plan_t *plan)
{
    for (size_t group_limit = context->target.group_size; create_kernels(context, step, kernel, plan, &group_limit);) {
        if (group_limit == (size_t)step->target.group_size)
            return true;
        hb_cl_step_clear(context, step);
    }
    return false;
}

static bool enqueue(hb_cl_context_t *context, const hb_cl_step_t *step, cl_command_queue queue, cl_kernel kernel,
                    const hb_launch_t *launch, const hb_cl_operands_t *operands, cl_event *launched)
{
    if (!set_picture(context, kernel, SOURCE_ARGUMENT, &operands->src) ||
        !set_picture(context, kernel, DESTINATION_ARGUMENT, &operands->dst))
        return false;
    cl_uint index = FIRST_OWN_ARGUMENT;
    for (int i = 0; i < launch->argument_count; index += width_of(&launch->arguments[i++]))
        if (!set_operand(context, kernel, index, &launch->arguments[i], operands))
            return false;

    const size_t local = step->target.group_size, global = launch->groups * local;
    const cl_event *after = operands->after ? &operands->after : NULL;
    return HB_CL_CALL(context, clEnqueueNDRangeKernel, queue, kernel, 1, NULL, &global, &local, after != NULL, after,
                      launched);
}

bool hb_cl_step_enqueue(hb_cl_context_t *context, const hb_cl_step_t *step, cl_command_queue queue,
                        const hb_cl_operands_t *operands, cl_event launched[HB_MAX_LAUNCHES])
{
    for (int i = 0; i < step->list.count; i++)
        if (!enqueue(context, step, queue, step->kernels[i], &step->list.launches[i], operands, &launched[i]))
            return false;
    return true;
}

bool hb_cl_step_keep(hb_cl_context_t *context, const hb_cl_step_t *step, cl_command_queue queue,
                     const hb_cl_picture_t *src, hb_cl_ring_t *earlier, cl_event *kept)
{
    earlier->latest = (earlier->latest + earlier->count - 1) % earlier->count;
    hb_cl_operands_t operands = { .src = *src, .dst = earlier->picture };
    for (int plane = 0; plane < HB_MAX_PLANES; plane++)
        operands.dst.layout.offset[plane] += earlier->latest * earlier->picture.layout.size;
    return enqueue(context, step, queue, step->keeper, &step->list.keeper, &operands, kept);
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

void hb_cl_step_clear(hb_cl_context_t *context, hb_cl_step_t *step)
{
    for (int i = 0; i < HB_MAX_LAUNCHES; i++)
        if (step->kernels[i])
            HB_CL_CALL(context, clReleaseKernel, step->kernels[i]);
    if (step->keeper)
        HB_CL_CALL(context, clReleaseKernel, step->keeper);
    *step = (hb_cl_step_t){ 0 };
}
