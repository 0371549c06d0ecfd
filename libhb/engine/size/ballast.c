#include "libhb/engine/size/ballast.h"

#include "libhb/base/log.h"
#include "libhb/codec/audio_encoder.h"
#include "libhb/engine/audio/passthrough.h"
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

/* 0 for a track that is copied, lossless, or encoded by quality. */
static int stated_kbps(const hb_context_t *context, const hb_job_audio_t *audio)
{
    const AVCodecParameters *input = context->title->audio[audio->track].codec;
    const hb_mux_t mux = context->job->mux;
    if (audio->tuning.by_quality || (audio->copy_mask && !hb_audio_copy_obstacle(input, audio->copy_mask, mux)))
        return 0;
    return hb_audio_plan(audio, input, mux).bitrate_kbps;
}

hb_ballast_t hb_ballast_foresee(const hb_context_t *context)
{
    const hb_job_t *job = context->job;
    hb_ballast_t ballast = { .container_bytes = container_bytes(context),
                             .is_complete = job->subtitle_count == 0 && !job->subtitle_search.on };
    for (int i = 0; i < job->audio_count; i++) {
        const int kbps = stated_kbps(context, &job->audio[i]);
        ballast.is_complete &= kbps > 0;
        ballast.track_bytes += av_rescale(context->length_us, 125 * (int64_t)HB_MAX(kbps, 0), AV_TIME_BASE);
        ballast.container_bytes +=
            av_rescale(context->length_us, (int64_t)USUAL_AUDIO_PACKET_RATE * PER_PACKET, AV_TIME_BASE);
    }
    return ballast;
}

static hb_status_t weigh_packet(hb_work_t *work, hb_buffer_t *input, hb_error_t *error)
{
    (void)error;
    hb_ballast_t *ballast = ((scale_t *)work)->ballast;
    ballast->track_bytes += input->packet->size;
    ballast->container_bytes += PER_PACKET;
    return HB_OK;
}

/* In step, the tracks' readers share the page cache. */
static int64_t packet_time_us(const hb_buffer_t *input)
{
    const AVPacket *packet = input->packet;
    return packet->pts == AV_NOPTS_VALUE ? INT64_MIN : av_rescale_q(packet->pts, packet->time_base, AV_TIME_BASE_Q);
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
    HB_TRY(hb_runner_add(runner, &scale->work, error));
    for (int i = 0; i < outputs->count; i++) {
        /* A font is all header. */
        ballast->track_bytes += outputs->tracks[i].codec->extradata_size;
        if (outputs->ends[i])
            HB_TRY(hb_runner_link(outputs->ends[i], &scale->work, HB_PACKET_FIFO, error));
    }
    return HB_OK;
}

hb_status_t hb_ballast_weigh(hb_context_t *context, hb_ballast_t *ballast, hb_error_t *error)
{
    *ballast = (hb_ballast_t){ .container_bytes = container_bytes(context), .is_complete = true };
    hb_runner_t *runner = hb_runner_create();
    if (!runner)
        return hb_fail_memory(error);

    /* The tracks are announced when they are made for the file. */
    const hb_log_scope_t scope = hb_log_enter((hb_log_scope_t){ hb_log_current_scope().channel, .is_hushed = true });
    hb_outputs_t outputs = { 0 };
    hb_status_t status = assemble(runner, context, &outputs, ballast, error);
    hb_log_enter(scope);
    if (status == HB_OK && outputs.count > 0) {
        status = hb_team_start(context->team, runner, error);
        if (status == HB_OK)
            status = hb_team_wait(context->team, runner, error);
    }
    hb_outputs_clear(&outputs);
    hb_runner_close(&runner);
    hb_tally_reset(&context->tally);
    return status;
}
