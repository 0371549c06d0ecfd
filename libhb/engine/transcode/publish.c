/* What becomes of the output once the stages have ended. */
#include "libhb/engine/transcode/private.h"

#include "libhb/base/path.h"
#include "libhb/base/thread.h"
#include "libhb/engine/verdict.h"

#include <stdlib.h>

static hb_status_t publish_if_allowed(hb_transcode_t *self, hb_error_t *error)
{
    hb_destination_t *destination = self->destination;
    if (self->may_publish && !destination->direct && !self->may_publish(self->opaque, destination->path))
        return hb_fail(error, HB_ERR_CANCELED, "canceled before writing %s", destination->path);
    return hb_destination_publish(destination, error);
}

/* An incomplete result is kept, but never under the name that stands for a complete one. */
static hb_status_t publish(hb_transcode_t *self, hb_error_t *error)
{
    /* First, while the destination still has the name that the note goes by. */
    if (!self->destination->direct)
        hb_crash_note_discard(self->destination->path);
    hb_error_t flaw;
    hb_status_t verdict = hb_judge_completeness(&self->context, &flaw);
    if (verdict == HB_OK)
        return publish_if_allowed(self, error);
    if (verdict != HB_ERR_INCOMPLETE || self->destination->direct)
        return hb_fail(error, verdict, "%s", flaw.message);

    HB_TRY(hb_destination_divert(self->destination, "incomplete", self->context.job->source, error));
    HB_TRY(publish_if_allowed(self, error));
    return hb_fail(error, verdict, "%s; what could be read is in %s", flaw.message, self->destination->path);
}

hb_status_t hb_transcode_deliver(hb_transcode_t *self, hb_status_t status, hb_error_t *error)
{
    self->seconds = (double)(hb_team_clock_ns(self->context.team) - self->start_ns) / HB_NS_PER_SECOND;
    if (status == HB_OK && self->destination)
        status = publish(self, error);
    else if (status == HB_ERR_INVALID && self->context.tally.frames == 0 && self->context.title->cut_short)
        hb_error_add_prefix(error, "the source is truncated");
    self->has_result = status == HB_OK || status == HB_ERR_INCOMPLETE;
    return status;
}

int hb_transcode_output_fd(const hb_transcode_t *self)
{
    return self->destination->fd;
}

void hb_transcode_discard(const hb_job_t *job)
{
    /* Opening it would fail on a full disk, and block on a pipe. */
    hb_destination_t destination = { .name = job->destination, .path = hb_path_follow_links(job->destination) };
    if (destination.path) {
        hb_store_discard(job, &destination);
        hb_crash_note_discard(destination.path);
    }
    free(destination.path);
}
