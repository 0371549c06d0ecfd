#include "libhb/engine/video/frame_list.h"

#include "libhb/base/error.h"
#include "libhb/base/hash.h"
#include "libhb/job/job.h"

#include <stdlib.h>
#include <string.h>

struct hb_frame_list {
    const hb_title_t *title;
    hb_demuxer_t *demuxer;
    hb_landmarks_t *landmarks;
    hb_listed_frame_t waiting[HB_REORDER_WINDOW]; /* Latest first. */
    int waiting_count;
    bool ended;
    int64_t packets, last_pts;
    bool goes_by_dts;
    int64_t delayed; /* Frames that the decoder will still hold at the end, when it goes by those. */
    uint64_t hash, last_packet_hash;
};

hb_status_t hb_frame_list_open(const hb_title_t *title, int64_t start_us, AVIOInterruptCB interrupt,
                               hb_frame_list_t **list, hb_error_t *error)
{
    hb_frame_list_t *self = calloc(1, sizeof *self);
    if (!self)
        return hb_fail_memory(error);
    self->title = title;
    self->last_pts = AV_NOPTS_VALUE;
    self->landmarks = hb_landmarks_create();

    const hb_demuxer_params_t params = {
        .path = title->path,
        .stream_index = title->video.track.stream_index,
        .interrupt = interrupt,
        .landmarks = self->landmarks,
        .notes_landmarks = true,
    };
    hb_status_t status = self->landmarks ? hb_demuxer_open(&params, &self->demuxer, error) : hb_fail_memory(error);
    if (status == HB_OK && start_us > 0)
        status = hb_demuxer_seek(self->demuxer, title->origin_us + start_us, error);
    if (status != HB_OK)
        hb_frame_list_close(&self);
    *list = self;
    return status;
}

static void insert(hb_frame_list_t *self, hb_listed_frame_t frame)
{
    const hb_title_video_t *video = &self->title->video;
    frame.time_us =
        av_sat_sub64(av_rescale_q(frame.pts, video->track.time_base, AV_TIME_BASE_Q), self->title->origin_us);

    int place = self->waiting_count++;
    for (; place > 0 && self->waiting[place - 1].pts <= frame.pts; place--)
        self->waiting[place] = self->waiting[place - 1];
    self->waiting[place] = frame;
}

static void add_packet(hb_frame_list_t *self, const AVPacket *packet)
{
    const hb_title_video_t *video = &self->title->video;
    const uint64_t packet_hash = hb_hash(0, packet->data, packet->size);
    hb_listed_frame_t frame = {
        .pts = packet->pts,
        .size = packet->size,
        .is_keyframe = packet->flags & AV_PKT_FLAG_KEY,
        .is_repeat = packet_hash == self->last_packet_hash,
        .is_timed = packet->pts != AV_NOPTS_VALUE,
    };
    self->hash = hb_hash_number(hb_hash_number(self->hash, (int64_t)packet_hash), packet->pts);
    self->last_packet_hash = packet_hash;
    if (packet->flags & AV_PKT_FLAG_DISCARD)
        return;

    /* AVI only says when frames are decoded. Each is shown at the time of the packet that brings it out. */
    self->goes_by_dts |= self->packets == 0 && !frame.is_timed && strcmp(self->title->container, "avi") == 0;
    if (self->goes_by_dts && packet->dts != AV_NOPTS_VALUE) {
        frame.pts = packet->dts;
        self->delayed += frame.pts < video->first_pts;
        frame.is_timed = false;
    } else if (!frame.is_timed) {
        frame.pts = video->first_pts + av_rescale_q(self->packets, av_inv_q(video->frame_rate), video->track.time_base);
    }
    self->packets++;
    /* Frames before the first that can be decoded are never shown. */
    if (frame.pts < video->first_pts)
        return;
    insert(self, frame);
}

static int64_t period_of(const hb_title_video_t *video)
{
    return av_rescale_q(1, av_inv_q(video->frame_rate), video->track.time_base);
}

static void add_delayed_frame(hb_frame_list_t *self)
{
    const hb_title_video_t *video = &self->title->video;
    const int64_t pts =
        self->waiting_count > 0 ? av_sat_add64(self->waiting[0].pts, period_of(video)) : video->first_pts;
    insert(self, (hb_listed_frame_t){ .pts = pts });
    self->delayed--;
}

static bool is_second_field(const hb_frame_list_t *self, const hb_listed_frame_t *frame)
{
    const hb_title_video_t *video = &self->title->video;
    return video->interlace != HB_PROGRESSIVE && self->last_pts != AV_NOPTS_VALUE &&
           frame->pts - self->last_pts < period_of(video) * 3 / 4;
}

hb_status_t hb_frame_list_next(hb_frame_list_t *self, hb_listed_frame_t *frame, hb_error_t *error)
{
    do {
        while (!self->ended && self->waiting_count < HB_REORDER_WINDOW) {
            AVPacket *packet;
            HB_TRY(hb_demuxer_read(self->demuxer, &packet, error));
            self->ended = !packet;
            if (packet)
                add_packet(self, packet);
            av_packet_free(&packet);
        }
        while (self->delayed > 0 && self->waiting_count < HB_REORDER_WINDOW)
            add_delayed_frame(self);
        if (self->waiting_count == 0) {
            *frame = (hb_listed_frame_t){ .time_us = HB_TIME_END };
            return HB_OK;
        }
        *frame = self->waiting[--self->waiting_count];
    } while (is_second_field(self, frame));
    self->last_pts = frame->pts;
    return HB_OK;
}

hb_landmarks_t *hb_frame_list_landmarks(const hb_frame_list_t *self)
{
    return self->landmarks;
}

uint64_t hb_frame_list_hash(const hb_frame_list_t *self)
{
    return self->hash;
}

void hb_frame_list_close(hb_frame_list_t **list)
{
    if (*list) {
        hb_demuxer_close(&(*list)->demuxer);
        hb_landmarks_close(&(*list)->landmarks);
    }
    free(*list);
    *list = NULL;
}
