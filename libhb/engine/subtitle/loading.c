#include "libhb/engine/subtitle/loading.h"

#include "libhb/container/demuxer.h"
#include "libhb/container/subtitle_file.h"
#include "libhb/engine/subtitle/collector.h"
#include "libhb/engine/subtitle/plan.h"

#include <libavutil/avstring.h>

#include <stdlib.h>

/* No muxer stores a subtitle further than this behind its pictures. */
#define MAX_LAG_US (INT64_C(30) * AV_TIME_BASE)

static hb_status_t collect_file(hb_subtitle_file_t *file, hb_collector_t *collector, hb_error_t *error)
{
    for (;;) {
        AVPacket *packet;
        HB_TRY(hb_subtitle_file_next(file, &packet, error));
        if (!packet)
            return hb_collector_finish(collector, error);
        hb_status_t status = hb_collector_add(collector, packet, error);
        av_packet_free(&packet);
        HB_TRY(status);
    }
}

hb_status_t hb_subtitle_load_file(hb_subtitles_t *subtitles, hb_subtitle_track_t *track, hb_error_t *error)
{
    track->source.codec = track->file_codec = avcodec_parameters_alloc();
    if (!track->source.codec)
        return hb_fail_memory(error);
    hb_subtitle_file_t *file;
    HB_TRY(hb_subtitle_file_open(track->choice->path, track->choice->codeset, track->source.codec, &file, error));

    hb_collector_t collector = { 0 };
    hb_status_t status = hb_subtitle_plan(subtitles, track, error);
    if (status == HB_OK)
        status = hb_collector_open(&collector, subtitles->context, track, error);
    if (status == HB_OK)
        status = collect_file(file, &collector, error);
    hb_collector_close(&collector);
    hb_subtitle_file_close(&file);
    return status;
}

typedef struct pass {
    const hb_context_t *context;
    hb_work_t *work;
    hb_demuxer_t *demuxer;
    hb_collector_t *collectors;
    int count;
} pass_t;

static int is_interrupted(void *work)
{
    return hb_work_is_stopped(work);
}

/* With an index, only the subtitles' own bytes are read. Without, the video shows when the job's range is over; and a
 * clock that may jump is mended from all streams. */
static void skip_other_streams(const pass_t *pass)
{
    const AVFormatContext *format = hb_demuxer_format(pass->demuxer);
    if (format->iformat->flags & AVFMT_TS_DISCONT)
        return;
    const bool needs_video =
        pass->context->timeline.range.end_us != HB_TIME_END && !av_match_name("mov", format->iformat->name);
    for (int index = 0; index < (int)format->nb_streams; index++) {
        bool is_wanted = needs_video && index == pass->context->title->video.track.stream_index;
        for (int i = 0; i < pass->count; i++)
            is_wanted |= pass->collectors[i].track->source.stream_index == index;
        format->streams[index]->discard = is_wanted ? AVDISCARD_DEFAULT : AVDISCARD_ALL;
    }
}

static bool ends_pass(const pass_t *pass, const AVPacket *packet)
{
    const hb_title_t *title = pass->context->title;
    const int64_t end_us = pass->context->timeline.range.end_us, time = hb_packet_time(packet);
    return end_us != HB_TIME_END && packet->stream_index == title->video.track.stream_index && time != AV_NOPTS_VALUE &&
           av_compare_ts(time, packet->time_base, title->origin_us + end_us + MAX_LAG_US, AV_TIME_BASE_Q) > 0;
}

static hb_status_t share_out(const pass_t *pass, const AVPacket *packet, hb_error_t *error)
{
    for (int i = 0; i < pass->count; i++) {
        if (pass->collectors[i].track->source.stream_index == packet->stream_index)
            HB_TRY(hb_collector_add(&pass->collectors[i], packet, error));
    }
    return HB_OK;
}

/* From the beginning, wherever the job starts: a cue may last any time, and depend on any before it. */
static hb_status_t read_source(pass_t *pass, hb_error_t *error)
{
    const hb_demuxer_params_t params = {
        .path = pass->context->title->path,
        .stream_index = HB_ALL_STREAMS,
        .interrupt = { is_interrupted, pass->work },
    };
    HB_TRY(hb_demuxer_open(&params, &pass->demuxer, error));
    skip_other_streams(pass);

    for (bool has_ended = false; !has_ended;) {
        AVPacket *packet;
        HB_TRY(hb_demuxer_read(pass->demuxer, &packet, error));
        has_ended = !packet || ends_pass(pass, packet);
        hb_status_t status = has_ended ? HB_OK : share_out(pass, packet, error);
        av_packet_free(&packet);
        HB_TRY(status);
    }
    for (int i = 0; i < pass->count && !hb_work_is_stopped(pass->work); i++)
        HB_TRY(hb_collector_finish(&pass->collectors[i], error));
    return HB_OK;
}

static hb_status_t load_source(hb_subtitles_t *subtitles, hb_work_t *work, hb_error_t *error)
{
    pass_t pass = { subtitles->context, work, .collectors = calloc(subtitles->count, sizeof(hb_collector_t)) };
    hb_status_t status = pass.collectors ? HB_OK : hb_fail_memory(error);
    for (int i = 0; i < subtitles->count && status == HB_OK; i++) {
        hb_subtitle_track_t *track = &subtitles->tracks[i];
        if (track->choice->track >= 0 && track->fate != HB_SUBTITLE_LEFT_OUT)
            status = hb_collector_open(&pass.collectors[pass.count++], pass.context, track, error);
    }
    if (status == HB_OK && pass.count > 0)
        status = read_source(&pass, error);

    hb_demuxer_close(&pass.demuxer);
    for (int i = 0; i < pass.count; i++)
        hb_collector_close(&pass.collectors[i]);
    free(pass.collectors);
    return status;
}

hb_status_t hb_subtitles_load(hb_subtitles_t *subtitles, hb_work_t *work, hb_error_t *error)
{
    hb_status_t status = HB_OK;
    pthread_mutex_lock(&subtitles->lock);
    if (!subtitles->is_loaded && !hb_work_is_stopped(work)) {
        status = load_source(subtitles, work, error);
        subtitles->is_loaded = status == HB_OK && !hb_work_is_stopped(work);
    }
    pthread_mutex_unlock(&subtitles->lock);
    return hb_work_is_stopped(work) ? HB_OK : status;
}
