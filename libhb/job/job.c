#include "libhb/job/job.h"

#include "libhb/base/error.h"
#include "libhb/job/geometry.h"

#include <stdlib.h>
#include <string.h>

/* The members that a job owns, as an initialiser for an array of char **. */
#define OWNED_STRINGS(job)                                                                                             \
    {                                                                                                                  \
        &(job)->source, &(job)->destination, &(job)->video.preset, &(job)->video.tune, &(job)->video.profile,          \
            &(job)->video.level, &(job)->video.options                                                                 \
    }

void hb_job_close(hb_job_t **job)
{
    if (!*job)
        return;
    char **strings[] = OWNED_STRINGS(*job);
    for (size_t i = 0; i < HB_COUNT(strings); i++)
        free(*strings[i]);
    free((*job)->audio);
    free(*job);
    *job = NULL;
}

hb_status_t hb_job_copy(const hb_job_t *job, hb_job_t **copy, hb_error_t *error)
{
    hb_job_t *self = malloc(sizeof *self);
    if (!self)
        return hb_fail_memory(error);
    *self = *job;

    self->audio = calloc((size_t)job->audio_count + 1, sizeof *self->audio);
    bool complete = self->audio != NULL;
    for (int i = 0; complete && i < job->audio_count; i++)
        self->audio[i] = job->audio[i];

    char **strings[] = OWNED_STRINGS(self);
    for (size_t i = 0; i < HB_COUNT(strings); i++) {
        if (*strings[i]) {
            *strings[i] = strdup(*strings[i]);
            complete = complete && *strings[i];
        }
    }
    if (!complete) {
        hb_job_close(&self);
        return hb_fail_memory(error);
    }
    *copy = self;
    return HB_OK;
}

hb_status_t hb_job_check_against(const hb_job_t *job, const hb_title_t *title, hb_error_t *error)
{
    HB_TRY(hb_crop_check(job->picture.crop, title->video.width, title->video.height, error));
    for (int i = 0; i < job->audio_count; i++) {
        if (job->audio[i].track >= title->audio_count)
            return hb_fail(error, HB_ERR_INVALID,
                           "Audio.AudioList[%d].Track: there is no track %d; the source has %d, counted from 0", i,
                           job->audio[i].track, title->audio_count);
    }
    if (title->duration_us > 0 && job->range.start_us >= title->duration_us)
        return hb_fail(error, HB_ERR_INVALID, "Source.Range.Start: %.3f s is past the end of the source, at %.3f s",
                       (double)job->range.start_us / 1e6, (double)title->duration_us / 1e6);
    return HB_OK;
}
