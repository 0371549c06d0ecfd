#include "libhb/codec/video_decoding.h"

#include "libhb/base/ffmpeg.h"
#include "libhb/base/log.h"
#include "libhb/codec/frame_memory.h"
#include "libhb/codec/hardware_decoder.h"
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
    hb_decoding_t decoding;  /* Software's, */
    hb_pool_t *pool;         /* and its memory. */
    hb_hardware_t *hardware; /* NULL once software has the stream for good. */
    hb_history_t history;
    hb_replay_t replay;
    int64_t next;           /* The number of the packet that the decoder is given next. */
    bool is_new;            /* The decoder has had no packet yet. */
    bool is_ending;         /* There will be no more packets. */
    int64_t last_passed_on; /* The packet of the latest frame that was; -1 before the first. */
    bool is_repeating;      /* The decoder has yet to get that far. */

    hb_hardware_decoder_t *on_hardware; /* NULL while software decodes. */
    hb_hardware_report_t report;

    /* What decides a move to hardware. */
    bool stream_suits;
    int frames_since_keyframe, setbacks;
    int64_t clean_from; /* No packet from this number on has made the hardware stumble. */
};

static bool set_up(void *opaque, AVCodecContext *context)
{
    (void)opaque;
    hb_av_carry_packet_numbers(context);
    return true;
}

/* A function of its own so that a ThreadSanitizer suppression can name it alone. */
static void close_libavcodec(hb_video_decoding_t *self)
{
    hb_decoding_close(&self->decoding);
}

/* Replaces the decoder, and lets go of all that the old one held. */
static hb_status_t open_decoder(hb_video_decoding_t *self, bool on_hardware, hb_error_t *error)
{
    const int reorder_depth =
        self->decoding.context ? self->decoding.context->has_b_frames : self->report.reorder_depth;
    close_libavcodec(self);
    hb_hardware_decoder_close(&self->on_hardware);
    hb_pool_close(&self->pool);
    hb_replay_clear(&self->replay);
    self->report = (hb_hardware_report_t){ .reorder_depth = on_hardware ? HB_MAX(reorder_depth, HARDWARE_LEAD) : 0 };
    self->is_new = true;
    self->is_repeating = self->last_passed_on >= 0;
    self->next = self->history.first;

    const hb_track_t *track = &self->params.video->track;
    if (on_hardware &&
        (self->on_hardware = hb_hardware_decoder_open(self->hardware, track, self->report.reorder_depth)))
        return HB_OK;
    if (!(self->pool = hb_pool_create(self->params.allocator)))
        return hb_fail_memory(error);
    const hb_decoding_params_t params = {
        .track = track,
        .threads = self->params.threads,
        .pool = self->pool,
        .reorder_depth = reorder_depth,
        .set_up = set_up,
    };
    return hb_decoding_open(&self->decoding, &params, error);
}

static bool hardware_should_take_over(const hb_video_decoding_t *self)
{
    return !self->on_hardware && self->hardware && self->hardware->state == HB_HARDWARE_READY && self->stream_suits &&
           self->frames_since_keyframe <= MAX_FRAMES_TO_REDO && self->history.first >= self->clean_from;
}

static bool hardware_must_give_up(const hb_video_decoding_t *self)
{
    return self->on_hardware && (self->report.has_stumbled || self->hardware->state != HB_HARDWARE_READY);
}

/* Damage is no fault of the device's, but only software conceals it the way that software does. */
static hb_status_t return_to_software(hb_video_decoding_t *self, hb_error_t *error)
{
    hb_log(HB_LOG_DEBUG, "Software decodes from packet %" PRId64, self->history.first);
    self->setbacks++;
    self->clean_from = HB_MAX(self->next - 1, self->history.first + 1);
    return open_decoder(self, false, error);
}

/* What the hardware notices, software meets again. */
static void collect_glitches(hb_video_decoding_t *self)
{
    *self->params.glitches += self->decoding.glitches;
    self->decoding.glitches = 0;
}

/* Consumes `frame`. */
static hb_buffer_t *buffer_from(hb_video_decoding_t *self, AVFrame *frame)
{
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

static bool is_wanted(hb_video_decoding_t *self, const AVFrame *frame)
{
    const int64_t number = hb_av_frame_packet_number(frame);
    self->is_repeating &= number != self->last_passed_on;
    return !hb_history_is_repeat(&self->history, number);
}

/* Consumes `buffer`. */
static hb_status_t pass_on(hb_video_decoding_t *self, hb_buffer_t *buffer, hb_error_t *error)
{
    const int64_t number = hb_av_frame_packet_number(buffer->frame);
    const bool is_keyframe = hb_av_frame_is_key(buffer->frame) && buffer->frame->pict_type == AV_PICTURE_TYPE_I;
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
    if (!is_wanted(self, frame)) {
        av_frame_free(&frame);
        return HB_OK;
    }
    hb_buffer_t *buffer = buffer_from(self, frame);
    return buffer ? pass_on(self, buffer, error) : hb_fail_memory(error);
}

/* Consumes `surface`. */
static hb_status_t handle_surface(hb_video_decoding_t *self, hb_buffer_t *surface, hb_error_t *error)
{
    if (!is_wanted(self, surface->frame)) {
        hb_buffer_close(&surface);
        return HB_OK;
    }
    AVBufferRef *origin =
        hb_replay_origin(&self->replay, &self->history, self->next, self->report.reorder_depth, surface->frame);
    hb_buffer_t *buffer = hb_hardware_buffer_finish(self->hardware, surface, self->params.to_host, origin);
    return buffer ? pass_on(self, buffer, error) : HB_OK;
}

static hb_status_t decode_in_software(hb_video_decoding_t *self, const AVPacket *packet, hb_error_t *error)
{
    const hb_status_t status = hb_decoding_feed(&self->decoding, packet, handle_frame, self, error);
    collect_glitches(self);
    return status;
}

/* `packet`, whose number is the one before `next`, is NULL at the end. */
static hb_status_t decode(hb_video_decoding_t *self, AVPacket *packet, hb_error_t *error)
{
    if (!self->on_hardware) {
        if (packet)
            hb_av_number_packet(self->decoding.context, packet, self->next - 1);
        return decode_in_software(self, packet, error);
    }
    hb_hardware_decoder_feed(self->on_hardware, packet, self->next - 1, &self->report);
    for (hb_buffer_t *surface; (surface = hb_hardware_decoder_receive(self->on_hardware));)
        HB_TRY(handle_surface(self, surface, error));
    return HB_OK;
}

static hb_status_t decode_next(hb_video_decoding_t *self, hb_error_t *error)
{
    /* A reference of its own, since a keyframe coming out shortens the history. */
    AVPacket *packet = self->is_new ? hb_history_rewind(&self->history)
                                    : av_packet_clone(self->history.entries[self->next - self->history.first].packet);
    if (!packet)
        return hb_fail_memory(error);
    self->is_new = false;
    self->next++;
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
        return decode_in_software(self, packet, error);

    self->is_ending = !packet;
    if (packet && !hb_history_add(&self->history, packet))
        return hb_fail_memory(error);
    const bool is_too_long = self->history.bytes > self->params.history_limit;
    if (is_too_long) {
        hb_log(HB_LOG_DEBUG, "Keyframes are too far apart for %s", self->hardware->class->name);
        self->report.has_stumbled = true;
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
    hb_hardware_decoder_close(&self->on_hardware);
    close_libavcodec(self);
    hb_pool_close(&self->pool);
    hb_replay_clear(&self->replay);
    hb_history_clear(&self->history);
    free(self);
}
