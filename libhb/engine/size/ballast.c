#include "libhb/engine/size/ballast.h"

#include "libhb/base/log.h"
#include "libhb/codec/audio_encoder.h"
#include "libhb/engine/audio/pipelines.h"
#include "libhb/engine/subtitle/pipelines.h"

#include <string.h>

/* Roughly what the muxers add, in bytes. The check of the finished file catches the rest. */
enum {
    PER_FILE = 1200,
    PER_TRACK = 500,
    PER_CHAPTER = 80,
    PER_MP4_PICTURE = 16,
    PER_PACKET = 8,
};

#define USUAL_AUDIO_PACKET_RATE 47

typedef struct scale {
    hb_work_t work;
    hb_ballast_t *ballast;
    hb_tally_t *tally;
} scale_t;

static int64_t container_bytes(const hb_context_t *context)
{
    const hb_job_t *job = context->job;
    const int64_t pictures = av_rescale_q(context->length_us, AV_TIME_BASE_Q, av_inv_q(context->video.frame_rate));
    int64_t bytes = PER_FILE + PER_TRACK * job->audio_count + (int64_t)PER_CHAPTER * context->chapters.count +
                    pictures * (job->mux == HB_MUX_MP4 ? PER_MP4_PICTURE : PER_PACKET);
    for (const AVDictionaryEntry *tag = NULL; (tag = av_dict_get(job->metadata, "", tag, AV_DICT_IGNORE_SUFFIX));)
        bytes += (int64_t)(strlen(tag->key) + strlen(tag->value));
    return bytes;
}

static bool keeps_its_rate(enum AVCodecID codec)
{
    return codec == AV_CODEC_ID_AC3 || codec == AV_CODEC_ID_EAC3 || codec == AV_CODEC_ID_DTS ||
           codec == AV_CODEC_ID_MP2 || av_get_exact_bits_per_sample(codec) > 0;
}

/* 0 for a track that is lossless, encoded by quality, or copied at a rate that may vary. */
static int stated_kbps(const hb_context_t *context, int index)
{
    const hb_job_audio_t *audio = &context->job->audio[index];
    const AVCodecParameters *input = context->title->audio[audio->track].codec;
    if (hb_audio_is_copied(context, index))
        return keeps_its_rate(input->codec_id) ? av_clipl_int32(input->bit_rate / 1000) : 0;
    return audio->tuning.by_quality ? 0 : hb_audio_plan(audio, input, context->job->mux).bitrate_kbps;
}

hb_ballast_t hb_ballast_foresee(const hb_context_t *context)
{
    const hb_job_t *job = context->job;
    hb_ballast_t ballast = { .container_bytes = container_bytes(context),
                             .is_complete = job->subtitle_count == 0 && !job->subtitle_search.on };
    for (int i = 0; i < job->audio_count; i++) {
        const int kbps = stated_kbps(context, i);
        ballast.is_complete &= kbps > 0;
        ballast.track_bytes += av_rescale(context->length_us, 125 * (int64_t)HB_MAX(kbps, 0), AV_TIME_BASE);
        ballast.container_bytes +=
            av_rescale(context->length_us, (int64_t)USUAL_AUDIO_PACKET_RATE * PER_PACKET, AV_TIME_BASE);
    }
    return ballast;
}

/* In step, the tracks' readers share the page cache. */
static int64_t packet_time_us(const hb_buffer_t *input)
{
    const AVPacket *packet = input->packet;
    return packet->pts == AV_NOPTS_VALUE ? INT64_MIN : av_rescale_q(packet->pts, packet->time_base, AV_TIME_BASE_Q);
}

static hb_status_t weigh_packet(hb_work_t *work, hb_buffer_t *input, hb_error_t *error)
{
    (void)error;
    scale_t *self = (scale_t *)work;
    self->ballast->track_bytes += input->packet->size;
    self->ballast->container_bytes += PER_PACKET;
    self->tally->encoded_us = HB_MAX(self->tally->encoded_us, packet_time_us(input));
    return HB_OK;
}

static hb_status_t assemble(hb_runner_t *runner, hb_context_t *context, hb_outputs_t *outputs, hb_ballast_t *ballast,
                            hb_error_t *error)
{
    static const hb_work_class_t class = { .name = "track scale", .work = weigh_packet, .due = packet_time_us };

    HB_TRY(hb_add_audio_pipelines(runner, context, outputs, error));
    HB_TRY(hb_add_subtitle_pipelines(runner, context, context->subtitles, outputs, error));
    if (outputs->count == 0)
        return HB_OK;
    scale_t *scale = hb_work_create(&class, sizeof *scale);
    if (!scale)
        return hb_fail_memory(error);
    scale->ballast = ballast;
    scale->tally = &context->tally;
    HB_TRY(hb_runner_add(runner, &scale->work, error));
    for (int i = 0; i < outputs->count; i++) {
        /* A font is all header. */
        ballast->track_bytes += outputs->tracks[i].codec->extradata_size;
        if (outputs->ends[i])
            HB_TRY(hb_runner_link(outputs->ends[i], &scale->work, HB_PACKET_FIFO, error));
    }
    return HB_OK;
}

hb_status_t hb_ballast_add_scale(hb_runner_t *runner, hb_context_t *context, hb_ballast_t *ballast, bool *has_tracks,
                                 hb_error_t *error)
{
    *ballast = (hb_ballast_t){ .container_bytes = container_bytes(context), .is_complete = true };

    /* The tracks are announced when they are made for the file. */
    const hb_log_scope_t scope = hb_log_enter((hb_log_scope_t){ hb_log_current_scope().channel, .is_hushed = true });
    hb_outputs_t outputs = { 0 };
    const hb_status_t status = assemble(runner, context, &outputs, ballast, error);
    hb_log_enter(scope);
    *has_tracks = outputs.count > 0;
    hb_outputs_clear(&outputs);
    return status;
}
