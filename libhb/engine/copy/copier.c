#include "libhb/engine/copy/copier.h"

#include "libhb/base/ffmpeg.h"
#include "libhb/codec/encoder/library.h"
#include "libhb/engine/copy/packets.h"
#include "libhb/engine/copy/plan.h"
#include "libhb/engine/copy/unpacker.h"
#include "libhb/engine/video/frame_list.h"
#include "libhb/engine/video/pipeline.h"

#include <libavcodec/avcodec.h>
#include <libavutil/intreadwrite.h>

#include <string.h>

#define MAX_DEPTH 16

/* An HEVC header of this size lists no parameter sets. */
#define BARE_HEVC_HEADER 23

#define START_CODE       "\0\0\1"
#define START_CODE_BYTES 3

/* Types of HEVC units. All below these are parts of pictures. */
enum {
    HEVC_VPS = 32,
    HEVC_PPS = 34
};

/* Decoding times are made anew, as sources lack them, round them, or have them for frames that the cut leaves out: the
 * Nth packet is decoded when picture N - depth is shown. Times are on the plan's timeline. */
typedef struct copier {
    hb_work_t work;
    hb_context_t *context;
    const hb_copy_plan_t *plan;
    hb_video_packets_t *packets;
    bool has_started, has_ended;
    int64_t first_hidden; /* Of the pictures that an edit list hides, but for pre-roll. */

    AVPacket *waiting[HB_REORDER_WINDOW];
    int waiting_count;
    int64_t slots[HB_REORDER_WINDOW + MAX_DEPTH]; /* Decoding times that no packet has yet, in order. */
    int slot_count;
    int64_t last_dts;
} copier_t;

static void add_slot(copier_t *self, int64_t time)
{
    int place = self->slot_count++;
    for (; place > 0 && self->slots[place - 1] > time; place--)
        self->slots[place] = self->slots[place - 1];
    self->slots[place] = time;
}

static int64_t take_decoding_time(copier_t *self)
{
    int64_t dts = self->slots[0];
    memmove(self->slots, self->slots + 1, --self->slot_count * sizeof *self->slots);
    /* The stream may come to reorder more deeply than it did at its start. */
    for (int i = 0; i < self->waiting_count; i++)
        dts = HB_MIN(dts, self->waiting[i]->pts - i);
    return self->last_dts = HB_MAX(dts, self->last_dts + 1);
}

/* Hidden pictures at the end matter only as long as one that is shown may refer to them. */
static bool is_rest_useless(const copier_t *self)
{
    for (int i = 0; i < self->waiting_count; i++) {
        if (self->waiting[i]->pts < self->first_hidden)
            return false;
    }
    return true;
}

static hb_status_t emit_first(copier_t *self, hb_error_t *error)
{
    AVPacket *packet = self->waiting[0];
    const bool is_half_read =
        self->waiting_count == 1 && self->context->title->cut_short && (packet->flags & AV_PKT_FLAG_CORRUPT);
    const bool is_dropped = is_half_read || is_rest_useless(self);
    const int64_t dts = take_decoding_time(self);
    memmove((void *)self->waiting, (void *)(self->waiting + 1), --self->waiting_count * sizeof(AVPacket *));
    if (is_dropped) {
        av_packet_free(&packet);
        return HB_OK;
    }

    hb_tally_t *tally = &self->context->tally;
    tally->glitches += (packet->flags & AV_PKT_FLAG_CORRUPT) != 0;
    packet->flags &= ~(AV_PKT_FLAG_DISCARD | AV_PKT_FLAG_CORRUPT);
    packet->pts = HB_MAX(packet->pts, dts) - self->plan->zero;
    packet->dts = dts - self->plan->zero;
    if (packet->pts >= 0)
        hb_count_picture(tally, packet->pts, packet->duration, packet->time_base);
    return hb_work_emit(&self->work, hb_buffer_from_packet(packet), error);
}

static hb_status_t refuse(const copier_t *self, const AVPacket *packet, const char *reason, hb_error_t *error)
{
    return hb_fail(error, HB_ERR_INVALID, "the video of %s cannot be copied past %.3f s, where %s; choose an encoder",
                   self->context->title->path, (double)packet->pts * av_q2d(packet->time_base), reason);
}

static bool has_start_codes(const AVCodecParameters *codec)
{
    return codec->extradata_size > BARE_HEVC_HEADER &&
           (AV_RB24(codec->extradata) == 1 || AV_RB32(codec->extradata) == 1);
}

/* For HEVC with start codes: whether the packet has a parameter set that the header lacks. */
static bool has_new_parameters(const AVCodecParameters *codec, const AVPacket *packet)
{
    const uint8_t *end = packet->data + packet->size;
    const uint8_t *next = memmem(packet->data, packet->size, START_CODE, START_CODE_BYTES);
    while (next && next + START_CODE_BYTES < end) {
        const uint8_t *unit = next + START_CODE_BYTES;
        const int type = *unit >> 1 & 63;
        if (type < HEVC_VPS)
            break;
        next = memmem(unit, end - unit, START_CODE, START_CODE_BYTES);
        size_t size = (next ? next : end) - unit;
        while (unit[size - 1] == 0)
            size--;
        if (type <= HEVC_PPS && !memmem(codec->extradata, codec->extradata_size, unit, size))
            return true;
    }
    return false;
}

/* An output has one codec header and one edit. */
static hb_status_t check_packet(copier_t *self, const AVPacket *packet, hb_error_t *error)
{
    const AVCodecParameters *codec = self->context->title->video.track.codec;
    size_t size;
    const uint8_t *header = av_packet_get_side_data(packet, AV_PKT_DATA_NEW_EXTRADATA, &size);
    if (header && size > 0 && (size != (size_t)codec->extradata_size || memcmp(header, codec->extradata, size) != 0))
        return refuse(self, packet, "its codec's header changes", error);
    if (HB_MP4_STRIPS_HEVC_PARAMETERS && self->context->job->mux == HB_MUX_MP4 && codec->codec_id == AV_CODEC_ID_HEVC &&
        has_start_codes(codec) && has_new_parameters(codec, packet))
        return refuse(self, packet, "its parameter sets change, which MKV can hold but not MP4", error);

    if (!(packet->flags & AV_PKT_FLAG_DISCARD))
        return packet->pts < self->first_hidden ? HB_OK : refuse(self, packet, "an edit list joins two parts", error);
    if (packet->pts >= self->plan->timeline.first_frame)
        self->first_hidden = HB_MIN(self->first_hidden, packet->pts);
    return HB_OK;
}

static hb_status_t take_packet(copier_t *self, hb_error_t *error)
{
    AVPacket *packet;
    HB_TRY(hb_video_packets_read(self->packets, &packet, error));
    self->has_started |= packet && packet->pts == self->plan->opening;
    self->has_ended = !packet || (self->has_started && packet->pts >= self->plan->end);
    /* Later on, so early a time is only damage. */
    const bool is_opening = self->last_dts == INT64_MIN;
    if (self->has_ended || !self->has_started || (is_opening && packet->pts < self->plan->earliest)) {
        av_packet_free(&packet);
        return HB_OK;
    }
    self->waiting[self->waiting_count++] = packet;
    add_slot(self, packet->pts);
    return check_packet(self, packet, error);
}

static int is_interrupted(void *work)
{
    return hb_work_is_stopped(work);
}

static hb_status_t copy_packet(hb_work_t *work, hb_error_t *error)
{
    copier_t *self = (copier_t *)work;
    if (!self->packets) {
        const hb_timeline_t *timeline = &self->plan->timeline;
        const int64_t start_us = self->plan->earliest > timeline->first_frame
                                     ? hb_timeline_title_us(timeline, self->plan->opening + timeline->rounding) + 1
                                     : 0;
        const hb_status_t status = hb_video_packets_open(
            self->context->title, timeline, start_us, (AVIOInterruptCB){ is_interrupted, work }, &self->packets, error);
        return hb_work_is_stopped(work) ? HB_OK : status;
    }
    if (!self->has_ended && self->waiting_count < HB_REORDER_WINDOW)
        return take_packet(self, error);
    if (self->waiting_count > 0)
        return emit_first(self, error);
    hb_work_stop(work);
    return HB_OK;
}

static void close_copier(hb_work_t *work)
{
    copier_t *self = (copier_t *)work;
    for (int i = 0; i < self->waiting_count; i++)
        av_packet_free(&self->waiting[i]);
    hb_video_packets_close(&self->packets);
}

/* 0 leaves the choice to the muxer. A tag belongs to the source's container, unless it tells the codec's variant. */
static uint32_t choose_tag(const AVCodecParameters *codec, hb_mux_t mux)
{
    const uint32_t tag = codec->codec_tag;
    if (mux != HB_MUX_MP4) {
        const struct AVCodecTag *const riff[] = { avformat_get_riff_video_tags(), NULL };
        const bool is_native =
            avformat_query_codec(av_guess_format("matroska", NULL, NULL), codec->codec_id, FF_COMPLIANCE_NORMAL) == 1;
        return codec->codec_id == AV_CODEC_ID_PRORES || (!is_native && av_codec_get_id(riff, tag) == codec->codec_id)
                   ? tag
                   : 0;
    }
    if (codec->codec_id == AV_CODEC_ID_HEVC && codec->extradata_size <= BARE_HEVC_HEADER)
        return MKTAG('h', 'e', 'v', '1');
    const bool is_known = av_codec_get_id(av_guess_format("mp4", NULL, NULL)->codec_tag, tag) == codec->codec_id;
    return is_known && (tag == MKTAG('d', 'v', 'h', '1') || tag == MKTAG('a', 'v', 'c', '3')) ? tag : 0;
}

hb_status_t hb_add_video_copier(hb_runner_t *runner, hb_context_t *context, hb_outputs_t *outputs, hb_error_t *error)
{
    static const hb_work_class_t class = { .name = "video copier", .produce = copy_packet, .close = close_copier };

    const hb_title_video_t *source = &context->title->video;
    copier_t *self = hb_work_create(&class, sizeof *self);
    if (!self)
        return hb_fail_memory(error);
    self->context = context;
    self->plan = context->copy;
    self->first_hidden = INT64_MAX;
    self->last_dts = INT64_MIN;
    for (int i = HB_MIN(source->track.codec->video_delay, MAX_DEPTH); i > 0; i--)
        add_slot(self, self->plan->earliest - i * self->plan->timeline.period);
    HB_TRY(hb_runner_add(runner, &self->work, error));

    HB_TRY(hb_add_video_track(context, source->track.codec, &self->work, outputs, error));
    hb_track_t *track = &outputs->tracks[outputs->count - 1];
    track->name = source->track.name;
    if (hb_may_be_packed(context->title))
        hb_unpack_header(track->codec->extradata, track->codec->extradata_size);
    track->codec->codec_tag = choose_tag(track->codec, context->job->mux);
    track->codec->sample_aspect_ratio = source->orientation.transpose ? av_inv_q(source->sar) : source->sar;
    return HB_OK;
}
