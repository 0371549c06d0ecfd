#include "libhb/engine/subtitle/search.h"

#include "libhb/base/error.h"
#include "libhb/base/log.h"
#include "libhb/engine/subtitle/pass.h"
#include "libhb/engine/subtitle/pipelines.h"
#include "libhb/job/language.h"

#include <libavcodec/avcodec.h>

#include <stdlib.h>
#include <string.h>

/* A track is sparse if the fullest has more than this many times its cues. */
#define SPARSE_RATIO 10

typedef struct candidate {
    int track;
    const hb_track_t *source;
    AVCodecContext *decoder;
    int64_t cues, forced_cues;
} candidate_t;

typedef struct search {
    candidate_t *candidates;
    int count;
} search_t;

static bool is_candidate(const hb_context_t *context, const hb_track_t *track)
{
    const enum AVCodecID codec = track->codec->codec_id;
    return (codec == AV_CODEC_ID_HDMV_PGS_SUBTITLE || codec == AV_CODEC_ID_DVD_SUBTITLE) &&
           hb_language_equal(track->language, context->title->audio[context->job->audio[0].track].language);
}

bool hb_subtitle_search_is_needed(const hb_context_t *context)
{
    const hb_job_t *job = context->job;
    if (!job->subtitle_search.on || job->audio_count == 0)
        return false;
    int count = 0;
    for (int i = 0; i < context->title->subtitle_count; i++)
        count += is_candidate(context, &context->title->subtitles[i]);
    return count >= (job->subtitle_search.forced_only ? 1 : 2);
}

static hb_status_t open_candidate(candidate_t *candidate, hb_error_t *error)
{
    const AVCodec *codec = avcodec_find_decoder(candidate->source->codec->codec_id);
    candidate->decoder = avcodec_alloc_context3(codec);
    int code = candidate->decoder ? avcodec_parameters_to_context(candidate->decoder, candidate->source->codec)
                                  : AVERROR(ENOMEM);
    if (code >= 0)
        code = avcodec_open2(candidate->decoder, codec, NULL);
    return code >= 0 ? HB_OK
                     : hb_fail(error, HB_ERR_FAILED, "cannot search subtitle track %d: %s", candidate->track + 1,
                               av_err2str(code));
}

static candidate_t *candidate_for(const search_t *self, int stream_index)
{
    for (int i = 0; i < self->count; i++) {
        if (self->candidates[i].source->stream_index == stream_index)
            return &self->candidates[i];
    }
    return NULL;
}

static bool wants_stream(void *opaque, int index)
{
    return candidate_for(opaque, index) != NULL;
}

static hb_status_t count_cue(void *opaque, const AVPacket *packet, hb_error_t *error)
{
    candidate_t *candidate = candidate_for(opaque, packet->stream_index);
    if (!candidate)
        return HB_OK;
    AVPacket *copy = av_packet_clone(packet);
    if (!copy)
        return hb_fail_memory(error);
    AVSubtitle subtitle;
    int is_ready = 0;
    avcodec_decode_subtitle2(candidate->decoder, &subtitle, &is_ready, copy);
    av_packet_free(&copy);
    if (!is_ready)
        return HB_OK;

    /* In a track that is marked as forced, every cue is. */
    bool is_forced = subtitle.num_rects > 0 && (candidate->source->disposition & AV_DISPOSITION_FORCED);
    for (unsigned i = 0; i < subtitle.num_rects; i++)
        is_forced |= (subtitle.rects[i]->flags & AV_SUBTITLE_FLAG_FORCED) != 0;
    candidate->cues += subtitle.num_rects > 0;
    candidate->forced_cues += is_forced;
    avsubtitle_free(&subtitle);
    return HB_OK;
}

static hb_status_t count_cues(search_t *self, hb_context_t *context, hb_error_t *error)
{
    const hb_title_t *title = context->title;
    for (int i = 0; i < title->subtitle_count; i++) {
        if (!is_candidate(context, &title->subtitles[i]))
            continue;
        self->candidates[self->count] = (candidate_t){ .track = i, .source = &title->subtitles[i] };
        HB_TRY(open_candidate(&self->candidates[self->count++], error));
    }
    const hb_subtitle_pass_t pass = { context, hb_interrupt_callback(&context->interrupt), wants_stream, count_cue,
                                      self };
    return hb_interrupt_overrule(&context->interrupt, hb_subtitle_pass_run(&pass, error), error);
}

/* NULL if none fits. */
static const candidate_t *choose(const search_t *self, bool forced_only)
{
    const candidate_t *forced = NULL, *sparsest = NULL;
    int64_t most = 0;
    for (const candidate_t *each = self->candidates; each < self->candidates + self->count; each++) {
        if (each->forced_cues > 0 && (!forced || each->forced_cues < forced->forced_cues))
            forced = each;
        if (each->cues > 0 && (!sparsest || each->cues < sparsest->cues))
            sparsest = each;
        most = HB_MAX(most, each->cues);
    }
    if (forced && forced_only)
        return forced;
    return sparsest && sparsest->cues * SPARSE_RATIO < most ? sparsest : NULL;
}

static void remove_subtitle(hb_job_t *job, int index)
{
    free(job->subtitles[index].name);
    job->subtitle_count--;
    memmove(&job->subtitles[index], &job->subtitles[index + 1], (job->subtitle_count - index) * sizeof *job->subtitles);
}

/* The find takes its roles from any track that had them, and the place of one with the same cues. */
static hb_status_t adopt(hb_job_t *job, const candidate_t *found, hb_error_t *error)
{
    const hb_subtitle_search_t *wish = &job->subtitle_search;
    const hb_job_subtitle_t subtitle = {
        .track = found->track,
        .burn = wish->burn,
        .is_default = wish->is_default,
        .forced_only = wish->forced_only && found->forced_cues > 0,
    };
    const bool is_whole = !subtitle.forced_only || found->forced_cues == found->cues;
    for (int i = 0; i < job->subtitle_count; i++) {
        const hb_job_subtitle_t *other = &job->subtitles[i];
        /* All of its cues are in the picture already. */
        if (other->track == found->track && other->burn && (!other->forced_only || subtitle.forced_only))
            return HB_OK;
    }
    for (int i = job->subtitle_count - 1; i >= 0; i--) {
        hb_job_subtitle_t *other = &job->subtitles[i];
        other->burn &= !subtitle.burn;
        other->is_default &= !subtitle.is_default;
        if (other->track == found->track && (other->forced_only ? subtitle.forced_only : is_whole))
            remove_subtitle(job, i);
    }

    hb_job_subtitle_t *list = realloc(job->subtitles, (job->subtitle_count + 1) * sizeof *list);
    if (!list)
        return hb_fail_memory(error);
    memmove(list + 1, list, job->subtitle_count++ * sizeof *list);
    list[0] = subtitle;
    job->subtitles = list;
    return HB_OK;
}

static hb_status_t conclude(const search_t *self, hb_context_t *context, hb_error_t *error)
{
    const candidate_t *found = choose(self, context->job->subtitle_search.forced_only);
    if (!found) {
        hb_log(HB_LOG_INFO, "Foreign audio search: no subtitle track fits");
        return HB_OK;
    }
    hb_log(HB_LOG_INFO, "Foreign audio search: found subtitle track %d (%s)", found->track + 1,
           found->source->language);
    hb_subtitles_close(&context->subtitles);
    HB_TRY(adopt(context->job, found, error));
    return hb_subtitles_open(context, &context->subtitles, error);
}

hb_status_t hb_subtitle_search_run(hb_context_t *context, hb_error_t *error)
{
    search_t self = { .candidates = calloc(context->title->subtitle_count, sizeof *self.candidates) };
    if (!self.candidates)
        return hb_fail_memory(error);
    hb_log(HB_LOG_INFO, "Foreign audio search: reading the source's subtitles");
    hb_status_t status = count_cues(&self, context, error);
    if (status == HB_OK)
        status = conclude(&self, context, error);
    for (int i = 0; i < self.count; i++)
        avcodec_free_context(&self.candidates[i].decoder);
    free(self.candidates);
    return status;
}
