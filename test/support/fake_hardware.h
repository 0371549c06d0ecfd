/* A "hardware" decoder that is libavcodec's software, with a "device" in host memory, and that fails on request. */
#ifndef TEST_SUPPORT_FAKE_HARDWARE_H
#define TEST_SUPPORT_FAKE_HARDWARE_H

#include "kernels/sample.h"
#include "libhb/buffer/format.h"
#include "libhb/compute/hardware.h"

#include <poll.h>
#include <stdlib.h>

typedef struct fake_hardware {
    hb_hardware_t hardware;
    int takes, failing_take;  /* Counted from 1. */
    int fetches, dying_fetch; /* From that one on, all fail. */
    bool cannot_attach;
    atomic_int copies, hanging_copy; /* That take or fetch does not return until this is 0 again. */
} fake_hardware_t;

static inline bool fake_start(hb_hardware_t *self, hb_error_t *absence)
{
    (void)self, (void)absence;
    return true;
}

static inline void fake_stop(hb_hardware_t *self)
{
    (void)self;
}

static inline bool fake_outcome(hb_hardware_t *self, bool fails)
{
    if (fails)
        hb_hardware_retire(self, "a fault was injected");
    return !fails;
}

static inline bool fake_attach(hb_hardware_t *self, AVCodecContext *context)
{
    (void)context;
    return fake_outcome(self, ((fake_hardware_t *)self)->cannot_attach);
}

static inline bool fake_allocate(hb_hardware_t *self, hb_block_t *block)
{
    (void)self;
    return hb_host_allocate(block) && (block->handle = calloc(1, sizeof(hb_surface_t)));
}

static inline void fake_release(hb_hardware_t *self, hb_block_t *block)
{
    (void)self;
    free(block->handle);
    hb_host_release(block);
}

static inline void fake_begin_copy(fake_hardware_t *fake)
{
    for (const int copy = ++fake->copies; copy == fake->hanging_copy;)
        poll(NULL, 0, 5);
}

static inline bool fake_take(hb_hardware_t *self, const AVFrame *frame, const hb_picture_t *to)
{
    fake_hardware_t *fake = (fake_hardware_t *)self;
    fake_begin_copy(fake);
    hb_picture_t whole = { .shape = { .width = frame->width, .height = frame->height } };
    hb_format_from_ffmpeg(frame->format, &whole.shape.format);
    for (int plane = 0; plane < HB_MAX_PLANES; plane++) {
        whole.data[plane] = frame->data[plane];
        whole.stride[plane] = frame->linesize[plane];
    }
    const hb_picture_t from =
        hb_picture_crop(&whole, (int)frame->crop_left, (int)frame->crop_top, to->shape.width, to->shape.height);
    hb_copy_samples(&from, to);
    return fake_outcome(self, ++fake->takes == fake->failing_take);
}

static inline bool fake_fetch(hb_hardware_t *self, const hb_picture_t *from, const hb_picture_t *to)
{
    fake_hardware_t *fake = (fake_hardware_t *)self;
    fake_begin_copy(fake);
    if (!fake_outcome(self, ++fake->fetches >= fake->dying_fetch && fake->dying_fetch > 0))
        return false;
    hb_copy_samples(from, to);
    return true;
}

static const hb_hardware_class_t fake_hardware_class = {
    .name = "Fake",
    .object_size = sizeof(fake_hardware_t),
    .pixel_format = AV_PIX_FMT_YUV420P,
    .start = fake_start,
    .stop = fake_stop,
    .attach = fake_attach,
    .allocate = fake_allocate,
    .release = fake_release,
    .take = fake_take,
    .fetch = fake_fetch,
};

#endif
