#include "libhb/engine/pipeline.h"

#include "libhb/base/thread.h"
#include "libhb/codec/audio_encoder.h"
#include "libhb/codec/decoder.h"
#include "libhb/codec/video_encoder.h"
#include "libhb/container/reader.h"
#include "libhb/engine/audio_sync.h"
#include "libhb/engine/video_sync.h"
#include "libhb/filter/picture.h"

#include <string.h>

/* libavcodec gains nothing from more. */
#define MAX_DECODER_THREADS 16

/* Audio decoders need a few packets before their output is right. */
#define AUDIO_RUN_UP_US 500000

/* Adds `work` after *last, which is NULL at the head of a pipeline, and makes it the last. */
static hb_status_t append(hb_runner_t *runner, hb_work_t **last, int capacity, hb_work_t *work, hb_error_t *error)
{
    HB_TRY(hb_runner_add(runner, work, error));
    hb_work_t *previous = *last;
    *last = work;
    return previous ? hb_runner_link(previous, work, capacity, error) : HB_OK;
}

hb_status_t hb_pipeline_add_video(hb_runner_t *runner, hb_context_t *context, hb_time_range_t range, hb_track_t *output,
                                  hb_work_t **last, hb_error_t *error)
{
    const hb_title_video_t *source = &context->title->video;
    const int threads = HB_MIN(hb_core_count() + 1, MAX_DECODER_THREADS);
    const hb_picture_filter_params_t filter = {
        .picture = &context->job->picture,
        .source = source,
        .output = &context->video,
        .compute = context->compute,
        .tally = &context->tally,
    };
    memcpy(output->language, source->track.language, sizeof output->language);
    output->time_base = context->video.time_base;

    hb_work_t *work;
    *last = NULL;
    HB_TRY(hb_reader_open(context->title, &source->track, range.start_us, &work, error));
    HB_TRY(append(runner, last, 0, work, error));
    HB_TRY(
        hb_video_decoder_open(source, threads, hb_compute_allocator(context->compute), &context->tally, &work, error));
    HB_TRY(append(runner, last, HB_PACKET_FIFO, work, error));
    HB_TRY(hb_video_sync_open(&context->timeline, range, &work, error));
    HB_TRY(append(runner, last, 1, work, error));
    HB_TRY(hb_picture_filter_open(&filter, &work, error));
    HB_TRY(append(runner, last, 1, work, error));
    HB_TRY(hb_video_encoder_open(&context->job->video, &context->video, &context->tally, output->codec, &work, error));
    return append(runner, last, HB_PICTURE_FIFO, work, error);
}

static hb_status_t add_audio_source(hb_runner_t *runner, hb_context_t *context, const hb_track_t *source,
                                    const hb_audio_format_t *format, hb_work_t **last, hb_error_t *error)
{
    const hb_time_range_t range = context->timeline.range;
    hb_work_t *work;
    HB_TRY(hb_reader_open(context->title, source, range.start_us - AUDIO_RUN_UP_US, &work, error));
    HB_TRY(append(runner, last, 0, work, error));
    HB_TRY(hb_audio_decoder_open(source, &context->tally, &work, error));
    HB_TRY(append(runner, last, HB_PACKET_FIFO, work, error));
    HB_TRY(hb_audio_sync_open(context->title, source, range, format, &work, error));
    return append(runner, last, HB_PACKET_FIFO, work, error);
}

hb_status_t hb_pipeline_add_audio(hb_runner_t *runner, hb_context_t *context, const hb_job_audio_t *audio,
                                  hb_track_t *output, hb_work_t **last, hb_error_t *error)
{
    const hb_track_t *source = &context->title->audio[audio->track];
    hb_audio_format_t format;
    hb_work_t *encoder;
    HB_TRY(hb_audio_encoder_open(audio, source->codec, &format, output->codec, &encoder, error));
    memcpy(output->language, source->language, sizeof output->language);
    output->name = source->name;
    output->time_base = (AVRational){ 1, format.sample_rate };

    *last = NULL;
    hb_status_t status = add_audio_source(runner, context, source, &format, last, error);
    if (status != HB_OK) {
        hb_work_close(&encoder);
        return hb_error_prefix(error, status, "%s, audio track %d", context->title->path, audio->track + 1);
    }
    return append(runner, last, HB_PACKET_FIFO, encoder, error);
}
