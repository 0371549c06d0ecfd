#include "libhb/engine/segment/key.h"

#include "libhb/base/error.h"
#include "libhb/base/hash.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* To be raised only by a release that makes other pictures from the same job. */
#define PICTURE_REVISION 1

static uint64_t hash_source(uint64_t hash, const hb_context_t *context)
{
    const hb_title_video_t *video = &context->title->video;
    const hb_orientation_t turn = video->orientation;
    const hb_colorimetry_t color = video->color;
    const int64_t facts[] = {
        video->track.codec->codec_id,
        video->width,
        video->height,
        turn.transpose,
        turn.flip_x,
        turn.flip_y,
        color.primaries,
        color.transfer,
        color.matrix,
        color.range,
        color.chroma_location,
        video->hdr.light.MaxCLL,
        video->hdr.display.max_luminance.num,
        context->timeline.time_base.den,
        context->timeline.first_frame,
    };
    for (size_t i = 0; i < HB_COUNT(facts); i++)
        hash = hb_hash_number(hash, facts[i]);
    for (int i = 0; i < context->chapters.count; i++)
        hash = hb_hash_number(hash, context->chapters.entries[i].start_us);
    return hb_hash(hash, video->track.codec->extradata, video->track.codec->extradata_size);
}

/* Subtitles may be burned in, by the container's choice too, and the video's packets say nothing of them: for those,
 * size and date stand in. */
static uint64_t hash_subtitle_files(uint64_t hash, const hb_job_t *job)
{
    for (int i = 0; i < job->subtitle_count; i++) {
        hash = hb_hash_number(hash, job->mux);
        struct stat file;
        if (stat(job->subtitles[i].path ? job->subtitles[i].path : job->source, &file) == 0)
            hash = hb_hash_number(hb_hash_number(hb_hash_number(hash, file.st_size), file.st_mtim.tv_sec),
                                  file.st_mtim.tv_nsec);
    }
    return hash;
}

hb_status_t hb_job_resume_key(const hb_context_t *context, const AVCodecParameters *output, uint64_t *key,
                              hb_error_t *error)
{
    char *settings = hb_job_video_key(context->job);
    if (!settings)
        return hb_fail_memory(error);
    uint64_t hash = hb_hash(PICTURE_REVISION, settings, strlen(settings));
    free(settings);

    hash = hb_hash(hash, output->extradata, output->extradata_size);
    *key = hash_subtitle_files(hash_source(hash, context), context->job);
    return HB_OK;
}
