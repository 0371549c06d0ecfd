#include "libhb/engine/video/pipeline.h"

#include "libhb/base/thread.h"
#include "libhb/codec/decoder.h"
#include "libhb/codec/video_encoder.h"
#include "libhb/container/reader.h"
#include "libhb/engine/subtitle/pipelines.h"
#include "libhb/engine/video/filters.h"
#include "libhb/engine/video/sync.h"

#include <libavformat/avformat.h>

#include <string.h>

/* libavcodec gains nothing from more. */
#define MAX_DECODER_THREADS 16

static hb_status_t add_sync(hb_pipeline_t *pipeline, const hb_context_t *context, hb_error_t *error)
{
    const hb_video_sync_params_t params = { .timeline = &context->timeline,
                                            .span = hb_timeline_span(&context->timeline),
                                            .chapters = &context->chapters };
    hb_work_t *work;
    HB_TRY(hb_video_sync_open(&params, &work, error));
    return hb_pipeline_append(pipeline, HB_PICTURE_FIFO, work, error);
}

static hb_status_t add_stages(hb_pipeline_t *pipeline, hb_context_t *context, hb_time_range_t range,
                              AVCodecParameters *codec, hb_error_t *error)
{
    const hb_title_video_t *source = &context->title->video;
    const int threads = HB_MIN(hb_core_count() + 1, MAX_DECODER_THREADS);

    hb_work_t *work;
    HB_TRY(hb_reader_open(context->title, &source->track, range.start_us, &work, error));
    HB_TRY(hb_pipeline_append(pipeline, 0, work, error));
    HB_TRY(
        hb_video_decoder_open(source, threads, hb_compute_allocator(context->compute), &context->tally, &work, error));
    HB_TRY(hb_pipeline_append(pipeline, HB_PACKET_FIFO, work, error));
    HB_TRY(hb_add_source_filters(pipeline, context, error));
    HB_TRY(add_sync(pipeline, context, error));
    HB_TRY(hb_add_picture_filters(pipeline, context, error));
    HB_TRY(hb_add_subtitle_burner(pipeline, context, context->subtitles, range, error));
    HB_TRY(hb_video_encoder_open(&context->job->video, &context->video, &context->tally, codec, &work, error));
    return hb_pipeline_append(pipeline, 2 * HB_PICTURE_FIFO, work, error);
}

hb_status_t hb_add_video_pipeline(hb_runner_t *runner, hb_context_t *context, hb_time_range_t range,
                                  hb_outputs_t *outputs, hb_error_t *error)
{
    hb_track_t track = { .codec = avcodec_parameters_alloc(),
                         .time_base = context->video.time_base,
                         .disposition = AV_DISPOSITION_DEFAULT };
    memcpy(track.language, context->title->video.track.language, sizeof track.language);

    hb_pipeline_t pipeline = { .runner = runner };
    hb_status_t status =
        track.codec ? add_stages(&pipeline, context, range, track.codec, error) : hb_fail_memory(error);
    if (status == HB_OK)
        return hb_outputs_add(outputs, track, pipeline.last, error);
    avcodec_parameters_free(&track.codec);
    return status;
}
