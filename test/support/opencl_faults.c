/* For LD_PRELOAD: makes OpenCL calls fail, and disguises the device. The environment says how.
 *
 *   OPENCL_FAULT=N         the Nth call fails, counting from 1 every call but those that release something
 *   OPENCL_FAULT=NAME:N    the Nth call of that function fails
 *   OPENCL_FAULT=event:N   the Nth event that is seen complete reports that its command failed
 *   OPENCL_FAULT=source:N  the Nth program has a mistake in its source
 *   OPENCL_FAULT_LASTS=1   every call after the fault fails too
 *   OPENCL_DISGUISE=gpu    the device is a GPU with memory of its own
 *   OPENCL_DISGUISE=shared the device shares the host's memory
 *   OPENCL_OTHER_UUID=1    the device is not the one that CUDA knows
 *   OPENCL_GROUP_LIMIT=N   the device's largest work-group
 *
 * A fault is announced on stderr, so that a test can tell that it happened. */
#include <CL/cl_ext.h>
#include <dlfcn.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REAL(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

static atomic_long occasions;
static atomic_bool has_failed;

static bool is_due(const char *name, bool is_call)
{
    const char *fault = getenv("OPENCL_FAULT");
    if (!fault)
        return false;
    const char *colon = strchr(fault, ':');
    const size_t length = strlen(name);
    const bool counts = colon ? fault + length == colon && strncmp(fault, name, length) == 0 : is_call;
    if (!counts || ++occasions != strtol(colon ? colon + 1 : fault, NULL, 10))
        return false;
    fprintf(stderr, "injected a fault in %s\n", name);
    has_failed = true;
    return true;
}

static bool call_fails(const char *name)
{
    return (has_failed && getenv("OPENCL_FAULT_LASTS")) || is_due(name, true);
}

static void *no_object(cl_int *errcode_ret)
{
    if (errcode_ret)
        *errcode_ret = CL_OUT_OF_RESOURCES;
    return NULL;
}

/* NOLINTBEGIN(bugprone-macro-parentheses,readability-inconsistent-declaration-parameter-name) */

#define RETURNS_CODE(name, parameters, arguments)                                                                      \
    cl_int name parameters                                                                                             \
    {                                                                                                                  \
        return call_fails(#name) ? CL_OUT_OF_RESOURCES : REAL(name) arguments;                                         \
    }

#define RETURNS_OBJECT(type, name, parameters, arguments)                                                              \
    type name parameters                                                                                               \
    {                                                                                                                  \
        return call_fails(#name) ? no_object(code) : REAL(name) arguments;                                             \
    }

#define ANSWER_PARAMETERS size_t size, void *value, size_t *size_ret
#define ANSWER            size, value, size_ret
#define EVENT_PARAMETERS  cl_uint wait_count, const cl_event *waits, cl_event *event
#define EVENTS            wait_count, waits, event

/* clang-format off */
RETURNS_CODE(clGetPlatformIDs, (cl_uint room, cl_platform_id *ids, cl_uint *count), (room, ids, count))
RETURNS_CODE(clGetPlatformInfo, (cl_platform_id platform, cl_platform_info key, ANSWER_PARAMETERS),
             (platform, key, ANSWER))
RETURNS_CODE(clGetDeviceIDs,
             (cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id *ids, cl_uint *count),
             (platform, type, room, ids, count))
RETURNS_OBJECT(cl_context, clCreateContext,
               (const cl_context_properties *properties, cl_uint count, const cl_device_id *devices,
                void (*notify)(const char *, const void *, size_t, void *), void *opaque, cl_int *code),
               (properties, count, devices, notify, opaque, code))
RETURNS_OBJECT(cl_command_queue, clCreateCommandQueue,
               (cl_context context, cl_device_id device, cl_command_queue_properties properties, cl_int *code),
               (context, device, properties, code))
RETURNS_OBJECT(cl_mem, clCreateBuffer, (cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *code),
               (context, flags, size, host, code))
RETURNS_CODE(clBuildProgram,
             (cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
              void (*notify)(cl_program, void *), void *opaque),
             (program, count, devices, options, notify, opaque))
RETURNS_CODE(clGetProgramBuildInfo,
             (cl_program program, cl_device_id device, cl_program_build_info key, ANSWER_PARAMETERS),
             (program, device, key, ANSWER))
RETURNS_OBJECT(cl_kernel, clCreateKernel, (cl_program program, const char *name, cl_int *code), (program, name, code))
RETURNS_CODE(clSetKernelArg, (cl_kernel kernel, cl_uint index, size_t size, const void *value),
             (kernel, index, size, value))
RETURNS_CODE(clEnqueueWriteBuffer,
             (cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, size_t size, const void *host,
              EVENT_PARAMETERS),
             (queue, buffer, blocking, offset, size, host, EVENTS))
RETURNS_CODE(clEnqueueReadBuffer,
             (cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, size_t size, void *host,
              EVENT_PARAMETERS),
             (queue, buffer, blocking, offset, size, host, EVENTS))
RETURNS_OBJECT(void *, clEnqueueMapBuffer,
               (cl_command_queue queue, cl_mem buffer, cl_bool blocking, cl_map_flags flags, size_t offset, size_t size,
                EVENT_PARAMETERS, cl_int *code),
               (queue, buffer, blocking, flags, offset, size, EVENTS, code))
RETURNS_CODE(clEnqueueUnmapMemObject, (cl_command_queue queue, cl_mem buffer, void *host, EVENT_PARAMETERS),
             (queue, buffer, host, EVENTS))
RETURNS_CODE(clEnqueueNDRangeKernel,
             (cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset, const size_t *global,
              const size_t *local, EVENT_PARAMETERS),
             (queue, kernel, dimensions, offset, global, local, EVENTS))
RETURNS_CODE(clFlush, (cl_command_queue queue), (queue))
RETURNS_CODE(clFinish, (cl_command_queue queue), (queue))
RETURNS_CODE(clWaitForEvents, (cl_uint count, const cl_event *events), (count, events))
RETURNS_CODE(clGetEventProfilingInfo, (cl_event event, cl_profiling_info key, ANSWER_PARAMETERS), (event, key, ANSWER))
/* clang-format on */

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info key, ANSWER_PARAMETERS)
{
    if (call_fails(__func__))
        return CL_OUT_OF_RESOURCES;
    const cl_int code = REAL(clGetDeviceInfo)(device, key, ANSWER);
    if (code != CL_SUCCESS || !value)
        return code;

    const char *disguise = getenv("OPENCL_DISGUISE"), *group_limit = getenv("OPENCL_GROUP_LIMIT");
    const bool is_gpu = disguise && strcmp(disguise, "gpu") == 0;
    if (is_gpu && key == CL_DEVICE_TYPE)
        *(cl_device_type *)value = CL_DEVICE_TYPE_GPU;
    if (disguise && key == CL_DEVICE_HOST_UNIFIED_MEMORY)
        *(cl_bool *)value = !is_gpu;
    if (getenv("OPENCL_OTHER_UUID") && key == CL_DEVICE_UUID_KHR)
        *(unsigned char *)value ^= 1;
    if (group_limit && key == CL_DEVICE_MAX_WORK_GROUP_SIZE)
        *(size_t *)value = strtoul(group_limit, NULL, 10);
    return CL_SUCCESS;
}

cl_int clGetEventInfo(cl_event event, cl_event_info key, ANSWER_PARAMETERS)
{
    if (call_fails(__func__))
        return CL_OUT_OF_RESOURCES;
    const cl_int code = REAL(clGetEventInfo)(event, key, ANSWER);
    cl_int *state = code == CL_SUCCESS && key == CL_EVENT_COMMAND_EXECUTION_STATUS ? value : NULL;
    if (state && *state == CL_COMPLETE && is_due("event", false))
        *state = CL_OUT_OF_RESOURCES;
    return code;
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **texts, const size_t *lengths,
                                     cl_int *code)
{
    if (call_fails(__func__))
        return no_object(code);
    const char *mistake = "kernel void broken(global int *p) { *p = name_that_is_not_declared; }";
    if (is_due("source", false))
        return REAL(clCreateProgramWithSource)(context, 1, &mistake, NULL, code);
    return REAL(clCreateProgramWithSource)(context, count, texts, lengths, code);
}

/* NOLINTEND(bugprone-macro-parentheses,readability-inconsistent-declaration-parameter-name) */
