#include "libhb/engine/video/pipeline.h"

#include "libhb/base/ffmpeg.h"
#include "libhb/codec/decoder.h"
#include "libhb/container/reader.h"
#include "libhb/engine/subtitle/pipelines.h"
#include "libhb/engine/video/filters.h"

#include <libavformat/avformat.h>
#include <libavutil/imgutils.h>

#include <string.h>

hb_workload_t hb_video_workload(const hb_context_t *context, const hb_encoder_traits_t *traits)
{
    const hb_title_video_t *source = &context->title->video;
    const hb_video_format_t *output = &context->video;
    return (hb_workload_t){
        .source_bytes = HB_MAX(0, av_image_get_buffer_size(source->pixel_format, source->width, source->height, 1)),
        .output_bytes = (int64_t)output->width * output->height * (output->depth > 8 ? 2 : 1),
        .output_height = HB_MIN(output->width, output->height),
        .lookahead = traits->lookahead,
        .references = traits->references,
        .width_in_x264s = traits->width_in_x264s,
        .other_tracks = context->job->audio_count + context->job->subtitle_count,
        .parallel = 1,
        .runs_alone = hb_job_runs_alone(context->job),
    };
}

hb_video_part_t hb_whole_video(hb_context_t *context)
{
    /* Those of x264's medium preset: the true ones would cost the opening of an encoder. */
    const hb_workload_t work = hb_video_workload(context, &(hb_encoder_traits_t){ .lookahead = 43, .references = 3 });
    const hb_budget_t budget = hb_choose_budget(&work, hb_process_limits());
    return (hb_video_part_t){
        .span = hb_timeline_span(&context->timeline),
        .decoder_threads = budget.decoder_threads,
        .encoder.threads = budget.encoder_threads,
        .tally = &context->tally,
    };
}

/* How long so many frames last, at a guess that is seldom too short. Sync finds out if it was. */
static int64_t time_for(int frames, int64_t period, bool is_constant)
{
    return frames * period * (is_constant ? 1 : 2);
}

int hb_lead_in_length(const hb_context_t *context)
{
    const hb_timeline_t *timeline = &context->timeline;
    const hb_lead_in_t lead_in = hb_filters_lead_in(context);
    const int64_t time = time_for(lead_in.pictures, timeline->period, timeline->constant) +
                         time_for(lead_in.source_frames, timeline->source_period, timeline->source_constant);
    return (int)HB_DIVIDE_UP(time, timeline->period);
}

static int64_t lead_in_start(const hb_timeline_t *timeline, const hb_video_part_t *part, int pictures)
{
    const int64_t start = part->span.start - time_for(pictures, timeline->period, timeline->constant);
    if (pictures == 0 || timeline->mode == HB_RATE_CONSTANT)
        return HB_MAX(start, 0);
    /* The source may have gaps, so the lead-in grows with the run-up. */
    if (part->run_up_us == HB_TIME_END)
        return 0;
    return HB_MAX(start - av_rescale_q(part->run_up_us, AV_TIME_BASE_Q, timeline->time_base), 0);
}

static int64_t reading_start_us(const hb_timeline_t *timeline, int64_t start, int source_frames, int64_t run_up_us)
{
    start -= time_for(source_frames, timeline->source_period, timeline->source_constant);
    /* The source's time base may have a keyframe that opens the span a little after it. */
    return hb_timeline_title_us(timeline, start) > run_up_us
               ? hb_timeline_title_us(timeline, start + timeline->rounding) + 1 - run_up_us
               : 0;
}

hb_video_sync_params_t hb_video_sync_for(const hb_context_t *context, const hb_video_part_t *part, int64_t *start_us)
{
    const hb_timeline_t *timeline = &context->timeline;
    const hb_lead_in_t lead_in = hb_filters_lead_in(context);
    const int64_t start = lead_in_start(timeline, part, lead_in.pictures);
    /* A lead-in that reaches back to the output's start begins just as one run over the whole does. */
    const int64_t run_up_us = start == 0 && part->span.start > 0 ? 0 : part->run_up_us;
    *start_us = reading_start_us(timeline, start, lead_in.source_frames, run_up_us);
    return (hb_video_sync_params_t){
        .timeline = timeline,
        .span = part->span,
        .lead_in = lead_in,
        .lead_in_start = start,
        .chapters = &context->chapters,
        .extra_keyframe = part->extra_keyframe,
        .checks_run_up = start > 0 && *start_us > 0,
        .tally = part->tally,
    };
}

static hb_status_t add_stages(hb_pipeline_t *pipeline, hb_context_t *context, const hb_video_part_t *part,
                              AVCodecParameters *codec, hb_error_t *error)
{
    const hb_title_video_t *source = &context->title->video;
    int64_t start_us;
    const hb_video_sync_params_t sync = hb_video_sync_for(context, part, &start_us);

    const bool threads_hide_damage =
        source->track.codec->codec_id == AV_CODEC_ID_H264 && !HB_THREADED_H264_REPORTS_DAMAGE;
    const int threads = context->job->strict && threads_hide_damage ? 1 : part->decoder_threads;

    hb_work_t *work;
    HB_TRY(hb_reader_open(context->title, &source->track, start_us, part->landmarks, context->demuxers, &work, error));
    HB_TRY(hb_pipeline_append(pipeline, 0, work, error));
    HB_TRY(hb_video_decoder_open(source, threads, hb_frames_for_host(context), context->compute, part->tally, &work,
                                 error));
    HB_TRY(hb_pipeline_append(pipeline, HB_PACKET_FIFO, work, error));
    HB_TRY(hb_add_source_filters(pipeline, context, error));
    HB_TRY(hb_video_sync_open(&sync, &work, error));
    HB_TRY(hb_pipeline_append(pipeline, HB_HAND_OVER, work, error));
    HB_TRY(hb_add_picture_filters(pipeline, context, part->span.start, error));
    HB_TRY(hb_add_subtitle_burner(pipeline, context, context->subtitles, error));
    HB_TRY(
        hb_video_encoder_open(&context->job->video, &context->video, &part->encoder, part->tally, codec, &work, error));
    return hb_pipeline_append(pipeline, 2 * HB_PICTURE_FIFO, work, error);
}

hb_status_t hb_add_video_pipeline(hb_runner_t *runner, hb_context_t *context, const hb_video_part_t *part,
                                  hb_outputs_t *outputs, hb_error_t *error)
{
    hb_pipeline_t pipeline = { .runner = runner };
    AVCodecParameters *codec = avcodec_parameters_alloc();
    hb_status_t status = codec ? add_stages(&pipeline, context, part, codec, error) : hb_fail_memory(error);
    if (status == HB_OK)
        status = hb_add_video_track(context, codec, pipeline.last, outputs, error);
    avcodec_parameters_free(&codec);
    return status;
}

hb_status_t hb_run_video_part(hb_context_t *context, const hb_video_part_t *part, hb_sink_opener_t open_sink,
                              void *opaque, hb_error_t *error)
{
    hb_tally_reset(part->tally);
    hb_pipeline_t pipeline = { .runner = hb_runner_create() };
    AVCodecParameters *codec = pipeline.runner ? avcodec_parameters_alloc() : NULL;
    hb_work_t *sink = NULL;
    hb_status_t status = codec ? add_stages(&pipeline, context, part, codec, error) : hb_fail_memory(error);
    if (status == HB_OK)
        status = open_sink(opaque, codec, &sink, error);
    avcodec_parameters_free(&codec);
    if (status == HB_OK)
        status = hb_pipeline_append(&pipeline, HB_PACKET_FIFO, sink, error);
    if (status == HB_OK)
        status = hb_team_run(context->team, pipeline.runner, error);
    hb_runner_close(&pipeline.runner);
    hb_return_free_memory();
    return status;
}

hb_status_t hb_add_video_track(const hb_context_t *context, const AVCodecParameters *codec, hb_work_t *end,
                               hb_outputs_t *outputs, hb_error_t *error)
{
    hb_track_t track = { .codec = avcodec_parameters_alloc(),
                         .time_base = context->video.time_base,
                         .disposition = AV_DISPOSITION_DEFAULT };
    memcpy(track.language, context->title->video.track.language, sizeof track.language);
    if (track.codec && avcodec_parameters_copy(track.codec, codec) >= 0)
        return hb_outputs_add(outputs, track, end, error);
    avcodec_parameters_free(&track.codec);
    return hb_fail_memory(error);
}
