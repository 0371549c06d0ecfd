#include "libhb/engine/subtitle/loading.h"

#include "libhb/container/subtitle_file.h"
#include "libhb/engine/subtitle/collector.h"
#include "libhb/engine/subtitle/pass.h"
#include "libhb/engine/subtitle/plan.h"

#include <stdlib.h>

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
    hb_collector_t *collectors;
    int count;
} pass_t;

static int is_interrupted(void *work)
{
    return hb_work_is_stopped(work);
}

static bool wants_stream(void *opaque, int index)
{
    const pass_t *pass = opaque;
    for (int i = 0; i < pass->count; i++) {
        if (pass->collectors[i].track->source.stream_index == index)
            return true;
    }
    return false;
}

static hb_status_t share_out(void *opaque, const AVPacket *packet, hb_error_t *error)
{
    const pass_t *pass = opaque;
    for (int i = 0; i < pass->count; i++) {
        if (pass->collectors[i].track->source.stream_index == packet->stream_index)
            HB_TRY(hb_collector_add(&pass->collectors[i], packet, error));
    }
    return HB_OK;
}

static hb_status_t read_source(pass_t *pass, hb_error_t *error)
{
    const hb_subtitle_pass_t reading = { pass->context, { is_interrupted, pass->work }, wants_stream, share_out, pass };
    HB_TRY(hb_subtitle_pass_run(&reading, error));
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
