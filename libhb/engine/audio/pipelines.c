#include "libhb/engine/audio/pipelines.h"

#include "libhb/base/log.h"
#include "libhb/codec/audio_encoder.h"
#include "libhb/codec/decoder.h"
#include "libhb/container/reader.h"
#include "libhb/engine/audio/sync.h"

#include <libavformat/avformat.h>

#include <string.h>

/* Audio decoders need a few packets before their output is right. */
#define RUN_UP_US 500000

static hb_status_t add_source(hb_pipeline_t *pipeline, hb_context_t *context, const hb_track_t *source,
                              const hb_audio_format_t *format, hb_error_t *error)
{
    const hb_time_range_t range = context->timeline.range;
    hb_work_t *work;
    HB_TRY(hb_reader_open(context->title, source, range.start_us - RUN_UP_US, &work, error));
    HB_TRY(hb_pipeline_append(pipeline, 0, work, error));
    HB_TRY(hb_audio_decoder_open(source, &context->tally, &work, error));
    HB_TRY(hb_pipeline_append(pipeline, HB_PACKET_FIFO, work, error));
    HB_TRY(hb_audio_sync_open(context->title, source, range, format, &work, error));
    return hb_pipeline_append(pipeline, HB_PACKET_FIFO, work, error);
}

static hb_status_t add_stages(hb_pipeline_t *pipeline, hb_context_t *context, const hb_job_audio_t *audio,
                              hb_track_t *output, hb_error_t *error)
{
    const hb_track_t *source = &context->title->audio[audio->track];
    hb_audio_format_t format;
    hb_work_t *encoder;
    HB_TRY(hb_audio_encoder_open(audio, source->codec, &format, output->codec, &encoder, error));
    memcpy(output->language, source->language, sizeof output->language);
    output->name = source->name;
    output->time_base = (AVRational){ 1, format.sample_rate };

    hb_status_t status = add_source(pipeline, context, source, &format, error);
    if (status != HB_OK) {
        hb_work_close(&encoder);
        return status;
    }
    return hb_pipeline_append(pipeline, HB_PACKET_FIFO, encoder, error);
}

static void log_track(int source_number, const hb_track_t *track)
{
    char layout[64] = "";
    av_channel_layout_describe(&track->codec->ch_layout, layout, sizeof layout);
    hb_log(HB_LOG_INFO, "Audio: track %d (%s) as %s, %s, %d Hz, %d kbit/s", source_number, track->language,
           avcodec_get_name(track->codec->codec_id), layout, track->codec->sample_rate,
           (int)(track->codec->bit_rate / 1000));
}

hb_status_t hb_add_audio_pipelines(hb_runner_t *runner, hb_context_t *context, hb_outputs_t *outputs, hb_error_t *error)
{
    for (int i = 0; i < context->job->audio_count; i++) {
        const hb_job_audio_t *audio = &context->job->audio[i];
        hb_pipeline_t pipeline = { .runner = runner };
        hb_track_t track = { .codec = avcodec_parameters_alloc(), .disposition = i == 0 ? AV_DISPOSITION_DEFAULT : 0 };
        hb_status_t status = track.codec ? add_stages(&pipeline, context, audio, &track, error) : hb_fail_memory(error);
        if (status != HB_OK) {
            avcodec_parameters_free(&track.codec);
            return hb_error_prefix(error, status, "%s, audio track %d", context->title->path, audio->track + 1);
        }
        log_track(audio->track + 1, &track);
        HB_TRY(hb_outputs_add(outputs, track, pipeline.last, error));
    }
    return HB_OK;
}
