#include "libhb/compute/hardware.h"

#include "libhb/base/log.h"
#include "libhb/base/thread.h"

#include <libavutil/pixdesc.h>

#include <stdlib.h>
#include <string.h>

/* Each one's thread waits for the one before, so only the last is left to join. */
typedef struct hb_disposal {
    AVCodecContext *context;
    struct hb_disposal *previous;
    pthread_t thread;
} disposal_t;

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

hb_hardware_t *hb_hardware_create(const hb_hardware_class_t *class, bool required, hb_allocator_t *host,
                                  hb_counters_t *counters)
{
    hb_hardware_t *self = calloc(1, class->object_size);
    if (!self)
        return NULL;
    self->class = class;
    self->required = required;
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

static void give_up(hb_hardware_t *self, hb_log_level_t level, const char *cause)
{
    if (atomic_exchange(&self->state, HB_HARDWARE_GONE) != HB_HARDWARE_GONE)
        hb_log(level, "%s: %s; the CPU decodes instead, with the same pictures", self->class->name, cause);
}

void hb_hardware_retire(hb_hardware_t *self, const char *cause)
{
    give_up(self, HB_LOG_WARNING, cause);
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

static void *start_device(void *argument)
{
    hb_hardware_t *self = argument;
    const int64_t start_ns = hb_clock_ns();
    hb_error_t absence = { 0 };
    if (!self->class->start(self, &absence)) {
        give_up(self, self->required ? HB_LOG_WARNING : HB_LOG_VERBOSE, absence.message);
        return NULL;
    }
    hb_log(HB_LOG_VERBOSE, "%s: ready after %.2f s", self->class->name,
           (double)(hb_clock_ns() - start_ns) / HB_NS_PER_SECOND);
    self->state = HB_HARDWARE_READY;
    return NULL;
}

void hb_hardware_start(hb_hardware_t *self, const uint8_t *uuid)
{
    pthread_mutex_lock(&self->lock);
    if (!self->was_started) {
        self->was_started = true;
        if (uuid)
            memcpy(self->uuid, uuid, HB_UUID_SIZE);
        self->state = HB_HARDWARE_STARTING;

        hb_error_t error;
        if (self->required)
            start_device(self);
        else if (hb_thread_start(&self->starter, "decoder-start", start_device, self, &error) == HB_OK)
            self->has_thread = true;
        else
            give_up(self, HB_LOG_VERBOSE, error.message);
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
    if (hb_pool_get_picture(self->surfaces, shape, &buffer, &error) != HB_OK)
        hb_hardware_retire(self, error.message);
    else if (self->class->take(self, frame, &buffer->picture))
        self->counters->hardware_frames++;
    else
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

hb_status_t hb_hardware_fetch(hb_hardware_t *self, const hb_buffer_t *picture, hb_buffer_t **copy, hb_error_t *error)
{
    HB_TRY(hb_pool_get_picture(self->fetched, &picture->picture.shape, copy, error));
    hb_buffer_copy_properties(*copy, picture);
    if (self->class->fetch(self, &picture->picture, &(*copy)->picture)) {
        self->counters->hardware_downloads++;
        return HB_OK;
    }
    const hb_status_t status = remake(picture, &(*copy)->picture, error);
    if (status != HB_OK)
        hb_buffer_close(copy);
    return status;
}

static void await_disposal(disposal_t *disposal)
{
    if (disposal)
        pthread_join(disposal->thread, NULL);
    free(disposal);
}

static void *dispose(void *argument)
{
    disposal_t *disposal = argument;
    avcodec_free_context(&disposal->context);
    await_disposal(disposal->previous);
    return NULL;
}

void hb_hardware_dispose(hb_hardware_t *self, AVCodecContext **context)
{
    disposal_t *disposal = calloc(1, sizeof *disposal);
    if (disposal) {
        hb_error_t ignored;
        pthread_mutex_lock(&self->lock);
        *disposal = (disposal_t){ .context = *context, .previous = self->last_disposal };
        if (hb_thread_start(&disposal->thread, "decoder-close", dispose, disposal, &ignored) == HB_OK) {
            self->last_disposal = disposal;
            *context = NULL;
        } else {
            free(disposal);
        }
        pthread_mutex_unlock(&self->lock);
    }
    avcodec_free_context(context);
}

void hb_hardware_close(hb_hardware_t **hardware)
{
    hb_hardware_t *self = *hardware;
    *hardware = NULL;
    if (!self)
        return;
    self->closing.has_fired = true;
    if (self->has_thread)
        pthread_join(self->starter, NULL);
    await_disposal(self->last_disposal);
    hb_pool_close(&self->surfaces);
    hb_pool_close(&self->fetched);
    if (self->was_started)
        self->class->stop(self);
    pthread_mutex_destroy(&self->lock);
    free(self);
}
