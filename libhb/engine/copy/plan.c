#include "libhb/engine/copy/plan.h"

#include "libhb/base/error.h"
#include "libhb/base/log.h"
#include "libhb/engine/copy/packets.h"
#include "libhb/engine/video/frame_list.h"

#include <libavutil/bprint.h>

#include <stdlib.h>

/* A time that was read off a frame, or a chapter's, may be rounded to the millisecond. */
#define SLACK_US 1000

static int64_t time_at(const hb_copy_plan_t *self, int64_t title_us)
{
    return av_rescale_q(title_us, AV_TIME_BASE_Q, self->timeline.time_base);
}

/* Some streams mark no keyframe, and the scan has shown that they can be decoded from their first frame. That proves
 * nothing of H.265, whose decoder makes up the pictures that it lacks: a later keyframe is the better start. */
static hb_status_t find_start(hb_copy_plan_t *self, hb_video_packets_t *packets, hb_error_t *error)
{
    const int64_t first_frame = self->timeline.first_frame;
    const int64_t latest = HB_MAX(time_at(self, self->asked.start_us + SLACK_US), first_frame);
    for (bool has_opening = false, is_doubtful = false;;) {
        AVPacket *packet;
        HB_TRY(hb_video_packets_read(packets, &packet, error));
        if (!packet)
            return HB_OK;
        const int64_t time = packet->pts;
        const bool is_key = packet->flags & AV_PKT_FLAG_KEY;
        av_packet_free(&packet);
        if (has_opening && !is_doubtful && time > latest)
            return HB_OK;
        if (is_key || (!has_opening && time >= first_frame)) {
            self->opening = time;
            self->earliest = time > latest && !has_opening ? first_frame : time;
            has_opening = true;
            is_doubtful = !is_key && self->is_hevc;
        }
    }
}

/* The first time from `least` on at which all that is shown before it is also decoded before all the rest. */
static int64_t first_clean_break(const int64_t *times, int count, int64_t least, int64_t period)
{
    int64_t last_kept = least - 1;
    for (int kept = 0; kept < count; kept++) {
        int64_t first_left = times[kept];
        for (int i = kept; i < count; i++)
            first_left = HB_MIN(first_left, times[i]);
        if (first_left > last_kept)
            return first_left;
        last_kept = HB_MAX(last_kept, times[kept]);
    }
    return last_kept + period;
}

static hb_status_t find_end(hb_copy_plan_t *self, hb_video_packets_t *packets, hb_error_t *error)
{
    const int64_t least = HB_MAX(time_at(self, self->asked.end_us - SLACK_US), self->earliest + 1);
    int64_t times[2 * HB_REORDER_WINDOW];
    int count = 0;
    while (count < (int)HB_COUNT(times)) {
        AVPacket *packet;
        HB_TRY(hb_video_packets_read(packets, &packet, error));
        if (!packet)
            break;
        if (count > 0 || packet->pts >= least)
            times[count++] = packet->pts;
        av_packet_free(&packet);
    }
    self->end =
        count > 0 ? first_clean_break(times, count, least, self->timeline.period) : time_at(self, self->asked.end_us);
    return HB_OK;
}

static hb_status_t search(hb_context_t *context, int64_t from_us,
                          hb_status_t (*find)(hb_copy_plan_t *, hb_video_packets_t *, hb_error_t *), hb_error_t *error)
{
    hb_video_packets_t *packets;
    hb_status_t status = hb_video_packets_open(context->title, &context->copy->timeline, from_us,
                                               hb_interrupt_callback(&context->interrupt), &packets, error);
    if (status == HB_OK)
        status = find(context->copy, packets, error);
    hb_video_packets_close(&packets);
    return hb_interrupt_overrule(&context->interrupt, status, error);
}

/* Sound that comes before the first picture is kept. Only MP4 can hide the pre-roll that comes before both. */
static int64_t find_zero(const hb_copy_plan_t *self, hb_mux_t mux)
{
    const int64_t start_us = self->asked.start_us;
    const bool opens_late = self->earliest > (start_us > 0 ? time_at(self, start_us + SLACK_US) : 0);
    const int64_t zero = opens_late ? time_at(self, start_us) : self->earliest;
    return mux == HB_MUX_MP4 ? HB_MAX(zero, 0) : zero;
}

static void describe_output(hb_context_t *context)
{
    const hb_copy_plan_t *self = context->copy;
    const hb_title_video_t *source = &context->title->video;
    const hb_time_range_t range = { hb_timeline_title_us(&self->timeline, self->zero),
                                    hb_timeline_title_us(&self->timeline, self->end) };
    context->source = *source;
    context->timeline = self->timeline;
    context->timeline.range = range;
    context->timeline.first_frame -= self->zero;
    context->timeline.end = self->end == HB_TIME_END ? HB_TIME_END : self->end - self->zero;
    context->length_us = HB_MIN(range.end_us, context->title->duration_us) - range.start_us;
    context->video = (hb_video_format_t){
        .width = source->width,
        .height = source->height,
        .sar = source->sar,
        .color = source->color,
        .hdr = source->hdr,
        .interlace = source->interlace,
        .time_base = self->timeline.time_base,
        .frame_rate = self->timeline.frame_rate,
        .constant_rate = self->timeline.constant,
    };
}

hb_status_t hb_copy_plan_open(hb_context_t *context, hb_time_range_t range, hb_error_t *error)
{
    const hb_title_t *title = context->title;
    hb_copy_plan_t *self = context->copy = calloc(1, sizeof *self);
    if (!self)
        return hb_fail_memory(error);
    self->timeline =
        hb_timeline_for(title, &(hb_job_video_t){ 0 }, &context->fields, (hb_time_range_t){ 0, HB_TIME_END });
    self->asked = range;
    self->is_hevc = title->video.track.codec->codec_id == AV_CODEC_ID_HEVC;
    self->end = HB_TIME_END;

    HB_TRY(search(context, range.start_us > 0 ? range.start_us + SLACK_US : 0, find_start, error));
    if (range.end_us != HB_TIME_END)
        HB_TRY(search(context, range.end_us - SLACK_US, find_end, error));
    self->zero = find_zero(self, context->job->mux);
    describe_output(context);

    const hb_demuxer_params_t params = {
        .path = title->path,
        .stream_index = title->video.track.stream_index,
        .interrupt = hb_interrupt_callback(&context->interrupt),
    };
    return hb_demuxer_open(&params, &self->header, error);
}

static double in_seconds(int64_t us)
{
    return (double)us / AV_TIME_BASE;
}

void hb_copy_plan_log(const hb_context_t *context)
{
    const hb_copy_plan_t *self = context->copy;
    const hb_time_range_t asked = self->asked, range = context->timeline.range;
    const int64_t unhidden = self->timeline.first_frame - HB_MAX(self->earliest, self->zero);
    if (unhidden > 0)
        hb_log(HB_LOG_WARNING, "the copy opens with %.3f s that the source hides, as its first keyframe is there%s",
               (double)unhidden * av_q2d(self->timeline.time_base), self->zero < 0 ? "; MP4 can hide them" : "");
    if (context->job->mux == HB_MUX_MP4 && av_dict_get(hb_copy_plan_stream(context)->metadata, "alpha_mode", NULL, 0))
        hb_log(HB_LOG_WARNING, "the video's transparency is left out: MP4 cannot hold it (MKV and WebM can)");
    if (asked.start_us == 0 && asked.end_us == HB_TIME_END)
        return;

    AVBPrint line;
    av_bprint_init(&line, 0, AV_BPRINT_SIZE_AUTOMATIC);
    av_bprintf(&line, "from %.3f s", in_seconds(range.start_us));
    if (asked.start_us - range.start_us > SLACK_US)
        av_bprintf(&line, " (%.3f s early, at a keyframe)", in_seconds(asked.start_us - range.start_us));
    if (range.end_us >= context->title->duration_us)
        av_bprintf(&line, " to the end");
    else
        av_bprintf(&line, " to %.3f s", in_seconds(range.end_us));
    if (range.end_us - asked.end_us > SLACK_US)
        av_bprintf(&line, " (%.3f s late, to keep whole frames)", in_seconds(range.end_us - asked.end_us));
    hb_log(HB_LOG_INFO, "Cut: %s", line.str);
}

const AVStream *hb_copy_plan_stream(const hb_context_t *context)
{
    if (!context->copy)
        return NULL;
    return hb_demuxer_format(context->copy->header)->streams[context->title->video.track.stream_index];
}

void hb_copy_plan_close(hb_copy_plan_t **plan)
{
    if (*plan)
        hb_demuxer_close(&(*plan)->header);
    free(*plan);
    *plan = NULL;
}
