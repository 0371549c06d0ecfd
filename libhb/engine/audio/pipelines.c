#include "libhb/engine/audio/pipelines.h"

#include "libhb/base/log.h"
#include "libhb/codec/audio_encoder.h"
#include "libhb/codec/decoder.h"
#include "libhb/container/reader.h"
#include "libhb/engine/audio/passthrough.h"
#include "libhb/engine/audio/sync.h"

#include <libavformat/avformat.h>
#include <libavutil/bprint.h>

#include <string.h>

/* Audio decoders need a few packets before their output is right. */
#define RUN_UP_US 500000

/* What a track is for, which encoding does not change. */
#define KEPT_DISPOSITIONS                                                                                              \
    (AV_DISPOSITION_DUB | AV_DISPOSITION_ORIGINAL | AV_DISPOSITION_COMMENT | AV_DISPOSITION_HEARING_IMPAIRED |         \
     AV_DISPOSITION_VISUAL_IMPAIRED)

static void start_line(AVBPrint *line, const hb_audio_source_t *source, const char *how, const char *codec_name,
                       const AVCodecParameters *codec)
{
    av_bprint_init(line, 0, AV_BPRINT_SIZE_AUTOMATIC);
    av_bprintf(line, "Audio: track %d (%s) %s %s, ", source->number, source->track->language, how, codec_name);
    av_channel_layout_describe_bprint(&codec->ch_layout, line);
    av_bprintf(line, ", %d Hz", codec->sample_rate);
}

static void log_encoding(const hb_audio_source_t *source, const hb_job_audio_t *audio, const hb_audio_plan_t *plan,
                         const AVCodecParameters *codec)
{
    static const char *const mixdowns[] = {
        [HB_MIXDOWN_LEFT_ONLY] = "left only",
        [HB_MIXDOWN_RIGHT_ONLY] = "right only",
        [HB_MIXDOWN_DPL1] = "Dolby Surround",
        [HB_MIXDOWN_DPL2] = "Dolby Pro Logic II",
    };

    AVBPrint line;
    start_line(&line, source, "as", plan->name, codec);
    if (plan->bitrate_kbps > 0)
        av_bprintf(&line, ", %d kbit/s", plan->bitrate_kbps);
    if (audio->tuning.by_quality)
        av_bprintf(&line, ", quality %g", audio->tuning.quality);
    if (mixdowns[audio->mixdown] && source->track->codec->ch_layout.nb_channels > codec->ch_layout.nb_channels)
        av_bprintf(&line, ", %s", mixdowns[audio->mixdown]);
    if (audio->gain_db != 0)
        av_bprintf(&line, ", %+g dB", audio->gain_db);

    if (plan->wanted_channels != codec->ch_layout.nb_channels)
        av_bprintf(&line, "; the nearest it has to %d channels", plan->wanted_channels);
    if (plan->wanted_rate != codec->sample_rate)
        av_bprintf(&line, "; the nearest it has to %d Hz", plan->wanted_rate);
    if (plan->bitrate_kbps > 0 && audio->bitrate_kbps > 0 && plan->bitrate_kbps != audio->bitrate_kbps)
        av_bprintf(&line, "; the nearest it has to %d kbit/s", audio->bitrate_kbps);
    hb_log(HB_LOG_INFO, "%s", line.str);
}

static hb_status_t add_copying(hb_pipeline_t *pipeline, const hb_audio_source_t *source, hb_mux_t mux,
                               AVCodecParameters *codec, hb_error_t *error)
{
    hb_work_t *work;
    HB_TRY(hb_audio_passthrough_open(source, mux, codec, &work, error));
    HB_TRY(hb_pipeline_append(pipeline, HB_PACKET_FIFO, work, error));

    AVBPrint line;
    start_line(&line, source, "copied as", avcodec_get_name(codec->codec_id), codec);
    hb_log(HB_LOG_INFO, "%s", line.str);
    return HB_OK;
}

static hb_status_t add_encoding(hb_pipeline_t *pipeline, const hb_audio_source_t *source, const hb_job_audio_t *audio,
                                const hb_job_t *job, AVCodecParameters *codec, hb_error_t *error)
{
    hb_audio_plan_t plan = hb_audio_plan(audio, source->track->codec, job->mux);
    plan.in_pieces = plan.codec == HB_AUDIO_AAC && hb_has_short_segments(job);
    const enum AVCodecID input = source->track->codec->codec_id;
    if (audio->tuning.drc != 0 && input != AV_CODEC_ID_AC3 && input != AV_CODEC_ID_EAC3)
        hb_log(HB_LOG_WARNING, "DRC has no effect on audio track %d: it is %s, and only AC-3 and E-AC-3 provide for it",
               source->number, avcodec_get_name(input));

    hb_work_t *work;
    HB_TRY(hb_audio_decoder_open(source->track, audio->tuning.drc, source->tally, &work, error));
    HB_TRY(hb_pipeline_append(pipeline, HB_PACKET_FIFO, work, error));
    HB_TRY(hb_audio_sync_open(source, audio, &plan.format, &work, error));
    HB_TRY(hb_pipeline_append(pipeline, HB_PACKET_FIFO, work, error));
    HB_TRY(hb_audio_encoder_open(&plan, codec, &work, error));
    HB_TRY(hb_pipeline_append(pipeline, HB_PACKET_FIFO, work, error));
    log_encoding(source, audio, &plan, codec);
    return HB_OK;
}

static hb_status_t add_stages(hb_pipeline_t *pipeline, const hb_audio_source_t *source, const hb_job_audio_t *audio,
                              const hb_job_t *job, AVCodecParameters *codec, hb_error_t *error)
{
    hb_work_t *reader;
    HB_TRY(
        hb_reader_open(source->title, source->track, source->range.start_us - RUN_UP_US, NULL, NULL, &reader, error));
    HB_TRY(hb_pipeline_append(pipeline, 0, reader, error));

    if (audio->copy_mask) {
        const AVCodecParameters *input = source->track->codec;
        const char *obstacle = hb_audio_copy_obstacle(input, audio->copy_mask, job->mux);
        if (!obstacle)
            return add_copying(pipeline, source, job->mux, codec, error);
        hb_log(HB_LOG_INFO, "Audio: track %d is encoded, not copied: %s %s", source->number,
               avcodec_get_name(input->codec_id), obstacle);
    }
    return add_encoding(pipeline, source, audio, job, codec, error);
}

static char *name_of(const hb_job_audio_t *audio, const hb_track_t *source, int channels)
{
    static char mono[] = "Mono", stereo[] = "Stereo", surround[] = "Surround";
    char *kept = audio->drops_name ? NULL : source->name;
    if (audio->name)
        return audio->name;
    if (audio->naming == HB_NAME_ALL_TRACKS || (audio->naming == HB_NAME_UNNAMED_TRACKS && !kept))
        return channels == 1 ? mono : channels == 2 ? stereo : surround;
    return kept;
}

bool hb_audio_is_copied(const hb_context_t *context, int index)
{
    const hb_job_audio_t *audio = &context->job->audio[index];
    return audio->copy_mask &&
           !hb_audio_copy_obstacle(context->title->audio[audio->track].codec, audio->copy_mask, context->job->mux);
}

hb_status_t hb_add_audio_pipeline(hb_runner_t *runner, hb_context_t *context, int index, hb_outputs_t *outputs,
                                  hb_error_t *error)
{
    const hb_job_audio_t *audio = &context->job->audio[index];
    const hb_audio_source_t source = {
        .title = context->title,
        .track = &context->title->audio[audio->track],
        .number = audio->track + 1,
        .range = context->timeline.range,
        .tally = &context->tally,
    };
    hb_track_t output = {
        .codec = avcodec_parameters_alloc(),
        .disposition = (source.track->disposition & KEPT_DISPOSITIONS) | (index == 0 ? AV_DISPOSITION_DEFAULT : 0),
    };
    if (!output.codec)
        return hb_fail_memory(error);
    memcpy(output.language, source.track->language, sizeof output.language);

    hb_pipeline_t pipeline = { .runner = runner };
    hb_status_t status = add_stages(&pipeline, &source, audio, context->job, output.codec, error);
    if (status != HB_OK) {
        avcodec_parameters_free(&output.codec);
        return hb_error_prefix(error, status, "%s, audio track %d", source.title->path, source.number);
    }
    output.name = name_of(audio, source.track, output.codec->ch_layout.nb_channels);
    output.time_base = (AVRational){ 1, output.codec->sample_rate };
    return hb_outputs_add(outputs, output, pipeline.last, error);
}

hb_status_t hb_add_audio_pipelines(hb_runner_t *runner, hb_context_t *context, hb_outputs_t *outputs, hb_error_t *error)
{
    for (int i = 0; i < context->job->audio_count; i++)
        HB_TRY(hb_add_audio_pipeline(runner, context, i, outputs, error));
    return HB_OK;
}
