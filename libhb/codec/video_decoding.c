#include "libhb/codec/video_decoding.h"

#include "libhb/base/ffmpeg.h"
#include "libhb/base/log.h"
#include "libhb/codec/frame_memory.h"
#include "libhb/codec/hardware_frame.h"
#include "libhb/codec/history.h"
#include "libhb/codec/replay.h"

#include <stdlib.h>

/* Hardware that takes over has to decode the GOP again from its start. Further in, it waits for the next. */
#define MAX_FRAMES_TO_REDO 32

/* H.264 pictures come out this many late, so that the device decodes the next while one is being collected. */
#define HARDWARE_LEAD 1

/* Each return to software costs part of a GOP. */
#define MAX_SETBACKS 4

struct hb_video_decoding {
    hb_video_decoding_params_t params;
    hb_decoding_t decoding;
    hb_pool_t *pool;         /* Software's. */
    hb_hardware_t *hardware; /* NULL once software has the stream for good. */
    hb_history_t history;
    hb_replay_t replay;
    int64_t next;   /* The number of the packet that the decoder is given next. */
    bool is_new;    /* The decoder has had no packet yet. */
    bool is_ending; /* There will be no more packets. */
    bool on_hardware;
    int64_t last_passed_on; /* The packet of the latest frame that was; -1 before the first. */
    bool is_repeating;      /* The decoder has yet to get that far. */

    /* Of the hardware decoder. */
    enum AVPixelFormat software_format; /* AV_PIX_FMT_NONE until it has seen the stream. */
    bool is_at_keyframe, is_refused;

    /* What decides a move to hardware. */
    bool stream_suits;
    int frames_since_keyframe, setbacks;
    int64_t clean_from; /* No packet from this number on has made the hardware stumble. */

    hb_status_t handler_status;
};

/* libavcodec asks again without the hardware's format if the device turns the stream down. */
static enum AVPixelFormat choose_format(AVCodecContext *context, const enum AVPixelFormat *formats)
{
    hb_video_decoding_t *self = context->opaque;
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
        hb_hardware_refuse(self->hardware, context->codec_id, context->sw_pix_fmt, context->width, context->height);
        self->is_refused = true;
        return AV_PIX_FMT_NONE;
    }
    self->software_format = context->sw_pix_fmt;
    return wanted;
}

static bool set_up(void *opaque, AVCodecContext *context)
{
    hb_video_decoding_t *self = opaque;
    hb_av_carry_packet_numbers(context);
    if (!self->on_hardware)
        return true;
    context->opaque = self;
    context->get_format = choose_format;
    context->apply_cropping = 0; /* It cannot crop a hardware frame at the top or the left. */
    /* Otherwise HEVC's decoder hides the device's errors. H.264's would object to the start of an open GOP. */
    if (context->codec_id == AV_CODEC_ID_HEVC)
        context->err_recognition |= AV_EF_EXPLODE;
    return self->hardware->class->attach(self->hardware, context);
}

/* A function of its own so that a ThreadSanitizer suppression can name it alone. */
static void close_libavcodec(hb_video_decoding_t *self)
{
    hb_decoding_close(&self->decoding);
}

/* Replaces the decoder, and lets go of all that the old one held. */
static hb_status_t open_decoder(hb_video_decoding_t *self, bool on_hardware, hb_error_t *error)
{
    const int reorder_depth = self->decoding.context ? self->decoding.context->has_b_frames : 0;
    close_libavcodec(self);
    hb_pool_close(&self->pool);
    hb_replay_clear(&self->replay);
    self->on_hardware = on_hardware;
    self->software_format = AV_PIX_FMT_NONE;
    self->is_refused = false;
    self->is_new = true;
    self->is_repeating = self->last_passed_on >= 0;
    self->next = self->history.first;
    if (!on_hardware && !(self->pool = hb_pool_create(self->params.allocator)))
        return hb_fail_memory(error);

    const hb_decoding_params_t params = {
        .track = &self->params.video->track,
        .threads = on_hardware ? 1 : self->params.threads,
        .pool = self->pool,
        .reorder_depth = on_hardware ? HB_MAX(reorder_depth, HARDWARE_LEAD) : reorder_depth,
        .set_up = set_up,
        .opaque = self,
    };
    const hb_status_t status = hb_decoding_open(&self->decoding, &params, error);
    if (status == HB_OK || !on_hardware)
        return status;
    hb_hardware_retire(self->hardware, error->message);
    return open_decoder(self, false, error);
}

static bool hardware_should_take_over(const hb_video_decoding_t *self)
{
    return !self->on_hardware && self->hardware && self->hardware->state == HB_HARDWARE_READY && self->stream_suits &&
           self->frames_since_keyframe <= MAX_FRAMES_TO_REDO && self->history.first >= self->clean_from;
}

static bool hardware_must_give_up(const hb_video_decoding_t *self)
{
    return self->on_hardware &&
           (self->is_refused || self->decoding.glitches > 0 || self->hardware->state != HB_HARDWARE_READY);
}

/* Damage is no fault of the device's, but only software conceals it the way that software does. */
static hb_status_t return_to_software(hb_video_decoding_t *self, hb_error_t *error)
{
    const int code = self->decoding.first_error;
    if (!self->is_refused && code < 0 && code != AVERROR_INVALIDDATA) {
        char cause[128];
        snprintf(cause, sizeof cause, "decoding failed (%s)", av_err2str(code));
        hb_hardware_retire(self->hardware, cause);
    }
    hb_log(HB_LOG_DEBUG, "Software decodes from packet %" PRId64, self->history.first);
    self->setbacks++;
    self->clean_from = HB_MAX(self->next - 1, self->history.first + 1);
    return open_decoder(self, false, error);
}

/* What the hardware notices, software meets again. */
static void collect_glitches(hb_video_decoding_t *self)
{
    if (self->on_hardware)
        return;
    *self->params.glitches += self->decoding.glitches;
    self->decoding.glitches = 0;
}

/* Consumes `frame`. */
static hb_buffer_t *buffer_from(hb_video_decoding_t *self, AVFrame *frame)
{
    if (self->on_hardware) {
        AVBufferRef *origin =
            hb_replay_origin(&self->replay, &self->history, self->next, self->decoding.context, frame);
        hb_buffer_t *buffer =
            hb_buffer_from_hardware(self->hardware, frame, self->software_format, self->params.to_host, origin);
        av_frame_free(&frame);
        return buffer;
    }
    const enum AVCodecID codec = self->decoding.context->codec_id;
    self->stream_suits = hb_hardware_takes(codec, frame->format, frame->width, frame->height);
    hb_buffer_t *buffer = hb_buffer_from_frame(frame);
    if (buffer) {
        buffer->picture = hb_picture_from_frame(frame);
        /* The frame keeps it alive too, but by a count that ThreadSanitizer cannot see. */
        hb_buffer_hold_block(buffer, hb_frame_memory_block(self->decoding.context, frame));
    }
    return buffer;
}

static hb_status_t pass_on(hb_video_decoding_t *self, AVFrame *frame, hb_error_t *error)
{
    const int64_t number = hb_av_frame_packet_number(frame);
    self->is_repeating &= number != self->last_passed_on;
    if (hardware_must_give_up(self) || hb_history_is_repeat(&self->history, number)) {
        av_frame_free(&frame);
        return HB_OK;
    }

    const bool is_keyframe = hb_av_frame_is_key(frame) && frame->pict_type == AV_PICTURE_TYPE_I;
    hb_buffer_t *buffer = buffer_from(self, frame);
    if (!buffer)
        return self->on_hardware ? HB_OK : hb_fail_memory(error);
    hb_history_pass_on(&self->history, number);
    self->last_passed_on = number;
    self->is_repeating = false;
    self->frames_since_keyframe = is_keyframe ? 0 : HB_MIN(self->frames_since_keyframe, MAX_FRAMES_TO_REDO) + 1;
    if (is_keyframe && !hb_history_start_at(&self->history, number)) {
        hb_buffer_close(&buffer);
        return hb_fail_memory(error);
    }

    collect_glitches(self);
    return self->params.handler(self->params.opaque, buffer, error);
}

static hb_status_t handle_frame(void *opaque, AVFrame *frame, hb_error_t *error)
{
    hb_video_decoding_t *self = opaque;
    return self->handler_status = pass_on(self, frame, error);
}

static hb_status_t decode(hb_video_decoding_t *self, const AVPacket *packet, hb_error_t *error)
{
    const hb_status_t status = hb_decoding_feed(&self->decoding, packet, handle_frame, self, error);
    collect_glitches(self);
    if (self->on_hardware && status != self->handler_status) {
        hb_hardware_retire(self->hardware, error->message);
        return HB_OK;
    }
    return status;
}

static hb_status_t decode_next(hb_video_decoding_t *self, hb_error_t *error)
{
    /* A reference of its own, since a keyframe coming out shortens the history. */
    AVPacket *packet = self->is_new ? hb_history_rewind(&self->history)
                                    : av_packet_clone(self->history.entries[self->next - self->history.first].packet);
    if (!packet)
        return hb_fail_memory(error);
    self->is_new = false;
    self->is_at_keyframe = packet->flags & AV_PKT_FLAG_KEY;
    hb_av_number_packet(self->decoding.context, packet, self->next++);
    const hb_status_t status = decode(self, packet, error);
    av_packet_free(&packet);
    return status;
}

/* Gives the decoder, or those that take over from it, what it has not had of the history. */
static hb_status_t catch_up(hb_video_decoding_t *self, hb_error_t *error)
{
    for (bool is_drained = false;;) {
        if (hardware_must_give_up(self)) {
            HB_TRY(return_to_software(self, error));
            is_drained = false;
        } else if (self->next < self->history.first + self->history.count) {
            HB_TRY(decode_next(self, error));
        } else if (self->is_ending && !is_drained) {
            HB_TRY(decode(self, NULL, error));
            is_drained = true;
        } else {
            return HB_OK;
        }
    }
}

hb_status_t hb_video_decoding_feed(hb_video_decoding_t *self, const AVPacket *packet, hb_error_t *error)
{
    if (!self->hardware)
        return decode(self, packet, error);

    self->is_ending = !packet;
    if (packet && !hb_history_add(&self->history, packet))
        return hb_fail_memory(error);
    const bool is_too_long = self->history.bytes > self->params.history_limit;
    if (is_too_long) {
        hb_log(HB_LOG_DEBUG, "Keyframes are too far apart for %s", self->hardware->class->name);
        self->is_refused = true;
    } else if (packet && hardware_should_take_over(self)) {
        hb_log(HB_LOG_DEBUG, "%s decodes from packet %" PRId64, self->hardware->class->name, self->history.first);
        HB_TRY(open_decoder(self, true, error));
    }
    HB_TRY(catch_up(self, error));

    if (is_too_long || self->setbacks >= MAX_SETBACKS || self->hardware->state == HB_HARDWARE_GONE)
        self->clean_from = INT64_MAX;
    if (self->clean_from == INT64_MAX && !self->on_hardware && !self->is_repeating) {
        hb_history_clear(&self->history);
        self->hardware = NULL;
    }
    return HB_OK;
}

hb_status_t hb_video_decoding_open(const hb_video_decoding_params_t *params, hb_video_decoding_t **decoding,
                                   hb_error_t *error)
{
    hb_video_decoding_t *self = calloc(1, sizeof *self);
    if (!self)
        return hb_fail_memory(error);
    self->params = *params;
    self->hardware = params->hardware;
    self->history.earlier.codec = params->video->track.codec;
    self->replay = (hb_replay_t){ .track = &params->video->track, .threads = params->threads };
    self->stream_suits = true;
    self->last_passed_on = -1;
    const hb_status_t status = open_decoder(self, hardware_should_take_over(self), error);
    if (status != HB_OK)
        hb_video_decoding_close(&self);
    *decoding = self;
    return status;
}

void hb_video_decoding_close(hb_video_decoding_t **decoding)
{
    hb_video_decoding_t *self = *decoding;
    *decoding = NULL;
    if (!self)
        return;
    if (self->on_hardware)
        hb_hardware_dispose(self->hardware, &self->decoding.context);
    close_libavcodec(self);
    hb_pool_close(&self->pool);
    hb_replay_clear(&self->replay);
    hb_history_clear(&self->history);
    free(self);
}
