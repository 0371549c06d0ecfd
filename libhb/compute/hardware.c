#include "libhb/compute/hardware.h"

#include "libhb/base/log.h"
#include "libhb/base/thread.h"
#include "libhb/compute/opencl/import.h"

#include <libavutil/pixdesc.h>

#include <stdlib.h>

/* Freed by the deputy or by the thread that waits for it, whichever is done with it last. */
typedef struct fetch {
    hb_errand_t errand;
    atomic_int users;
    hb_hardware_t *hardware;
    hb_buffer_t *picture, *copy;
} fetch_t;

static hb_hardware_t *owner_of(hb_allocator_t *allocator)
{
    return ((hb_hardware_allocator_t *)allocator)->owner;
}

static bool allocate_surface(hb_allocator_t *allocator, hb_block_t *block)
{
    hb_hardware_t *self = owner_of(allocator);
    block->on_device = true;
    return self->class->allocate(self, block);
}

static void release_surface(hb_allocator_t *allocator, hb_block_t *block)
{
    hb_hardware_t *self = owner_of(allocator);
    const hb_surface_t *surface = block->handle;
    if (surface->imported)
        surface->release_imported(surface->imported);
    self->class->release(self, block);
}

static bool allocate_pinned(hb_allocator_t *allocator, hb_block_t *block)
{
    hb_hardware_t *self = owner_of(allocator);
    if (!self->host->allocate(self->host, block))
        return false;
    if (self->class->pin)
        self->class->pin(self, block, true);
    return true;
}

static void release_pinned(hb_allocator_t *allocator, hb_block_t *block)
{
    hb_hardware_t *self = owner_of(allocator);
    if (self->class->pin)
        self->class->pin(self, block, false);
    self->host->release(self->host, block);
}

static bool reuse_pinned(hb_allocator_t *allocator, hb_block_t *block)
{
    hb_allocator_t *host = owner_of(allocator)->host;
    return !host->reuse || host->reuse(host, block);
}

hb_hardware_t *hb_hardware_create(const hb_hardware_class_t *class, bool required, hb_watch_t *watch,
                                  hb_allocator_t *host, hb_counters_t *counters)
{
    hb_hardware_t *self = calloc(1, class->object_size);
    if (!self)
        return NULL;
    self->class = class;
    self->required = required;
    self->watch = watch;
    self->counters = counters;
    self->host = host;
    self->on_device = (hb_hardware_allocator_t){ { allocate_surface, release_surface, NULL }, self };
    self->pinned = (hb_hardware_allocator_t){ { allocate_pinned, release_pinned, reuse_pinned }, self };
    pthread_mutex_init(&self->lock, NULL);
    self->surfaces = hb_pool_create(&self->on_device.allocator);
    self->fetched = hb_pool_create(&self->pinned.allocator);
    if (!self->surfaces || !self->fetched)
        hb_hardware_close(&self);
    return self;
}

#define GIVING_UP "%s: %s; the CPU decodes instead, with the same pictures"

/* True for the first to call it. */
static bool give_up(hb_hardware_t *self)
{
    return atomic_exchange(&self->state, HB_HARDWARE_GONE) != HB_HARDWARE_GONE;
}

void hb_hardware_retire(hb_hardware_t *self, const char *cause)
{
    if (give_up(self))
        hb_watch_warn(self->watch, NULL, GIVING_UP, self->class->name, cause);
}

void hb_hardware_refuse(hb_hardware_t *self, enum AVCodecID codec, enum AVPixelFormat pixel_format, int width,
                        int height)
{
    if (!atomic_exchange(&self->has_refused, true))
        hb_log(self->required ? HB_LOG_INFO : HB_LOG_VERBOSE,
               "%s does not take this video (%s, %s, %dx%d); the CPU decodes instead", self->class->name,
               avcodec_get_name(codec),
               pixel_format == AV_PIX_FMT_NONE ? "no format" : av_get_pix_fmt_name(pixel_format), width, height);
}

static void start_device(void *opaque)
{
    hb_hardware_t *self = opaque;
    const int64_t start_ns = hb_clock_ns();
    if (self->preferred)
        hb_cl_device_uuid(self->preferred, self->uuid);
    hb_error_t absence = { 0 };
    if (!self->class->start(self, &absence)) {
        if (give_up(self))
            hb_log(self->required ? HB_LOG_WARNING : HB_LOG_VERBOSE, GIVING_UP, self->class->name, absence.message);
        return;
    }
    hb_log(HB_LOG_VERBOSE, "%s: ready after %.2f s", self->class->name,
           (double)(hb_clock_ns() - start_ns) / HB_NS_PER_SECOND);
    atomic_compare_exchange_strong(&self->state, &(hb_hardware_state_t){ HB_HARDWARE_STARTING }, HB_HARDWARE_READY);
}

void hb_hardware_start(hb_hardware_t *self, const struct hb_cl_device *preferred)
{
    pthread_mutex_lock(&self->lock);
    if (!self->was_started) {
        self->was_started = true;
        self->preferred = preferred;
        self->state = HB_HARDWARE_STARTING;
        self->starting = (hb_errand_t){ .run = start_device, .opaque = self };
        if (!hb_watch_has_expired(self->watch))
            self->deputy = hb_deputy_start(self->watch, self->class->name, "decoder-memory");
        const int64_t ticket = self->deputy ? hb_deputy_post(self->deputy, &self->starting) : 0;
        if (!self->deputy || (self->required && !hb_deputy_await(self->deputy, ticket, "starting")))
            give_up(self);
    }
    pthread_mutex_unlock(&self->lock);
}

bool hb_hardware_takes(enum AVCodecID codec, enum AVPixelFormat pixel_format, int width, int height)
{
    /* libavcodec misplaces the chroma of a hardware frame with an odd side. */
    return (codec == AV_CODEC_ID_H264 || codec == AV_CODEC_ID_HEVC || codec == AV_CODEC_ID_VP9) &&
           (pixel_format == AV_PIX_FMT_YUV420P || pixel_format == AV_PIX_FMT_YUVJ420P ||
            pixel_format == AV_PIX_FMT_YUV420P10) &&
           width % 2 == 0 && height % 2 == 0;
}

hb_shape_t hb_hardware_shape(hb_shape_t shape)
{
    shape.format.interleaved = true;
    shape.format.shift = shape.format.depth > 8 ? 16 - shape.format.depth : 0;
    return shape;
}

hb_buffer_t *hb_hardware_take(hb_hardware_t *self, const AVFrame *frame, const hb_shape_t *shape)
{
    hb_buffer_t *buffer = NULL;
    hb_error_t error;
    if (hb_pool_get_picture(self->surfaces, shape, &buffer, &error) != HB_OK) {
        hb_hardware_retire(self, error.message);
        return NULL;
    }
    /* If another copy failed meanwhile, it may yet write to the same surface. */
    if (!self->class->take(self, frame, &buffer->picture) || self->state != HB_HARDWARE_READY)
        hb_buffer_close(&buffer);
    return buffer;
}

static hb_status_t remake(const hb_buffer_t *lost, const hb_picture_t *to, hb_error_t *error)
{
    const AVFrame *frame = hb_buffer_frame(lost);
    if (!frame || !frame->opaque_ref)
        return hb_fail(error, HB_ERR_FAILED, "the GPU was lost with a decoded picture on it");

    /* It may be a cropped view. */
    const hb_picture_t *view = &lost->picture;
    const size_t offset = view->data[0] - lost->block->data, stride = view->stride[0];
    hb_picture_origin_t *origin = (hb_picture_origin_t *)frame->opaque_ref->data;
    return origin->remake(origin, (int)(offset % stride / hb_sample_bytes(view->shape.format)), (int)(offset / stride),
                          to, error);
}

static void leave_fetch(fetch_t *fetch)
{
    if (--fetch->users > 0)
        return;
    hb_buffer_close(&fetch->picture);
    hb_buffer_close(&fetch->copy);
    free(fetch);
}

static void run_fetch(void *opaque)
{
    fetch_t *fetch = opaque;
    hb_hardware_t *self = fetch->hardware;
    const hb_picture_t *from = &fetch->picture->picture;
    hb_error_t ignored;
    if (!self->cannot_fetch && hb_pool_get_picture(self->fetched, &from->shape, &fetch->copy, &ignored) == HB_OK &&
        !self->class->fetch(self, from, &fetch->copy->picture)) {
        self->cannot_fetch = true;
        hb_buffer_close(&fetch->copy);
    }
    leave_fetch(fetch);
}

static hb_buffer_t *fetch_from_device(hb_hardware_t *self, hb_buffer_t *picture)
{
    fetch_t *fetch = self->cannot_fetch || hb_watch_has_expired(self->watch) ? NULL : malloc(sizeof *fetch);
    if (!fetch)
        return NULL;
    *fetch = (fetch_t){
        .errand = { .run = run_fetch, .opaque = fetch },
        .users = 2,
        .hardware = self,
        .picture = hb_buffer_ref(picture),
    };
    hb_buffer_t *copy = NULL;
    if (hb_deputy_run(self->deputy, &fetch->errand, "copying a picture"))
        FFSWAP(hb_buffer_t *, copy, fetch->copy);
    leave_fetch(fetch);
    self->counters->hardware_downloads += copy != NULL;
    return copy;
}

static hb_status_t fetch_from_origin(const hb_buffer_t *picture, hb_buffer_t **copy, hb_error_t *error)
{
    hb_pool_t *pool = hb_pool_create(NULL);
    const hb_status_t status =
        pool ? hb_pool_get_picture(pool, &picture->picture.shape, copy, error) : hb_fail_memory(error);
    hb_pool_close(&pool);
    return status == HB_OK ? remake(picture, &(*copy)->picture, error) : status;
}

hb_status_t hb_hardware_fetch(hb_hardware_t *self, hb_buffer_t *picture, hb_buffer_t **copy, hb_error_t *error)
{
    *copy = fetch_from_device(self, picture);
    const hb_status_t status = *copy ? HB_OK : fetch_from_origin(picture, copy, error);
    if (status == HB_OK)
        hb_buffer_copy_properties(*copy, picture);
    else
        hb_buffer_close(copy);
    return status;
}

void hb_hardware_close(hb_hardware_t **hardware)
{
    hb_hardware_t *self = *hardware;
    *hardware = NULL;
    if (!self)
        return;
    hb_deputy_join(&self->deputy);
    hb_pool_close(&self->surfaces);
    hb_pool_close(&self->fetched);
    if (self->was_started)
        self->class->stop(self);
    pthread_mutex_destroy(&self->lock);
    free(self);
}
