#include "libhb/compute/cuda/nvdec.h"

#include "libhb/base/error.h"
#include "libhb/compute/cuda/driver.h"

#include <libavutil/hwcontext.h>
#include <libavutil/hwcontext_cuda.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct nvdec {
    hb_hardware_t hardware;
    hb_cu_driver_t driver;
    CUcontext context;
    hb_cu_allocation_properties_t exportable;
    size_t granularity;
} nvdec_t;

/* NVDEC's own surfaces cannot be exported, so its pictures are copied to these. */
typedef struct surface {
    hb_surface_t surface;
    hb_cu_allocation_t allocation;
    CUdeviceptr address;
    bool is_created, is_mapped;
} surface_t;

static bool check(nvdec_t *self, const char *call, CUresult code)
{
    if (code == CUDA_SUCCESS)
        return true;
    char cause[128];
    snprintf(cause, sizeof cause, "%s failed with %s (%d)", call, hb_cu_error_name(&self->driver, code), code);
    hb_hardware_retire(&self->hardware, cause);
    return false;
}

#define CALL(self, function, ...) check(self, #function, (self)->driver.function(__VA_ARGS__))

static bool enter(nvdec_t *self)
{
    return CALL(self, cuCtxPushCurrent, self->context);
}

static void leave(nvdec_t *self)
{
    CUcontext ignored;
    CALL(self, cuCtxPopCurrent, &ignored);
}

/* Without a wish, the one with the most memory, which is what OpenCL's side takes. */
static bool choose_device(nvdec_t *self, int count, CUdevice *chosen)
{
    CUuuid best_uuid = { 0 };
    size_t best_score = 0;
    for (int i = 0; i < count; i++) {
        CUdevice device;
        CUuuid uuid;
        size_t score;
        if (!CALL(self, cuDeviceGet, &device, i) || !CALL(self, cuDeviceGetUuid, &uuid, device) ||
            !CALL(self, cuDeviceTotalMem, &score, device))
            return false;
        if (memcmp(uuid.bytes, self->hardware.uuid, HB_UUID_SIZE) == 0)
            score = SIZE_MAX;
        if (score > best_score) {
            best_score = score;
            best_uuid = uuid;
            *chosen = device;
        }
    }
    memcpy(self->hardware.uuid, best_uuid.bytes, HB_UUID_SIZE);
    return true;
}

hb_probe_outcome_t hb_nvdec_probe(hb_probe_options_t options, hb_error_t *reason)
{
    hb_probe_report_t report;
    hb_probe_ask("nvdec", HB_CU_LIBRARY, NULL, options, &report);
    hb_probe_explain(&report, options, reason->message, sizeof reason->message);
    return report.outcome;
}

/* Where a call merely failed there, it is safe to try again here. */
static bool is_safe_to_start(hb_hardware_t *hardware, hb_error_t *reason)
{
    hb_probe_outcome_t outcome =
        hb_nvdec_probe((hb_probe_options_t){ .is_impatient = true, .interrupt = &hardware->closing }, reason);
    if (outcome == HB_PROBE_PUT_OFF) {
        hardware->is_slow = true;
        outcome = hb_nvdec_probe((hb_probe_options_t){ .interrupt = &hardware->closing }, reason);
    }
    if (outcome == HB_PROBE_CRASHED || outcome == HB_PROBE_STOPPED)
        hb_hardware_retire(hardware, reason->message);
    return outcome <= HB_PROBE_FAILED;
}

static bool start(hb_hardware_t *hardware, hb_error_t *absence)
{
    nvdec_t *self = (nvdec_t *)hardware;
    if (!is_safe_to_start(hardware, absence))
        return false;
    const char *defect = hb_cu_driver_load(&self->driver);
    if (defect)
        return hb_fail(absence, false, "%s", defect);
    hb_deputy_note_driver();
    int count = 0;
    CUresult code = self->driver.cuInit(0);
    if (code == CUDA_SUCCESS)
        code = self->driver.cuDeviceGetCount(&count);
    if (count == 0)
        return hb_fail(absence, false, "the NVIDIA driver has no device (%s)", hb_cu_error_name(&self->driver, code));

    /* CUDA's default is to spin on a core in every wait. */
    CUdevice device = 0;
    CUcontext context;
    if (!choose_device(self, count, &device) || !CALL(self, cuCtxCreate, &context, CU_CTX_SCHED_BLOCKING_SYNC, device))
        return false;
    self->context = context;
    self->exportable = (hb_cu_allocation_properties_t){
        .type = HB_CU_ALLOCATION_PINNED,
        .handle_types = HB_CU_HANDLE_POSIX_FD,
        .location = { HB_CU_LOCATION_DEVICE, device },
    };
    const bool started = CALL(self, cuMemGetAllocationGranularity, &self->granularity, &self->exportable, 0);
    leave(self);
    return started;
}

static void stop(hb_hardware_t *hardware)
{
    nvdec_t *self = (nvdec_t *)hardware;
    if (self->context)
        CALL(self, cuCtxDestroy, self->context);
}

static void destroy_stream(AVHWDeviceContext *device)
{
    nvdec_t *self = device->user_opaque;
    const AVCUDADeviceContext *cuda = device->hwctx;
    if (cuda->stream && enter(self)) {
        CALL(self, cuStreamDestroy, cuda->stream);
        leave(self);
    }
}

static bool attach(hb_hardware_t *hardware, AVCodecContext *context)
{
    nvdec_t *self = (nvdec_t *)hardware;
    if (!(context->hw_device_ctx = av_hwdevice_ctx_alloc(AV_HWDEVICE_TYPE_CUDA))) {
        hb_hardware_retire(hardware, "FFmpeg was built without it");
        return false;
    }
    AVHWDeviceContext *device = (AVHWDeviceContext *)context->hw_device_ctx->data;
    AVCUDADeviceContext *cuda = device->hwctx;
    device->user_opaque = self;
    device->free = destroy_stream;
    cuda->cuda_ctx = self->context;
    if (!enter(self))
        return false;
    const bool has_stream = CALL(self, cuStreamCreate, &cuda->stream, 0);
    leave(self);
    if (has_stream && av_hwdevice_ctx_init(context->hw_device_ctx) >= 0)
        return true;
    hb_hardware_retire(hardware, "FFmpeg cannot use the driver");
    return false;
}

static void free_surface(nvdec_t *self, surface_t *surface)
{
    if (enter(self)) {
        if (surface->is_mapped)
            CALL(self, cuMemUnmap, surface->address, surface->surface.size);
        if (surface->address)
            CALL(self, cuMemAddressFree, surface->address, surface->surface.size);
        if (surface->is_created)
            CALL(self, cuMemRelease, surface->allocation);
        leave(self);
    }
    free(surface);
}

static bool map_surface(nvdec_t *self, surface_t *surface)
{
    const size_t size = surface->surface.size;
    const hb_cu_access_t access = { self->exportable.location, HB_CU_ACCESS_READ_WRITE };
    if (!enter(self))
        return false;
    surface->is_created = CALL(self, cuMemCreate, &surface->allocation, size, &self->exportable, 0);
    surface->is_mapped = surface->is_created && CALL(self, cuMemAddressReserve, &surface->address, size, 0, 0, 0) &&
                         CALL(self, cuMemMap, surface->address, size, 0, surface->allocation, 0);
    const bool usable = surface->is_mapped && CALL(self, cuMemSetAccess, surface->address, size, &access, 1);
    leave(self);
    return usable;
}

static bool allocate(hb_hardware_t *hardware, hb_block_t *block)
{
    nvdec_t *self = (nvdec_t *)hardware;
    surface_t *surface = calloc(1, sizeof *surface);
    if (!surface)
        return false;
    surface->surface.size = HB_ROUND_UP(block->size, self->granularity);
    if (!map_surface(self, surface)) {
        free_surface(self, surface);
        return false;
    }
    block->data = (uint8_t *)(uintptr_t)surface->address; /* NOLINT(performance-no-int-to-ptr) */
    block->handle = surface;
    return true;
}

static void release(hb_hardware_t *hardware, hb_block_t *block)
{
    free_surface((nvdec_t *)hardware, block->handle);
}

static int export_fd(hb_hardware_t *hardware, const hb_block_t *block)
{
    nvdec_t *self = (nvdec_t *)hardware;
    const surface_t *surface = block->handle;
    int fd = -1;
    if (!enter(self))
        return -1;
    const bool exported = CALL(self, cuMemExportToShareableHandle, &fd, surface->allocation, HB_CU_HANDLE_POSIX_FD, 0);
    leave(self);
    return exported ? fd : -1;
}

/* A block that cannot be pinned is only slower to copy into. */
static void pin(hb_hardware_t *hardware, const hb_block_t *block, bool pinned)
{
    nvdec_t *self = (nvdec_t *)hardware;
    if (!enter(self))
        return;
    if (pinned)
        self->driver.cuMemHostRegister(block->data, block->size, 0);
    else
        self->driver.cuMemHostUnregister(block->data);
    leave(self);
}

static bool copy(nvdec_t *self, CUstream stream, const hb_picture_t *from, CUmemorytype from_type,
                 const hb_picture_t *to, CUmemorytype to_type)
{
    if (!enter(self))
        return false;
    bool copied = true;
    for (int plane = 0; copied && plane < hb_plane_count(to->shape.format); plane++) {
        /* Of each pair of addresses, the memory's type picks one. */
        const CUDA_MEMCPY2D rows = {
            .srcMemoryType = from_type,
            .srcHost = from->data[plane],
            .srcDevice = (uintptr_t)from->data[plane],
            .srcPitch = from->stride[plane],
            .dstMemoryType = to_type,
            .dstHost = to->data[plane],
            .dstDevice = (uintptr_t)to->data[plane],
            .dstPitch = to->stride[plane],
            .WidthInBytes = hb_plane_row_bytes(&to->shape, plane),
            .Height = hb_plane_height(&to->shape, plane),
        };
        copied = CALL(self, cuMemcpy2DAsync, &rows, stream);
    }
    copied &= CALL(self, cuStreamSynchronize, stream);
    leave(self);
    return copied;
}

static bool take(hb_hardware_t *hardware, const AVFrame *frame, const hb_picture_t *to)
{
    const AVHWFramesContext *frames = (const AVHWFramesContext *)frame->hw_frames_ctx->data;
    const AVCUDADeviceContext *cuda = frames->device_ctx->hwctx;
    const hb_picture_t whole = {
        .shape = { to->shape.format, frame->width, frame->height },
        .data = { frame->data[0], frame->data[1] },
        .stride = { frame->linesize[0], frame->linesize[1] },
    };
    const hb_picture_t from =
        hb_picture_crop(&whole, (int)frame->crop_left, (int)frame->crop_top, to->shape.width, to->shape.height);
    /* The decoder's own stream, on which the frame is still being written. */
    return copy((nvdec_t *)hardware, cuda->stream, &from, CU_MEMORYTYPE_DEVICE, to, CU_MEMORYTYPE_DEVICE);
}

static bool send_picture(hb_hardware_t *hardware, const hb_picture_t *from, const hb_picture_t *to)
{
    return copy((nvdec_t *)hardware, HB_CU_STREAM_PER_THREAD, from, CU_MEMORYTYPE_HOST, to, CU_MEMORYTYPE_DEVICE);
}

static bool fetch(hb_hardware_t *hardware, const hb_picture_t *from, const hb_picture_t *to)
{
    return copy((nvdec_t *)hardware, HB_CU_STREAM_PER_THREAD, from, CU_MEMORYTYPE_DEVICE, to, CU_MEMORYTYPE_HOST);
}

const hb_hardware_class_t hb_nvdec = {
    .name = "NVDEC",
    .object_size = sizeof(nvdec_t),
    .pixel_format = AV_PIX_FMT_CUDA,
    .start = start,
    .stop = stop,
    .attach = attach,
    .allocate = allocate,
    .release = release,
    .export_fd = export_fd,
    .pin = pin,
    .take = take,
    .send = send_picture,
    .fetch = fetch,
};
