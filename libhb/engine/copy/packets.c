#include "libhb/engine/copy/packets.h"

#include "libhb/base/error.h"
#include "libhb/base/parser.h"
#include "libhb/engine/copy/unpacker.h"
#include "libhb/engine/video/frame_list.h"

#include <libavcodec/avcodec.h>
#include <libavutil/avstring.h>

#include <stdlib.h>
#include <string.h>

/* A packet may wait for a window of others, the last of which waits for as many again. */
#define QUEUE_LENGTH (3 * HB_REORDER_WINDOW)

/* Times here are in the source's time base. */
typedef struct entry {
    AVPacket *packet;
    int64_t order; /* Rises in the order of showing. */
    int64_t slot;  /* When it is decoded. The Nth picture to be shown is so a fixed delay after the Nth slot. */
    bool is_placed;
} entry_t;

struct hb_video_packets {
    const hb_title_video_t *video;
    const hb_timeline_t *timeline;
    hb_demuxer_t *demuxer;
    bool unpacks;
    AVPacket *packed;              /* What is left of the last packet with two pictures. */
    bool has_ended, guesses_times; /* libavformat does, for a container that has none. */

    hb_parser_t parser;          /* Not open if every packet has its time, or pictures are never reordered. */
    int64_t group, latest_count; /* Of pictures that are counted from one start, and the highest count in it. */

    entry_t queue[QUEUE_LENGTH];
    int count, placed_count;
    int64_t packets_read, next_slot;
    bool has_delay;
    int64_t delay;
    int64_t hidden; /* Untimed pictures of pre-roll that are still to be placed. */
};

static int64_t time_for(const hb_video_packets_t *self, int64_t frames)
{
    return av_rescale_q(frames, av_inv_q(self->video->frame_rate), self->video->track.time_base);
}

static bool is_untimed_pre_roll(const AVPacket *packet)
{
    return packet->pts == AV_NOPTS_VALUE && (packet->flags & AV_PKT_FLAG_DISCARD);
}

static bool counts_pictures(enum AVCodecID codec)
{
    return codec == AV_CODEC_ID_H264 || codec == AV_CODEC_ID_HEVC;
}

static int64_t find_order(hb_video_packets_t *self, const AVPacket *packet)
{
    const int64_t group_size = INT64_C(1) << 33;
    const AVCodecParserContext *found = hb_parser_read(&self->parser, packet);
    if (!found)
        return self->packets_read;

    /* In the older codecs, a picture is shown after the B-frames that follow it. */
    if (!counts_pictures(self->parser.settings->codec_id)) {
        if (found->pict_type == AV_PICTURE_TYPE_B)
            return self->group * group_size + ++self->latest_count;
        self->latest_count = 0;
        return ++self->group * group_size + INT32_MAX;
    }
    const int64_t count = found->output_picture_number;
    const bool starts_again = (packet->flags & AV_PKT_FLAG_KEY) && count <= self->latest_count;
    self->group += starts_again;
    self->latest_count = starts_again ? count : HB_MAX(self->latest_count, count);
    return self->group * group_size + count;
}

/* Consumes `packet`. */
static hb_status_t enqueue(hb_video_packets_t *self, AVPacket *packet, hb_error_t *error)
{
    if (self->unpacks && !hb_unpack(packet, &self->packed)) {
        av_packet_free(&packet);
        return hb_fail_memory(error);
    }
    if (self->guesses_times)
        packet->pts = AV_NOPTS_VALUE;
    const int64_t slot = packet->dts != AV_NOPTS_VALUE ? packet->dts : self->next_slot;
    self->next_slot = av_sat_add64(slot, packet->duration > 0 ? packet->duration : time_for(self, 1));
    self->queue[self->count++] = (entry_t){ .packet = packet, .order = find_order(self, packet), .slot = slot };
    self->packets_read++;
    return HB_OK;
}

/* A decoder gives the first picture the slot of a later packet. A gap before that is no part of the delay. */
static int64_t first_delay(const hb_video_packets_t *self, int64_t slot)
{
    for (int i = 0; self->guesses_times && i < self->count; i++) {
        if (self->queue[i].slot == self->video->first_pts)
            return time_for(self, i);
    }
    return av_sat_sub64(self->video->first_pts, slot);
}

/* Gives the next picture to be shown its time, unless it has one. */
static void place_next(hb_video_packets_t *self)
{
    entry_t *next = self->queue;
    for (entry_t *entry = self->queue; entry < self->queue + self->count; entry++) {
        if (!entry->is_placed && (next->is_placed || entry->order < next->order))
            next = entry;
    }
    const int64_t slot = self->queue[self->placed_count++].slot, first_pts = self->video->first_pts;
    AVPacket *packet = next->packet;
    next->is_placed = true;
    if (is_untimed_pre_roll(packet) && self->hidden > 0) {
        packet->pts = av_sat_sub64(first_pts, time_for(self, self->hidden--));
        return;
    }
    if (packet->pts != AV_NOPTS_VALUE) {
        self->delay = av_sat_sub64(packet->pts, slot);
    } else if (self->has_delay) {
        packet->pts = av_sat_add64(slot, self->delay);
    } else {
        packet->pts = first_pts;
        self->delay = first_delay(self, slot);
    }
    self->has_delay = true;
}

hb_status_t hb_video_packets_read(hb_video_packets_t *self, AVPacket **packet, hb_error_t *error)
{
    const int window = self->parser.context ? HB_REORDER_WINDOW : 1;
    *packet = NULL;
    while (self->count == 0 || !self->queue[0].is_placed) {
        if (!self->has_ended && self->count - self->placed_count < window && self->count < QUEUE_LENGTH) {
            AVPacket *next;
            HB_TRY(hb_demuxer_read(self->demuxer, &next, error));
            self->has_ended = !next;
            if (next)
                HB_TRY(enqueue(self, next, error));
        } else if (self->count > 0) {
            place_next(self);
        } else {
            return HB_OK;
        }
    }

    AVPacket *first = self->queue[0].packet;
    self->placed_count--;
    memmove(self->queue, self->queue + 1, --self->count * sizeof *self->queue);
    first->pts = hb_timeline_frame_time(self->timeline, first->pts);
    first->dts = AV_NOPTS_VALUE;
    first->duration = hb_timeline_frame_duration(self->timeline, first->duration);
    first->time_base = self->timeline->time_base;
    *packet = first;
    return HB_OK;
}

static hb_status_t start_parser(hb_video_packets_t *self, hb_error_t *error)
{
    const AVCodecParameters *codec = self->video->track.codec;
    const AVCodecDescriptor *about = avcodec_descriptor_get(codec->codec_id);
    if (about && (about->props & AV_CODEC_PROP_REORDER))
        return hb_parser_open(&self->parser, codec, error);
    return HB_OK;
}

/* After the first packet, which is one of them. */
static hb_status_t count_hidden(hb_video_packets_t *self, hb_error_t *error)
{
    self->hidden = 1;
    for (int shown = 0; shown < HB_REORDER_WINDOW;) {
        AVPacket *packet;
        HB_TRY(hb_demuxer_read(self->demuxer, &packet, error));
        if (!packet)
            break;
        self->hidden += is_untimed_pre_roll(packet);
        shown += !is_untimed_pre_roll(packet);
        av_packet_free(&packet);
    }
    return HB_OK;
}

hb_status_t hb_video_packets_open(const hb_title_t *title, const hb_timeline_t *timeline, int64_t start_us,
                                  AVIOInterruptCB interrupt, hb_video_packets_t **packets, hb_error_t *error)
{
    hb_video_packets_t *self = *packets = calloc(1, sizeof *self);
    if (!self)
        return hb_fail_memory(error);
    self->video = &title->video;
    self->timeline = timeline;
    self->guesses_times = av_match_name("avi", title->container);
    self->unpacks = hb_may_be_packed(title);

    const hb_demuxer_params_t params = {
        .path = title->path,
        .stream_index = title->video.track.stream_index,
        .interrupt = interrupt,
    };
    AVPacket *first;
    HB_TRY(hb_demuxer_open(&params, &self->demuxer, error));
    HB_TRY(hb_demuxer_read(self->demuxer, &first, error));
    if (!first)
        return HB_OK;

    /* Times that are worked out depend on all that came before, so only a file that has them all is sought in. */
    const bool has_all_times = first->pts != AV_NOPTS_VALUE &&
                               (av_match_name("mov", title->container) || av_match_name("matroska", title->container));
    if (has_all_times && start_us > 0) {
        av_packet_free(&first);
        return hb_demuxer_seek(self->demuxer, title->origin_us + start_us, error);
    }
    if (is_untimed_pre_roll(first)) {
        av_packet_free(&first);
        HB_TRY(count_hidden(self, error));
        hb_demuxer_close(&self->demuxer);
        HB_TRY(hb_demuxer_open(&params, &self->demuxer, error));
    }
    const hb_status_t status = has_all_times ? HB_OK : start_parser(self, error);
    if (first && status == HB_OK)
        return enqueue(self, first, error);
    av_packet_free(&first);
    return status;
}

void hb_video_packets_close(hb_video_packets_t **packets)
{
    hb_video_packets_t *self = *packets;
    if (!self)
        return;
    for (int i = 0; i < self->count; i++)
        av_packet_free(&self->queue[i].packet);
    hb_parser_close(&self->parser);
    av_packet_free(&self->packed);
    hb_demuxer_close(&self->demuxer);
    free(self);
    *packets = NULL;
}
