#include "libhb/engine/subtitle/pipelines.h"

#include "libhb/engine/subtitle/burner.h"
#include "libhb/engine/subtitle/feeder.h"
#include "libhb/engine/subtitle/loading.h"
#include "libhb/engine/subtitle/plan.h"
#include "libhb/filter/typesetter.h"
#include "libhb/job/language.h"

#include <libavformat/avformat.h>
#include <libavutil/avstring.h>

#include <stdlib.h>
#include <string.h>

static hb_status_t open_track(hb_subtitles_t *self, const hb_job_subtitle_t *choice, hb_error_t *error)
{
    const hb_title_t *title = self->context->title;
    if (choice->track >= title->subtitle_count)
        return hb_fail(error, HB_ERR_INVALID, "%s has no subtitle track %d", title->path, choice->track + 1);
    hb_subtitle_track_t *track = &self->tracks[self->count++];
    track->choice = choice;
    if (choice->track >= 0) {
        track->source = title->subtitles[choice->track];
        track->label = av_asprintf("track %d (%s)", choice->track + 1, track->source.language);
    } else {
        av_strlcpy(track->source.language, choice->language[0] ? choice->language : "und", sizeof choice->language);
        track->label = av_asprintf("file %s", choice->path);
    }
    if (!track->label)
        return hb_fail_memory(error);
    return choice->track >= 0 ? hb_subtitle_plan(self, track, error) : hb_subtitle_load_file(self, track, error);
}

hb_status_t hb_subtitles_open(const hb_context_t *context, hb_subtitles_t **subtitles, hb_error_t *error)
{
    const hb_job_t *job = context->job;
    *subtitles = NULL;
    if (job->subtitle_count == 0)
        return HB_OK;
    hb_subtitles_t *self = *subtitles = calloc(1, sizeof *self + job->subtitle_count * sizeof self->tracks[0]);
    if (!self)
        return hb_fail_memory(error);
    self->context = context;
    pthread_mutex_init(&self->lock, NULL);

    hb_status_t status = HB_OK;
    for (int i = 0; i < job->subtitle_count && status == HB_OK; i++)
        status = open_track(self, &job->subtitles[i], error);
    if (status != HB_OK)
        hb_subtitles_close(subtitles);
    return status;
}

hb_status_t hb_add_subtitle_burner(hb_pipeline_t *pipeline, hb_context_t *context, hb_subtitles_t *subtitles,
                                   hb_error_t *error)
{
    if (!subtitles || !subtitles->burned)
        return HB_OK;
    hb_work_t *burner;
    HB_TRY(hb_subtitle_burner_open(subtitles, &context->tally, &burner, error));
    return hb_pipeline_append(pipeline, HB_PICTURE_FIFO, burner, error);
}

hb_status_t hb_subtitles_font_hash(const hb_subtitles_t *subtitles, uint64_t *hash, hb_error_t *error)
{
    *hash = 0;
    const bool burns_text = subtitles && subtitles->burned && subtitles->burned->form != HB_CUE_BITMAP;
    return burns_text ? hb_typesetter_font_hash(hash, error) : HB_OK;
}

/* The source's default stands unless the job names one, or burns a track in that it would be shown over. */
static int disposition_of(const hb_subtitles_t *self, const hb_subtitle_track_t *track)
{
    int disposition = track->source.disposition;
    for (int i = 0; i < self->count; i++) {
        if (self->tracks[i].choice->is_default || self->burned || !self->context->job->keeps_default_subtitle)
            disposition &= ~AV_DISPOSITION_DEFAULT;
    }
    return disposition | (track->choice->is_default ? AV_DISPOSITION_DEFAULT : 0) |
           (track->drops_unforced ? AV_DISPOSITION_FORCED : 0);
}

static hb_status_t add_track(hb_runner_t *runner, hb_subtitles_t *self, const hb_subtitle_track_t *track,
                             hb_outputs_t *outputs, hb_error_t *error)
{
    hb_track_t output = {
        .codec = avcodec_parameters_alloc(),
        .name = track->choice->name || track->choice->drops_name ? track->choice->name : track->source.name,
        .disposition = disposition_of(self, track),
    };
    const char *language = track->source.language;
    if (track->choice->path && self->context->job->mux != HB_MUX_MP4)
        language = hb_language_library_code(language);
    av_strlcpy(output.language, language, sizeof output.language);

    hb_work_t *feeder = NULL;
    hb_status_t status =
        output.codec ? hb_subtitle_feeder_open(self, track, &output, &feeder, error) : hb_fail_memory(error);
    if (status == HB_OK)
        status = hb_runner_add(runner, feeder, error);
    if (status == HB_OK)
        return hb_outputs_add(outputs, output, feeder, error);
    avcodec_parameters_free(&output.codec);
    return status;
}

static bool has_script(const hb_subtitles_t *self, hb_subtitle_fate_t fate)
{
    for (int i = 0; i < self->count; i++) {
        if (self->tracks[i].fate == fate && hb_subtitle_codec(&self->tracks[i]) == AV_CODEC_ID_ASS)
            return true;
    }
    return false;
}

bool hb_subtitles_use_attachment(const hb_subtitles_t *subtitles, const hb_track_t *attachment)
{
    return subtitles && hb_attachment_is_font(attachment) &&
           (has_script(subtitles, HB_SUBTITLE_COPIED) || has_script(subtitles, HB_SUBTITLE_BURNED));
}

static hb_status_t add_font(const hb_track_t *font, hb_outputs_t *outputs, hb_error_t *error)
{
    hb_track_t output = { .codec = avcodec_parameters_alloc(), .time_base = { 1, 1000 }, .tags = font->tags };
    if (output.codec && avcodec_parameters_copy(output.codec, font->codec) >= 0)
        return hb_outputs_add(outputs, output, NULL, error);
    avcodec_parameters_free(&output.codec);
    return hb_fail_memory(error);
}

hb_status_t hb_add_subtitle_pipelines(hb_runner_t *runner, hb_context_t *context, hb_subtitles_t *subtitles,
                                      hb_outputs_t *outputs, hb_error_t *error)
{
    if (!subtitles)
        return HB_OK;
    hb_subtitles_log_plan(subtitles);
    for (int i = 0; i < subtitles->count; i++) {
        const hb_subtitle_track_t *track = &subtitles->tracks[i];
        if (track->fate == HB_SUBTITLE_COPIED || track->fate == HB_SUBTITLE_CONVERTED)
            HB_TRY(add_track(runner, subtitles, track, outputs, error));
    }

    const hb_title_t *title = context->title;
    for (int i = 0; i < title->attachment_count; i++) {
        if (hb_attachment_is_font(&title->attachments[i]) && has_script(subtitles, HB_SUBTITLE_COPIED))
            HB_TRY(add_font(&title->attachments[i], outputs, error));
    }
    return HB_OK;
}

void hb_subtitles_close(hb_subtitles_t **subtitles)
{
    hb_subtitles_t *self = *subtitles;
    if (!self)
        return;
    for (int i = 0; i < self->count; i++) {
        hb_subtitle_track_t *track = &self->tracks[i];
        avcodec_parameters_free(&track->file_codec);
        av_free(track->label);
        hb_cues_clear(&track->cues);
    }
    pthread_mutex_destroy(&self->lock);
    free(self);
    *subtitles = NULL;
}
