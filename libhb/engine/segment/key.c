#include "libhb/engine/segment/key.h"

#include "libhb/base/error.h"
#include "libhb/base/hash.h"
#include "libhb/codec/video_encoder.h"
#include "libhb/engine/subtitle/subtitles.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* To be raised only by a release that makes other pictures from the same job. */
#define PICTURE_REVISION 1

hb_status_t hb_hash_file(const char *path, uint64_t *hash, hb_error_t *error)
{
    FILE *file = fopen(path, "re");
    if (!file && errno == ENOENT)
        return HB_OK;
    uint8_t block[16384];
    for (size_t size; file && (size = fread(block, 1, sizeof block, file)) > 0;)
        *hash = hb_hash(*hash, block, size);
    const hb_status_t status =
        file && !ferror(file) ? HB_OK : hb_fail(error, HB_ERR_FAILED, "cannot read %s: %s", path, strerror(errno));
    if (file)
        fclose(file);
    return status;
}

static uint64_t hash_source(uint64_t hash, const hb_context_t *context)
{
    const hb_title_video_t *video = &context->title->video;
    const hb_orientation_t turn = video->orientation;
    const hb_colorimetry_t color = video->color;
    const int64_t facts[] = {
        video->track.codec->codec_id,
        video->width,
        video->height,
        video->pixel_format,
        video->interlace,
        video->track.time_base.num,
        video->track.time_base.den,
        context->title->origin_us,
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
        video->hdr.display.max_luminance.den,
        context->timeline.time_base.den,
        context->timeline.period,
        context->timeline.first_frame,
        context->fields.matches_fields,
        context->fields.pulldown,
        context->fields.frames,
        context->fields.assumed_order,
    };
    for (size_t i = 0; i < HB_COUNT(facts); i++)
        hash = hb_hash_number(hash, facts[i]);
    for (int i = 0; i < context->chapters.count; i++)
        hash = hb_hash_number(hash, context->chapters.entries[i].start_us);
    return hb_hash(hash, video->track.codec->extradata, video->track.codec->extradata_size);
}

/* The video's packets say nothing of subtitles that are burned in. A file of them is small enough to read; for those in
 * the source, its size and date stand in. */
static hb_status_t hash_burned_subtitles(const hb_context_t *context, uint64_t *hash, hb_error_t *error)
{
    const hb_subtitle_track_t *track = context->subtitles ? context->subtitles->burned : NULL;
    if (!track)
        return HB_OK;
    *hash = hb_hash_number(*hash, track - context->subtitles->tracks);
    if (track->choice->path)
        return hb_hash_file(track->choice->path, hash, error);

    struct stat source;
    if (stat(context->job->source, &source) != 0)
        return hb_fail(error, HB_ERR_FAILED, "cannot read %s: %s", context->job->source, strerror(errno));
    *hash = hb_hash_number(hb_hash_number(hb_hash_number(*hash, source.st_size), source.st_mtim.tv_sec),
                           source.st_mtim.tv_nsec);
    return HB_OK;
}

/* Files count by their content, so that one job is the same under any spelling of their names. */
static char *nameless_settings(const hb_job_t *job)
{
    hb_job_t *copy;
    if (hb_job_copy(job, &copy, &(hb_error_t){ 0 }) != HB_OK)
        return NULL;
    for (int i = 0; i < copy->subtitle_count; i++) {
        if (copy->subtitles[i].path)
            copy->subtitles[i].path[0] = '\0';
    }
    if (copy->picture.filters.lut.file)
        copy->picture.filters.lut.file[0] = '\0';
    char *settings = hb_job_video_key(copy);
    hb_job_close(&copy);
    return settings;
}

hb_status_t hb_job_resume_key(const hb_context_t *context, const AVCodecParameters *output, uint64_t *key,
                              hb_error_t *error)
{
    char *settings = nameless_settings(context->job);
    if (!settings)
        return hb_fail_memory(error);
    uint64_t hash = hb_hash(PICTURE_REVISION, settings, strlen(settings));
    free(settings);

    hash = hb_hash(hash, output->extradata, hb_video_parameter_sets_size(output));
    if (hb_has_short_segments(context->job))
        hash = hb_hash_number(hash, 1);
    if (context->cube)
        hash = hb_hash_number(hash, (int64_t)context->cube->hash);
    *key = hash_source(hash, context);
    return hash_burned_subtitles(context, key, error);
}
