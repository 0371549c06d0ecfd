#include "libhb/compute/opencl/import.h"

#include "libhb/base/log.h"
#include "libhb/compute/opencl/errors.h"

#include <string.h>
#include <unistd.h>

/* From OpenCL 3.0 and its extensions, which the build does not ask for. */
enum {
    DEVICE_UUID = 0x106A,
    DEVICE_HANDLE_LIST = 0x2051,
    EXTERNAL_MEMORY_OPAQUE_FD = 0x2060,
};
typedef cl_mem (*create_buffer_t)(cl_context, const cl_ulong *, cl_mem_flags, size_t, void *, cl_int *);

/* A surface is written again and again, so one round would not show a stale cache. */
#define TEST_ROUNDS 2

bool hb_cl_device_uuid(const hb_cl_device_t *device, uint8_t uuid[HB_UUID_SIZE])
{
    return clGetDeviceInfo(device->id, DEVICE_UUID, HB_UUID_SIZE, uuid, NULL) == CL_SUCCESS;
}

static void release_imported(void *imported)
{
    clReleaseMemObject(imported);
}

static cl_int import(hb_cl_context_t *context, const hb_block_t *block)
{
    hb_surface_t *surface = block->handle;
    if (surface->imported)
        return CL_SUCCESS;
    /* The table is that long, since the extension needs OpenCL 3.0. */
    const create_buffer_t create = (create_buffer_t)hb_cl_driver_of(context->handle)->clCreateBufferWithProperties;
    hb_hardware_t *hardware = context->import.hardware;
    const int fd = create ? hardware->class->export_fd(hardware, block) : -1;
    if (fd < 0)
        return CL_INVALID_OPERATION;

    /* The descriptor is the driver's if this succeeds. */
    const cl_ulong properties[] = {
        EXTERNAL_MEMORY_OPAQUE_FD, (cl_ulong)fd, DEVICE_HANDLE_LIST, (uintptr_t)context->device->id, 0, 0,
    };
    cl_int code;
    surface->imported = create(context->handle, properties, CL_MEM_READ_WRITE, surface->size, NULL, &code);
    surface->release_imported = release_imported;
    if (code != CL_SUCCESS)
        close(fd);
    return code;
}

static cl_int hand_over(hb_cl_hand_over_t function, cl_command_queue queue, const hb_block_t *block)
{
    cl_mem buffer = ((const hb_surface_t *)block->handle)->imported;
    return function(queue, 1, &buffer, 0, NULL, NULL);
}

/* Tries twice, since NVIDIA's driver waits for ever for memory that is never given back. */
static cl_int give_back(hb_cl_context_t *context, cl_command_queue queue, const hb_block_t *block)
{
    const cl_int code = hand_over(context->import.release, queue, block);
    if (code != CL_SUCCESS)
        hand_over(context->import.release, queue, block);
    return code;
}

static cl_int read_back(hb_cl_context_t *context, const hb_block_t *surface, size_t size, uint8_t *to)
{
    cl_command_queue queue = context->map_queue;
    cl_int code = import(context, surface);
    if (code == CL_SUCCESS)
        code = hand_over(context->import.acquire, queue, surface);
    if (code != CL_SUCCESS)
        return code;
    cl_mem buffer = ((const hb_surface_t *)surface->handle)->imported;
    code = clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, size, to, 0, NULL, NULL);
    const cl_int released = give_back(context, queue, surface), finished = clFinish(queue);
    return code != CL_SUCCESS ? code : released != CL_SUCCESS ? released : finished;
}

/* NULL if OpenCL reads what the hardware wrote; otherwise why not. */
static const char *test_surface(hb_cl_context_t *context, hb_hardware_t *hardware)
{
    enum {
        WIDTH = 2 * HB_PICTURE_ALIGN,
        HEIGHT = 22,
        SIZE = WIDTH * HEIGHT * 3 / 2
    };
    const hb_shape_t shape = { { 8, 0, 1, 1, .interleaved = true }, WIDTH, HEIGHT };
    const hb_layout_t layout = hb_layout_for(&shape);
    hb_allocator_t *allocator = &hardware->on_device.allocator;
    hb_block_t surface = { .size = layout.size };
    if (!allocator->allocate(allocator, &surface))
        return "no memory";

    const char *defect = NULL;
    uint8_t written[SIZE], read[SIZE];
    const hb_picture_t from = hb_picture_at(&shape, &layout, written),
                       to = hb_picture_at(&shape, &layout, surface.data);
    for (int round = 0; round < TEST_ROUNDS && !defect; round++) {
        for (int i = 0; i < SIZE; i++)
            written[i] = (uint8_t)(i % 251 + round);
        const cl_int code = hardware->class->send(hardware, &from, &to) ? read_back(context, &surface, SIZE, read)
                                                                        : CL_INVALID_OPERATION;
        if (code != CL_SUCCESS)
            defect = hb_cl_error_name(code);
        else if (memcmp(written, read, SIZE) != 0)
            defect = "it reads other bytes than were written";
    }
    allocator->release(allocator, &surface);
    return defect;
}

static const char *find_defect(hb_cl_context_t *context, hb_hardware_t *hardware)
{
    uint8_t uuid[HB_UUID_SIZE];
    if (!hb_cl_device_uuid(context->device, uuid) || memcmp(uuid, hardware->uuid, HB_UUID_SIZE) != 0)
        return "they are on another device";

    cl_platform_id platform = context->device->platform_id;
    context->import.acquire =
        (hb_cl_hand_over_t)clGetExtensionFunctionAddressForPlatform(platform, "clEnqueueAcquireExternalMemObjectsKHR");
    context->import.release =
        (hb_cl_hand_over_t)clGetExtensionFunctionAddressForPlatform(platform, "clEnqueueReleaseExternalMemObjectsKHR");
    if (!context->import.acquire || !context->import.release)
        return "its driver lacks cl_khr_external_memory";
    return test_surface(context, hardware);
}

static void test_once(void *opaque)
{
    hb_cl_context_t *context = opaque;
    hb_hardware_t *hardware = context->import.hardware;
    if (context->import.was_tested)
        return;
    const char *defect = find_defect(context, hardware);
    if (defect)
        hb_log(HB_LOG_VERBOSE, "OpenCL cannot read %s's pictures in place (%s), so they pass through the host",
               hardware->class->name, defect);
    context->import.works = !defect;
    context->import.was_tested = true;
}

void hb_cl_import_init(hb_cl_context_t *context)
{
    context->import.testing = (hb_errand_t){ .run = test_once, .opaque = context };
}

bool hb_cl_can_import(hb_cl_context_t *context, hb_hardware_t *hardware)
{
    if (!context->import.was_tested) {
        context->import.hardware = hardware;
        hb_deputy_run(context->deputy, &context->import.testing, "importing memory");
    }
    return context->import.works;
}

cl_mem hb_cl_acquire(hb_cl_context_t *context, cl_command_queue queue, const hb_block_t *block)
{
    const bool acquired =
        hb_cl_check(context, "clCreateBufferWithProperties", import(context, block)) &&
        hb_cl_check(context, "clEnqueueAcquireExternalMemObjectsKHR", hand_over(context->import.acquire, queue, block));
    return acquired ? ((const hb_surface_t *)block->handle)->imported : NULL;
}

bool hb_cl_relinquish(hb_cl_context_t *context, cl_command_queue queue, const hb_block_t *block)
{
    return hb_cl_check(context, "clEnqueueReleaseExternalMemObjectsKHR", give_back(context, queue, block));
}
