#include "libhb/engine/estimate/tracks.h"

#include "libhb/base/thread.h"
#include "libhb/engine/estimate/draw.h"
#include "libhb/engine/size/ballast.h"
#include "libhb/engine/subtitle/subtitles.h"

#include <string.h>

#define PLACES        8
#define SAMPLED_SHARE 0.012
#define MIN_PLACE_US  (INT64_C(1) * AV_TIME_BASE)
#define MAX_PLACE_US  (INT64_C(20) * AV_TIME_BASE)

/* A track's header and an encoder's first and last packets are in every stretch, however short: in this one too. */
#define STUB_US INT64_C(200000)

#define SOUND_DOUBT 0.03
/* For sound of which only the opening was heard. */
#define OPENING_DOUBT 0.2
#define COPY_DOUBT    0.01
/* A short stretch has a cue more or fewer by where it is cut. */
#define SUBTITLE_DOUBT 0.1

/* What one stretch of the file holds, in bytes a second. */
typedef struct census {
    double subtitles, all_but_video;
} census_t;

static double in_seconds(int64_t us)
{
    return (double)us / AV_TIME_BASE;
}

static hb_time_range_t place(const hb_context_t *context, int index)
{
    const int64_t length_us =
        HB_CLAMP((int64_t)((double)context->length_us * SAMPLED_SHARE / PLACES), MIN_PLACE_US, MAX_PLACE_US);
    const int64_t start_us = context->timeline.range.start_us +
                             av_rescale(HB_MAX(0, context->length_us - length_us), 2 * index + 1, INT64_C(2) * PLACES);
    return (hb_time_range_t){ start_us, start_us + length_us };
}

/* Makes the tracks of `view`, and adds the time that they took. A reader's is left out: here it is mostly opening. */
static hb_status_t weigh(hb_context_t *view, double *bytes, hb_tracks_forecast_t *times, hb_error_t *error)
{
    hb_runner_t *runner = hb_runner_create();
    if (!runner)
        return hb_fail_memory(error);
    hb_ballast_t ballast;
    bool has_tracks;
    hb_status_t status = hb_ballast_add_scale(runner, view, &ballast, &has_tracks, error);
    if (status == HB_OK && has_tracks)
        status = hb_team_run(view->team, runner, error);

    double slowest = 0;
    const hb_stage_stats_t *stage;
    for (int i = 0; status == HB_OK && (stage = hb_runner_stats(runner, i)); i++) {
        const double seconds = strstr(stage->name, "reader") ? 0 : (double)stage->cpu_ns / HB_NS_PER_SECOND;
        slowest = fmax(slowest, seconds);
        times->sound_cpu_seconds += seconds;
    }
    times->sound_seconds += slowest;
    *bytes = (double)ballast.track_bytes;
    hb_runner_close(&runner);
    return status;
}

/* Without an index, sound is sought by reading up to it, so only its opening is made. */
static hb_status_t sample_sound(const hb_context_t *context, bool is_indexed, hb_tracks_forecast_t *forecast,
                                hb_error_t *error)
{
    hb_context_t view = *context;
    view.subtitles = NULL;
    const int count = is_indexed ? PLACES : 1;
    const int64_t start_us = context->timeline.range.start_us;
    const int64_t each_us = (place(context, 0).end_us - place(context, 0).start_us) * PLACES / count;
    double bytes[PLACES];
    for (int i = 0; i < count; i++) {
        view.timeline.range = is_indexed ? place(context, i) : (hb_time_range_t){ start_us, start_us + each_us };
        double whole, stub;
        HB_TRY(weigh(&view, &whole, forecast, error));
        view.timeline.range.end_us = view.timeline.range.start_us + STUB_US;
        HB_TRY(weigh(&view, &stub, &(hb_tracks_forecast_t){ 0 }, error));
        bytes[i] = fmax(0, whole - stub) * (double)each_us / (double)(each_us - STUB_US);
    }

    const double scale = (double)context->length_us / (double)each_us;
    forecast->sound_seconds *= scale / count;
    forecast->sound_cpu_seconds *= scale / count;
    const double opening = fmax(bytes[0] * scale, (double)hb_ballast_foresee(context).track_bytes);
    forecast->bytes = is_indexed ? hb_guess_doubted(hb_guess_times(hb_mean_of(bytes, count), scale), SOUND_DOUBT)
                                 : (hb_guess_t){ opening, OPENING_DOUBT * opening };
    return HB_OK;
}

static hb_status_t weigh_subtitle_files_and_fonts(const hb_context_t *context, double *bytes, hb_error_t *error)
{
    hb_job_t silent = *context->job;
    silent.audio_count = 0;
    hb_context_t view = *context;
    view.job = &silent;
    return weigh(&view, bytes, &(hb_tracks_forecast_t){ 0 }, error);
}

/* How many of the output's subtitle tracks come from that stream; from any, with HB_ALL_STREAMS. */
static int subtitle_uses(const hb_context_t *context, int stream)
{
    int uses = 0;
    for (int i = 0; context->subtitles && i < context->subtitles->count; i++) {
        const hb_subtitle_track_t *track = &context->subtitles->tracks[i];
        uses += (track->fate == HB_SUBTITLE_COPIED || track->fate == HB_SUBTITLE_CONVERTED) &&
                track->choice->track >= 0 && (stream == HB_ALL_STREAMS || track->source.stream_index == stream);
    }
    return uses;
}

/* From one picture's packet to another's. */
static hb_status_t count_place(const hb_context_t *context, hb_demuxer_t *demuxer, hb_time_range_t range,
                               census_t *census, hb_error_t *error)
{
    const hb_title_t *title = context->title;
    hb_demuxer_skim(demuxer, title->origin_us + range.start_us);
    int64_t first_us = 0, last_us = 0, first_position = -1, last_position = -1;
    int64_t subtitle_bytes = 0, video_bytes = 0, settled_video_bytes = 0;
    while (last_us - first_us < range.end_us - range.start_us) {
        AVPacket *packet;
        HB_TRY(hb_demuxer_read(demuxer, &packet, error));
        if (!packet)
            break;
        const bool is_video = packet->stream_index == title->video.track.stream_index;
        const int64_t time = packet->dts != AV_NOPTS_VALUE ? packet->dts : packet->pts;
        if (is_video && packet->pos >= 0 && time != AV_NOPTS_VALUE) {
            last_us = av_rescale_q(time, packet->time_base, AV_TIME_BASE_Q);
            last_position = packet->pos;
            settled_video_bytes = video_bytes;
            if (first_position < 0) {
                first_us = last_us;
                first_position = last_position;
            }
        }
        if (first_position >= 0)
            *(is_video ? &video_bytes : &subtitle_bytes) +=
                (int64_t)packet->size * (is_video ? 1 : subtitle_uses(context, packet->stream_index));
        av_packet_free(&packet);
    }
    const double seconds = fmax(in_seconds(last_us - first_us), in_seconds(MIN_PLACE_US));
    *census = (census_t){ (double)subtitle_bytes / seconds,
                          fmax(0, (double)(last_position - first_position - settled_video_bytes)) / seconds };
    return HB_OK;
}

static hb_status_t count_places(hb_context_t *context, const hb_profile_t *profile, hb_demuxer_t *demuxer,
                                hb_tracks_forecast_t *forecast, hb_error_t *error)
{
    double subtitles[PLACES], all_but_video[PLACES];
    const int64_t start_ns = hb_thread_cpu_ns();
    for (int i = 0; i < PLACES; i++) {
        census_t census;
        HB_TRY(count_place(context, demuxer, place(context, i), &census, error));
        subtitles[i] = census.subtitles;
        all_but_video[i] = profile->counts_video_alone ? 0 : census.all_but_video;
    }

    const double seconds = in_seconds(context->length_us);
    const double seconds_read = PLACES * in_seconds(place(context, 0).end_us - place(context, 0).start_us);
    forecast->reading_seconds = (double)(hb_thread_cpu_ns() - start_ns) / HB_NS_PER_SECOND * seconds / seconds_read;
    const hb_guess_t cues = hb_guess_times(hb_mean_of(subtitles, PLACES), seconds);
    forecast->bytes = hb_guess_sum(forecast->bytes, hb_guess_doubted(cues, SUBTITLE_DOUBT));

    const hb_guess_t rest = hb_guess_times(hb_mean_of(all_but_video, PLACES), seconds);
    const double all = hb_profile_bytes(profile, context->timeline.range.start_us, profile->end_us);
    forecast->copied_bytes = hb_guess_doubted((hb_guess_t){ fmax(all - rest.value, 0), rest.margin }, COPY_DOUBT);
    return HB_OK;
}

static hb_status_t take_census(hb_context_t *context, const hb_profile_t *profile, hb_tracks_forecast_t *forecast,
                               hb_error_t *error)
{
    const hb_demuxer_params_t params = {
        .path = context->title->path,
        .stream_index = HB_ALL_STREAMS,
        .interrupt = hb_interrupt_callback(&context->interrupt),
    };
    hb_demuxer_t *demuxer = NULL;
    hb_status_t status = hb_demuxer_open(&params, &demuxer, error);
    if (status == HB_OK)
        status = count_places(context, profile, demuxer, forecast, error);
    hb_demuxer_close(&demuxer);
    return hb_interrupt_overrule(&context->interrupt, status, error);
}

hb_status_t hb_tracks_forecast(hb_context_t *context, const hb_profile_t *profile, hb_tracks_forecast_t *forecast,
                               hb_error_t *error)
{
    *forecast = (hb_tracks_forecast_t){ 0 };
    if (context->job->audio_count > 0)
        HB_TRY(sample_sound(context, profile->kind == HB_PROFILE_INDEXED, forecast, error));
    if (context->subtitles) {
        double bytes;
        context->subtitles->is_loaded = true;
        HB_TRY(weigh_subtitle_files_and_fonts(context, &bytes, error));
        forecast->bytes.value += bytes;
    }
    return context->copy || subtitle_uses(context, HB_ALL_STREAMS) > 0 ? take_census(context, profile, forecast, error)
                                                                       : HB_OK;
}
