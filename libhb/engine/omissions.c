#include "libhb/engine/omissions.h"

#include "libhb/base/log.h"
#include "libhb/engine/subtitle/pipelines.h"

#include <libavformat/avformat.h>
#include <libavutil/bprint.h>

static bool takes_audio(const hb_job_t *job, int track)
{
    for (int i = 0; i < job->audio_count; i++) {
        if (job->audio[i].track == track)
            return true;
    }
    return false;
}

static bool takes_subtitle(const hb_job_t *job, int track)
{
    for (int i = 0; i < job->subtitle_count; i++) {
        if (job->subtitles[i].track == track)
            return true;
    }
    return false;
}

static void start_item(AVBPrint *line)
{
    if (line->len > 0)
        av_bprintf(line, "; ");
}

static void name_tracks(AVBPrint *line, const hb_job_t *job, const hb_track_t *tracks, int count,
                        bool (*takes)(const hb_job_t *, int), const char *kind, const char *flag)
{
    int named = 0;
    for (int i = 0; i < count; i++) {
        if (takes(job, i))
            continue;
        if (named++ == 0)
            start_item(line);
        av_bprintf(line, "%s %d (%s)", named == 1 ? kind : ",", i + 1, tracks[i].language);
    }
    if (named > 0)
        av_bprintf(line, ", which %s keeps", flag);
}

static void name_count(AVBPrint *line, int count, const char *thing)
{
    if (count == 0)
        return;
    start_item(line);
    av_bprintf(line, "%d %s%s", count, thing, count == 1 ? "" : "s");
}

static void name_attachments(AVBPrint *line, const hb_context_t *context)
{
    const hb_title_t *title = context->title;
    int covers = 0, videos = 0, files = 0, data = 0;
    for (const hb_track_t *track = title->attachments; track < title->attachments + title->attachment_count; track++) {
        if (track->disposition & AV_DISPOSITION_ATTACHED_PIC)
            covers++;
        else if (track->codec->codec_type == AVMEDIA_TYPE_VIDEO)
            videos++;
        else if (track->codec->codec_type != AVMEDIA_TYPE_ATTACHMENT)
            data++;
        else
            files += !hb_subtitles_use_attachment(context->subtitles, track);
    }
    name_count(line, covers, "cover picture");
    name_count(line, videos, "other video track");
    name_count(line, files, "attached file");
    name_count(line, data, "data track");
}

void hb_log_omissions(const hb_context_t *context)
{
    const hb_title_t *title = context->title;
    const hb_job_t *job = context->job;

    AVBPrint line;
    av_bprint_init(&line, 0, AV_BPRINT_SIZE_UNLIMITED);
    name_tracks(&line, job, title->audio, title->audio_count, takes_audio, "audio", "--all-audio");
    name_tracks(&line, job, title->subtitles, title->subtitle_count, takes_subtitle, "subtitle", "--all-subtitles");
    if (title->attachment_count > 0)
        name_attachments(&line, context);
    if (!job->chapter_markers && title->chapter_count > 1)
        name_count(&line, title->chapter_count, "chapter");
    /* A picture that is tone-mapped has no use for it. */
    if (title->video.dynamic_hdr && !context->copy && context->video.color.transfer == title->video.color.transfer) {
        start_item(&line);
        av_bprintf(&line, "%s metadata", hb_dynamic_hdr_name(title->video.dynamic_hdr));
    }
    if (line.len > 0)
        hb_log(HB_LOG_INFO, "Left out: %s", line.str);
    av_bprint_finalize(&line, NULL);

    if (job->ipod_atom && job->mux == HB_MUX_MP4)
        hb_log(HB_LOG_WARNING, "the output lacks the atom that an iPod of the 5th generation needs");

    const AVDictionaryEntry *location = av_dict_get(job->metadata, "location", NULL, 0);
    if (location)
        hb_log(HB_LOG_INFO, "The output keeps the location where this was recorded (%s); --no-metadata drops it",
               location->value);
}
