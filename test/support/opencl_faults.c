/* The test ICD: an OpenCL driver that wraps another and misbehaves. icd.py and icd.h install it.
 *
 *   OPENCL_FAULT=PLAN      see fault_plan.h. Beside the functions, from clIcdGetPlatformIDsKHR on, it may name:
 *       event              an event that is seen complete reports that its command failed
 *       command            with hang@, a queue stops before that command, though every call that need not wait returns
 *       source             a program has a mistake in its source
 *       pixels             a launch leaves the first samples of its picture wrong
 *       exit               with hang@ or crash@, the driver's exit handler
 *   OPENCL_DISGUISE=gpu    the device is a GPU with memory of its own
 *   OPENCL_DISGUISE=shared the device shares the host's memory
 *   OPENCL_VERSION=TEXT    the driver's version
 *   OPENCL_OTHER_UUID=1    the device is not the one that CUDA knows
 *   OPENCL_GROUP_LIMIT=N   the device's largest work-group
 *   OPENCL_KERNEL_LIMIT=N  each kernel's, which a launch may not exceed
 *   OPENCL_WRAPPED=LIBRARY the real driver, if not PoCL
 *   FAULT_QUICKLY=1        all contexts are really one, which builds each program once: for many jobs in one process
 *
 * It has only the functions that libhb calls. A release that is made to fail still releases. */
#undef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#include "test/support/fault_plan.h"

#include <CL/cl_icd.h>
#include <dlfcn.h>
#include <pthread.h>

#define MAX_WAITS    8
#define MAX_PROGRAMS 32

/* As kernels/picture.cl has them. */
#define DESTINATION_BUFFER  3
#define DESTINATION_OFFSETS 4

/* Every handle that we give out. The loader finds a call by the first member. */
typedef struct object {
    const cl_icd_dispatch *dispatch;
    void *real;
    cl_context context;   /* A queue's real one. */
    cl_mem destination;   /* A kernel's real one, */
    size_t first_sample;  /* and where its picture starts. */
    uint64_t source_hash; /* A program's. */
    bool was_seen;        /* An event, complete. */
} object_t;

static const cl_icd_dispatch ours, *driver;
static object_t the_platform = { .dispatch = &ours }, the_device = { .dispatch = &ours };
static atomic_long live_objects;

/* For icd.h. */
long opencl_faults_live_objects(void);
const char *opencl_faults_plan(const char *text);

long opencl_faults_live_objects(void)
{
    return live_objects;
}

const char *opencl_faults_plan(const char *text)
{
    return plan_faults(text);
}

static cl_int fault_in(const char *name)
{
    const fault_kind_t kind = commit(fault_due(name, true));
    return kind == FAULT_NONE ? CL_SUCCESS : kind == FAULT_NOMEM ? CL_OUT_OF_HOST_MEMORY : CL_OUT_OF_RESOURCES;
}

static void *real(const void *handle)
{
    return handle ? ((const object_t *)handle)->real : NULL;
}

static void *wrap(void *handle)
{
    if (!handle)
        return NULL;
    object_t *object = malloc(sizeof *object);
    if (!object)
        abort();
    *object = (object_t){ .dispatch = &ours, .real = handle };
    live_objects++;
    return object;
}

static void *no_object(cl_int code, cl_int *errcode_ret)
{
    if (errcode_ret)
        *errcode_ret = code;
    return NULL;
}

static void *end_stall(void *gate)
{
    hang();
    driver->clSetUserEventStatus(gate, CL_COMPLETE);
    driver->clReleaseEvent(gate);
    return NULL;
}

/* Readies a command, and returns its real wait list. */
static const cl_event *begin(cl_command_queue queue, cl_uint count, const cl_event *waits, cl_event list[MAX_WAITS])
{
    if (fault_due("command", false) == FAULT_HANG) {
        cl_event gate = driver->clCreateUserEvent(((object_t *)queue)->context, NULL);
        driver->clEnqueueBarrierWithWaitList(real(queue), 1, &gate, NULL);
        pthread_t thread;
        if (pthread_create(&thread, NULL, end_stall, gate) == 0)
            pthread_detach(thread);
    }
    for (cl_uint i = 0; i < count; i++)
        list[i] = real(waits[i]);
    return waits ? list : NULL;
}

static cl_int end(cl_int code, cl_event *event)
{
    if (code == CL_SUCCESS && event)
        *event = wrap(*event);
    return code;
}

/* NOLINTBEGIN(bugprone-macro-parentheses) */

#define RETURNS_CODE(name, parameters, result)                                                                         \
    static cl_int faulty_##name parameters                                                                             \
    {                                                                                                                  \
        const cl_int fault = fault_in(#name);                                                                          \
        return fault ? fault : result;                                                                                 \
    }

#define RETURNS_POINTER(type, name, parameters, result)                                                                \
    static type faulty_##name parameters                                                                               \
    {                                                                                                                  \
        const cl_int fault = fault_in(#name);                                                                          \
        return fault ? no_object(fault, code) : result;                                                                \
    }

#define RELEASES(type, name)                                                                                           \
    static cl_int faulty_##name(type handle)                                                                           \
    {                                                                                                                  \
        const cl_int fault = fault_in(#name), code = driver->name(real(handle));                                       \
        free(handle);                                                                                                  \
        live_objects--;                                                                                                \
        return fault ? fault : code;                                                                                   \
    }

#define ANSWER_PARAMETERS size_t size, void *value, size_t *size_ret
#define ANSWER            size, value, size_ret
#define EVENT_PARAMETERS  cl_uint wait_count, const cl_event *waits, cl_event *event
#define EVENTS            wait_count, begin(queue, wait_count, waits, (cl_event[MAX_WAITS]){ 0 }), event
#define DEVICE                                                                                                         \
    &(cl_device_id)                                                                                                    \
    {                                                                                                                  \
        the_device.real                                                                                                \
    }
#define UNUSED __attribute__((unused))

static cl_int platform_info(cl_platform_id platform, cl_platform_info key, ANSWER_PARAMETERS)
{
    return driver->clGetPlatformInfo(real(platform), key, ANSWER);
}

/* Only the first. */
static cl_int device_ids(cl_device_type type, cl_device_id *ids, cl_uint *count)
{
    const cl_int code = driver->clGetDeviceIDs(the_platform.real, type, 1, (cl_device_id *)&the_device.real, NULL);
    if (code == CL_SUCCESS && ids)
        *ids = (cl_device_id)&the_device;
    if (code == CL_SUCCESS && count)
        *count = 1;
    return code;
}

static cl_int device_info(cl_device_id device, cl_device_info key, ANSWER_PARAMETERS)
{
    const cl_int code = driver->clGetDeviceInfo(real(device), key, ANSWER);
    if (code != CL_SUCCESS || !value)
        return code;

    const char *disguise = getenv("OPENCL_DISGUISE"), *group_limit = getenv("OPENCL_GROUP_LIMIT");
    const char *version = getenv("OPENCL_VERSION");
    const bool is_gpu = disguise && strcmp(disguise, "gpu") == 0;
    if (is_gpu && key == CL_DEVICE_TYPE)
        *(cl_device_type *)value = CL_DEVICE_TYPE_GPU;
    if (disguise && key == CL_DEVICE_HOST_UNIFIED_MEMORY)
        *(cl_bool *)value = !is_gpu;
    if (version && key == CL_DRIVER_VERSION)
        snprintf(value, size, "%s", version);
    if (getenv("OPENCL_OTHER_UUID") && key == CL_DEVICE_UUID_KHR)
        *(unsigned char *)value ^= 1;
    if (group_limit && key == CL_DEVICE_MAX_WORK_GROUP_SIZE)
        *(size_t *)value = strtoul(group_limit, NULL, 10);
    return CL_SUCCESS;
}

static cl_context create_context(cl_int *code)
{
    const cl_context_properties properties[] = { CL_CONTEXT_PLATFORM, (cl_context_properties)the_platform.real, 0 };
    if (!getenv("FAULT_QUICKLY"))
        return wrap(driver->clCreateContext(properties, 1, DEVICE, NULL, NULL, code));
    static cl_context only;
    if (!only)
        only = driver->clCreateContext(properties, 1, DEVICE, NULL, NULL, NULL);
    *code = driver->clRetainContext(only);
    return wrap(only);
}

static cl_command_queue create_queue(cl_context context, cl_command_queue_properties properties, cl_int *code)
{
    object_t *queue = wrap(driver->clCreateCommandQueue(real(context), the_device.real, properties, code));
    if (queue)
        queue->context = real(context);
    return (cl_command_queue)queue;
}

static cl_mem import_buffer(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags, size_t size,
                            cl_int *code)
{
    cl_mem_properties list[8] = { 0 };
    for (int i = 0; i < 6 && (properties[i] || i == 1); i++)
        list[i] = properties[i] == (uintptr_t)&the_device ? (uintptr_t)the_device.real : properties[i];
    return wrap(driver->clCreateBufferWithProperties(real(context), list, flags, size, NULL, code));
}

static uint64_t hash_text(uint64_t hash, const char *text)
{
    while (*text)
        hash = hash * 1099511628211 + (unsigned char)*text++;
    return hash;
}

static cl_program create_program(cl_context context, cl_uint count, const char **texts, const size_t *lengths,
                                 cl_int *code)
{
    const char *mistake = "kernel void broken(global int *p) { *p = name_that_is_not_declared; }";
    if (fault_due("source", false))
        return wrap(driver->clCreateProgramWithSource(real(context), 1, &mistake, NULL, code));
    object_t *program = wrap(driver->clCreateProgramWithSource(real(context), count, texts, lengths, code));
    for (cl_uint i = 0; program && i < count; i++)
        program->source_hash = hash_text(program->source_hash, texts[i]);
    return (cl_program)program;
}

static cl_int build_program(object_t *program, const char *options)
{
    if (!getenv("FAULT_QUICKLY") || !program->source_hash)
        return driver->clBuildProgram(program->real, 1, DEVICE, options, NULL, NULL);
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static struct {
        uint64_t key;
        cl_program program;
    } built[MAX_PROGRAMS];

    const uint64_t key = hash_text(program->source_hash, options);
    pthread_mutex_lock(&lock);
    int index = 0;
    while (built[index].program && built[index].key != key)
        if (++index == MAX_PROGRAMS)
            abort();
    cl_int code = CL_SUCCESS;
    if (built[index].program) {
        driver->clReleaseProgram(program->real);
        program->real = built[index].program;
    } else if ((code = driver->clBuildProgram(program->real, 1, DEVICE, options, NULL, NULL)) == CL_SUCCESS) {
        built[index].key = key;
        built[index].program = program->real;
    }
    pthread_mutex_unlock(&lock);
    return code == CL_SUCCESS ? driver->clRetainProgram(program->real) : code;
}

static size_t kernel_limit(void)
{
    const char *limit = getenv("OPENCL_KERNEL_LIMIT");
    return limit ? strtoul(limit, NULL, 10) : SIZE_MAX;
}

static cl_int kernel_info(cl_kernel kernel, cl_kernel_work_group_info key, ANSWER_PARAMETERS)
{
    const cl_int code = driver->clGetKernelWorkGroupInfo(real(kernel), the_device.real, key, ANSWER);
    if (code == CL_SUCCESS && key == CL_KERNEL_WORK_GROUP_SIZE && *(size_t *)value > kernel_limit())
        *(size_t *)value = kernel_limit();
    return code;
}

/* Our kernels take buffers, and vectors of another size. */
static cl_int set_argument(object_t *kernel, cl_uint index, size_t size, const void *value)
{
    cl_mem buffer = size == sizeof(cl_mem) ? real(*(const cl_mem *)value) : NULL;
    if (index == DESTINATION_BUFFER)
        kernel->destination = buffer;
    if (index == DESTINATION_OFFSETS)
        kernel->first_sample = *(const cl_int *)value;
    return driver->clSetKernelArg(kernel->real, index, size, buffer ? &buffer : value);
}

static cl_int spoil_pixels(cl_int code, cl_command_queue queue, const object_t *kernel)
{
    if (code != CL_SUCCESS || !fault_due("pixels", false))
        return code;
    static const unsigned char wrong[] = { 3, 1, 2, 0 };
    return driver->clEnqueueWriteBuffer(real(queue), kernel->destination, CL_FALSE, kernel->first_sample, sizeof wrong,
                                        wrong, 0, NULL, NULL);
}

static void *end_map(void *mapping, cl_event *event)
{
    end(mapping ? CL_SUCCESS : CL_MAP_FAILURE, event);
    return mapping;
}

static cl_int wait_for(cl_uint count, const cl_event *events)
{
    cl_int code = CL_SUCCESS;
    for (cl_uint i = 0; i < count && code == CL_SUCCESS; i++)
        code = driver->clWaitForEvents(1, &(cl_event){ real(events[i]) });
    return code;
}

static cl_int event_info(cl_event event, cl_event_info key, ANSWER_PARAMETERS)
{
    const cl_int code = driver->clGetEventInfo(real(event), key, ANSWER);
    cl_int *state = code == CL_SUCCESS && key == CL_EVENT_COMMAND_EXECUTION_STATUS ? value : NULL;
    object_t *self = (object_t *)event;
    if (state && *state == CL_COMPLETE && !self->was_seen) {
        self->was_seen = true;
        *state = commit(fault_due("event", false)) ? CL_OUT_OF_RESOURCES : CL_COMPLETE;
    }
    return code;
}

static clEnqueueAcquireExternalMemObjectsKHR_fn extension(const char *name)
{
    return (clEnqueueAcquireExternalMemObjectsKHR_fn)driver->clGetExtensionFunctionAddressForPlatform(the_platform.real,
                                                                                                      name);
}

#define HANDS_OVER(name)                                                                                               \
    RETURNS_CODE(name, (cl_command_queue queue, cl_uint count UNUSED, const cl_mem *buffer, EVENT_PARAMETERS),         \
                 end(extension(#name)(real(queue), 1, &(cl_mem){ real(*buffer) }, EVENTS), event))

/* clang-format off */
RETURNS_CODE(clGetPlatformInfo, (cl_platform_id platform, cl_platform_info key, ANSWER_PARAMETERS),
             platform_info(platform, key, ANSWER))
RETURNS_CODE(clGetDeviceIDs,
             (cl_platform_id platform UNUSED, cl_device_type type, cl_uint room UNUSED, cl_device_id *ids,
              cl_uint *count),
             device_ids(type, ids, count))
RETURNS_CODE(clGetDeviceInfo, (cl_device_id device, cl_device_info key, ANSWER_PARAMETERS),
             device_info(device, key, ANSWER))
RETURNS_POINTER(cl_context, clCreateContext,
                (const cl_context_properties *properties UNUSED, cl_uint count UNUSED,
                 const cl_device_id *devices UNUSED, void (*notify)(const char *, const void *, size_t, void *) UNUSED,
                 void *opaque UNUSED, cl_int *code),
                create_context(code))
RETURNS_POINTER(cl_command_queue, clCreateCommandQueue,
                (cl_context context, cl_device_id device UNUSED, cl_command_queue_properties properties, cl_int *code),
                create_queue(context, properties, code))
RETURNS_POINTER(cl_mem, clCreateBuffer, (cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *code),
                wrap(driver->clCreateBuffer(real(context), flags, size, host, code)))
RETURNS_POINTER(cl_mem, clCreateBufferWithProperties,
                (cl_context context, const cl_mem_properties *properties, cl_mem_flags flags, size_t size,
                 void *host UNUSED, cl_int *code),
                import_buffer(context, properties, flags, size, code))
RETURNS_POINTER(cl_program, clCreateProgramWithSource,
                (cl_context context, cl_uint count, const char **texts, const size_t *lengths, cl_int *code),
                create_program(context, count, texts, lengths, code))
RETURNS_POINTER(cl_program, clCreateProgramWithBinary,
                (cl_context context, cl_uint count UNUSED, const cl_device_id *devices UNUSED, const size_t *sizes,
                 const unsigned char **binaries, cl_int *statuses, cl_int *code),
                wrap(driver->clCreateProgramWithBinary(real(context), 1, DEVICE, sizes, binaries, statuses, code)))
RETURNS_CODE(clBuildProgram,
             (cl_program program, cl_uint count UNUSED, const cl_device_id *devices UNUSED, const char *options,
              void (*notify)(cl_program, void *) UNUSED, void *opaque UNUSED),
             build_program((object_t *)program, options))
RETURNS_CODE(clGetProgramInfo, (cl_program program, cl_program_info key, ANSWER_PARAMETERS),
             driver->clGetProgramInfo(real(program), key, ANSWER))
RETURNS_CODE(clGetProgramBuildInfo,
             (cl_program program, cl_device_id device, cl_program_build_info key, ANSWER_PARAMETERS),
             driver->clGetProgramBuildInfo(real(program), real(device), key, ANSWER))
RETURNS_POINTER(cl_kernel, clCreateKernel, (cl_program program, const char *name, cl_int *code),
                wrap(driver->clCreateKernel(real(program), name, code)))
RETURNS_CODE(clGetKernelWorkGroupInfo,
             (cl_kernel kernel, cl_device_id device UNUSED, cl_kernel_work_group_info key, ANSWER_PARAMETERS),
             kernel_info(kernel, key, ANSWER))
RETURNS_CODE(clSetKernelArg, (cl_kernel kernel, cl_uint index, size_t size, const void *value),
             set_argument((object_t *)kernel, index, size, value))
RETURNS_CODE(clEnqueueWriteBuffer,
             (cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, size_t size, const void *host,
              EVENT_PARAMETERS),
             end(driver->clEnqueueWriteBuffer(real(queue), real(buffer), blocking, offset, size, host, EVENTS), event))
RETURNS_CODE(clEnqueueReadBuffer,
             (cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, size_t size, void *host,
              EVENT_PARAMETERS),
             end(driver->clEnqueueReadBuffer(real(queue), real(buffer), blocking, offset, size, host, EVENTS), event))
RETURNS_CODE(clEnqueueCopyBuffer,
             (cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset, size_t to_offset, size_t size,
              EVENT_PARAMETERS),
             end(driver->clEnqueueCopyBuffer(real(queue), real(from), real(to), from_offset, to_offset, size, EVENTS),
                 event))
RETURNS_POINTER(void *, clEnqueueMapBuffer,
                (cl_command_queue queue, cl_mem buffer, cl_bool blocking, cl_map_flags flags, size_t offset,
                 size_t size, EVENT_PARAMETERS, cl_int *code),
                end_map(driver->clEnqueueMapBuffer(real(queue), real(buffer), blocking, flags, offset, size, EVENTS,
                                                   code), event))
RETURNS_CODE(clEnqueueUnmapMemObject, (cl_command_queue queue, cl_mem buffer, void *host, EVENT_PARAMETERS),
             end(driver->clEnqueueUnmapMemObject(real(queue), real(buffer), host, EVENTS), event))
RETURNS_CODE(clEnqueueNDRangeKernel,
             (cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset, const size_t *global,
              const size_t *local, EVENT_PARAMETERS),
             *local > kernel_limit() ? CL_INVALID_WORK_GROUP_SIZE :
             spoil_pixels(end(driver->clEnqueueNDRangeKernel(real(queue), real(kernel), dimensions, offset, global,
                                                             local, EVENTS), event), queue, (object_t *)kernel))
HANDS_OVER(clEnqueueAcquireExternalMemObjectsKHR)
HANDS_OVER(clEnqueueReleaseExternalMemObjectsKHR)
RETURNS_CODE(clFlush, (cl_command_queue queue), driver->clFlush(real(queue)))
RETURNS_CODE(clFinish, (cl_command_queue queue), driver->clFinish(real(queue)))
RETURNS_CODE(clWaitForEvents, (cl_uint count, const cl_event *events), wait_for(count, events))
RETURNS_CODE(clGetEventInfo, (cl_event event, cl_event_info key, ANSWER_PARAMETERS), event_info(event, key, ANSWER))
RETURNS_CODE(clGetEventProfilingInfo, (cl_event event, cl_profiling_info key, ANSWER_PARAMETERS),
             driver->clGetEventProfilingInfo(real(event), key, ANSWER))
RELEASES(cl_context, clReleaseContext)
RELEASES(cl_command_queue, clReleaseCommandQueue)
RELEASES(cl_mem, clReleaseMemObject)
RELEASES(cl_program, clReleaseProgram)
RELEASES(cl_kernel, clReleaseKernel)
RELEASES(cl_event, clReleaseEvent)
/* clang-format on */

/* NOLINTEND(bugprone-macro-parentheses) */

static void *find_extension(cl_platform_id platform UNUSED, const char *name)
{
    if (!extension(name))
        return NULL;
    if (strcmp(name, "clEnqueueAcquireExternalMemObjectsKHR") == 0)
        return (void *)faulty_clEnqueueAcquireExternalMemObjectsKHR;
    if (strcmp(name, "clEnqueueReleaseExternalMemObjectsKHR") == 0)
        return (void *)faulty_clEnqueueReleaseExternalMemObjectsKHR;
    return NULL;
}

#define ENTRY(name) .name = faulty_##name

/* clang-format off */
static const cl_icd_dispatch ours = {
    ENTRY(clGetPlatformInfo), ENTRY(clGetDeviceIDs), ENTRY(clGetDeviceInfo), ENTRY(clCreateContext),
    ENTRY(clCreateCommandQueue), ENTRY(clCreateBuffer), ENTRY(clCreateBufferWithProperties),
    ENTRY(clCreateProgramWithSource), ENTRY(clCreateProgramWithBinary), ENTRY(clBuildProgram), ENTRY(clGetProgramInfo),
    ENTRY(clGetProgramBuildInfo), ENTRY(clCreateKernel), ENTRY(clGetKernelWorkGroupInfo), ENTRY(clSetKernelArg),
    ENTRY(clEnqueueWriteBuffer), ENTRY(clEnqueueReadBuffer), ENTRY(clEnqueueCopyBuffer), ENTRY(clEnqueueMapBuffer),
    ENTRY(clEnqueueUnmapMemObject), ENTRY(clEnqueueNDRangeKernel), ENTRY(clFlush),
    ENTRY(clFinish), ENTRY(clWaitForEvents), ENTRY(clGetEventInfo), ENTRY(clGetEventProfilingInfo),
    ENTRY(clReleaseContext), ENTRY(clReleaseCommandQueue), ENTRY(clReleaseMemObject), ENTRY(clReleaseProgram),
    ENTRY(clReleaseKernel), ENTRY(clReleaseEvent),
    .clGetExtensionFunctionAddressForPlatform = find_extension,
};
/* clang-format on */

static void at_exit(void)
{
    commit(fault_due("exit", false));
}

__attribute__((constructor)) static void read_plan(void)
{
    plan_faults(getenv("OPENCL_FAULT"));
}

static bool load_driver(void)
{
    const char *name = getenv("OPENCL_WRAPPED");
    void *library = dlopen(name ? name : "libpocl.so.2", RTLD_LAZY);
    void *(*const find)(const char *) =
        library ? (void *(*)(const char *))dlsym(library, "clGetExtensionFunctionAddress") : NULL;
    const clIcdGetPlatformIDsKHR_fn list = find ? (clIcdGetPlatformIDsKHR_fn)find("clIcdGetPlatformIDsKHR") : NULL;
    if (!list || list(1, (cl_platform_id *)&the_platform.real, NULL) != CL_SUCCESS)
        return false;
    driver = *(const cl_icd_dispatch **)the_platform.real;
    return atexit(at_exit) == 0;
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
cl_int clIcdGetPlatformIDsKHR(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    if (fault_in(__func__) || (!driver && !load_driver()))
        return CL_PLATFORM_NOT_FOUND_KHR;
    if (room > 0)
        *platforms = (cl_platform_id)&the_platform;
    if (count)
        *count = 1;
    return CL_SUCCESS;
}

/* The loader's own questions about the platform are not counted. */
void *clGetExtensionFunctionAddress(const char *func_name)
{
    if (strcmp(func_name, "clIcdGetPlatformIDsKHR") == 0)
        return (void *)clIcdGetPlatformIDsKHR;
    return strcmp(func_name, "clGetPlatformInfo") == 0 ? (void *)platform_info : NULL;
}
