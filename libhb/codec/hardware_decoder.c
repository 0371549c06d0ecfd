#include "libhb/codec/hardware_decoder.h"

#include "libhb/base/ffmpeg.h"
#include "libhb/base/log.h"
#include "libhb/codec/decoding.h"
#include "libhb/codec/hardware_frame.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* More than any of the codecs holds back. */
#define MAX_PICTURES 40

struct hb_hardware_decoder {
    hb_hardware_t *hardware;
    hb_deputy_t *deputy;
    hb_errand_t attaching, feeding, closing;
    bool is_lost; /* The deputy did not come back, so all that follows is its own. */

    hb_decoding_t decoding;
    bool is_attached;
    enum AVPixelFormat software_format; /* AV_PIX_FMT_NONE until it has seen the stream. */
    bool is_at_keyframe, is_refused;
    AVPacket *packet;
    hb_buffer_t *pictures[MAX_PICTURES];
    int count, received;
};

/* libavcodec asks again without the hardware's format if the device turns the stream down. */
static enum AVPixelFormat choose_format(AVCodecContext *context, const enum AVPixelFormat *formats)
{
    hb_hardware_decoder_t *self = context->opaque;
    const enum AVPixelFormat wanted = self->hardware->class->pixel_format;
    while (*formats != wanted && *formats != AV_PIX_FMT_NONE)
        formats++;

    /* A change starts the device afresh, so it would lose the pictures that VP9 may still predict from. And frames that
     * are waiting to come out would be taken for the new format. */
    const bool is_change = self->software_format != AV_PIX_FMT_NONE;
    if (is_change && *formats == wanted && (!self->is_at_keyframe || self->software_format != context->sw_pix_fmt)) {
        self->is_refused = true;
        return AV_PIX_FMT_NONE;
    }
    if (*formats != wanted ||
        !hb_hardware_takes(context->codec_id, context->sw_pix_fmt, context->width, context->height)) {
        if (self->hardware->state == HB_HARDWARE_READY)
            hb_hardware_refuse(self->hardware, context->codec_id, context->sw_pix_fmt, context->width, context->height);
        self->is_refused = true;
        return AV_PIX_FMT_NONE;
    }
    self->software_format = context->sw_pix_fmt;
    return wanted;
}

/* FFmpeg goes on after some of its own calls into the driver fail, but logs each as "TABLE->cuName(...) failed". */
static void hear_ffmpeg(void *opaque, bool is_error, const char *text)
{
    const char *call = strstr(text, "->cu");
    if (!is_error || !call || !strstr(call, ") failed"))
        return;
    call += strlen("->");
    char cause[128];
    snprintf(cause, sizeof cause, "%.*s failed", (int)strcspn(call, "("), call);
    hb_hardware_retire(opaque, cause);
}

static bool run(hb_hardware_decoder_t *self, hb_errand_t *errand, const char *task)
{
    self->is_lost = !hb_deputy_run(self->deputy, errand, task);
    if (self->is_lost)
        hb_hardware_retire(self->hardware, "it does not answer");
    return !self->is_lost;
}

static void attach(void *opaque)
{
    hb_hardware_decoder_t *self = opaque;
    hb_log_listen_to_ffmpeg(hear_ffmpeg, self->hardware);
    self->is_attached = self->hardware->class->attach(self->hardware, self->decoding.context);
}

/* Opening the context, which follows, does not enter the driver yet. */
static bool set_up(void *opaque, AVCodecContext *context)
{
    hb_hardware_decoder_t *self = opaque;
    hb_av_carry_packet_numbers(context);
    context->opaque = self;
    context->get_format = choose_format;
    context->apply_cropping = 0; /* It cannot crop a hardware frame at the top or the left. */
    /* Otherwise HEVC's decoder hides the device's errors. H.264's would object to the start of an open GOP. */
    if (context->codec_id == AV_CODEC_ID_HEVC)
        context->err_recognition |= AV_EF_EXPLODE;
    return run(self, &self->attaching, "opening a decoder") && self->is_attached;
}

static bool has_stumbled(const hb_hardware_decoder_t *self)
{
    return self->is_refused || self->decoding.glitches > 0;
}

static hb_status_t take_frame(void *opaque, AVFrame *frame, hb_error_t *error)
{
    (void)error;
    hb_hardware_decoder_t *self = opaque;
    self->is_refused |= self->count == MAX_PICTURES;
    if (!has_stumbled(self) && self->hardware->state == HB_HARDWARE_READY &&
        (self->pictures[self->count] = hb_buffer_from_hardware(self->hardware, frame, self->software_format)))
        self->count++;
    av_frame_free(&frame);
    return HB_OK;
}

static void feed(void *opaque)
{
    hb_hardware_decoder_t *self = opaque;
    hb_error_t error;
    if (hb_decoding_feed(&self->decoding, self->packet, take_frame, self, &error) != HB_OK)
        hb_hardware_retire(self->hardware, error.message);
    av_packet_free(&self->packet);

    /* Damage is no fault of the device's. */
    const int code = self->decoding.first_error;
    if (!self->is_refused && code < 0 && code != AVERROR_INVALIDDATA) {
        char cause[128];
        snprintf(cause, sizeof cause, "decoding failed (%s)", av_err2str(code));
        hb_hardware_retire(self->hardware, cause);
    }
}

static void free_decoder(void *opaque)
{
    hb_hardware_decoder_t *self = opaque;
    for (int i = self->received; i < self->count; i++)
        hb_buffer_close(&self->pictures[i]);
    hb_decoding_close(&self->decoding);
    free(self);
}

hb_hardware_decoder_t *hb_hardware_decoder_open(hb_hardware_t *hardware, const hb_track_t *track, int reorder_depth)
{
    hb_hardware_decoder_t *self = calloc(1, sizeof *self);
    if (!self || !(self->deputy = hb_deputy_start(hardware->watch, hardware->class->name, "decoder"))) {
        free(self);
        hb_hardware_retire(hardware, "out of memory or threads");
        return NULL;
    }
    self->hardware = hardware;
    self->software_format = AV_PIX_FMT_NONE;
    self->attaching = (hb_errand_t){ .run = attach, .opaque = self };
    self->feeding = (hb_errand_t){ .run = feed, .opaque = self };
    self->closing = (hb_errand_t){ .run = free_decoder, .opaque = self };

    const hb_decoding_params_t params = {
        .track = track, .threads = 1, .reorder_depth = reorder_depth, .set_up = set_up, .opaque = self
    };
    hb_error_t error;
    if (hb_decoding_open(&self->decoding, &params, &error) != HB_OK) {
        hb_hardware_retire(hardware, error.message);
        hb_hardware_decoder_close(&self);
    }
    return self;
}

void hb_hardware_decoder_feed(hb_hardware_decoder_t *self, const AVPacket *packet, int64_t number,
                              hb_hardware_report_t *report)
{
    self->count = self->received = 0;
    if (packet) {
        if (!(self->packet = av_packet_clone(packet))) {
            hb_hardware_retire(self->hardware, "out of memory");
            return;
        }
        self->is_at_keyframe = packet->flags & AV_PKT_FLAG_KEY;
        hb_av_number_packet(self->decoding.context, self->packet, number);
    }
    if (run(self, &self->feeding, "decoding a picture"))
        *report = (hb_hardware_report_t){ has_stumbled(self), self->decoding.context->has_b_frames };
}

hb_buffer_t *hb_hardware_decoder_receive(hb_hardware_decoder_t *self)
{
    return !self->is_lost && self->received < self->count ? self->pictures[self->received++] : NULL;
}

void hb_hardware_decoder_close(hb_hardware_decoder_t **decoder)
{
    hb_hardware_decoder_t *self = *decoder;
    *decoder = NULL;
    if (!self)
        return;
    hb_deputy_t *deputy = self->deputy;
    hb_deputy_post(deputy, &self->closing);
    hb_deputy_dismiss(&deputy);
}
