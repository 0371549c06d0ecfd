/* An estimate of a job. It never opens the destination, nor the folder of the job's segments. */
#include "libhb/engine/transcode/private.h"

#include "libhb/base/log.h"
#include "libhb/base/thread.h"
#include "libhb/engine/estimate/forecast.h"
#include "libhb/engine/estimate/video.h"
#include "libhb/engine/size/target.h"
#include "libhb/job/json.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct forecaster {
    hb_work_t work;
    hb_transcode_t *transcode;
    const hb_profile_t *profile;
} forecaster_t;

static const hb_transcode_mode_t *real_mode(const hb_transcode_t *self)
{
    return self->size.target ? &hb_sized_mode : &hb_plain_mode;
}

static double seconds_since_opening(hb_transcode_t *self)
{
    return (double)(hb_team_clock_ns(self->context.team) - self->opened_ns) / HB_NS_PER_SECOND;
}

static hb_status_t prepare(hb_transcode_t *self, const hb_run_params_t *params, hb_error_t *error)
{
    self->opened_ns = hb_clock_ns();
    HB_TRY(hb_plain_open_source(self, params, error));
    hb_job_t *job = self->context.job;
    if (job->video.target_bytes)
        HB_TRY(hb_target_open(&self->context, &self->size, error));

    job->execution.resume = false;
    free(job->execution.work_dir);
    job->execution.work_dir = NULL;
    free(job->destination);
    job->destination = strdup("a temporary file");
    return job->destination ? hb_plain_start_up(self, error) : hb_fail_memory(error);
}

/* A short job is simply run, into a file that has no name. */
static hb_status_t rehearse(hb_transcode_t *self, hb_error_t *error)
{
    hb_context_t *context = &self->context;
    HB_TRY(hb_destination_open_scratch(context->job->destination, &self->destination, error));
    const hb_status_t status = real_mode(self)->run(self, error);
    if (status == HB_ERR_INCOMPLETE)
        hb_log(HB_LOG_WARNING, "%s", error->message);
    else
        HB_TRY(status);

    struct stat file;
    if (fstat(self->destination->fd, &file) != 0)
        return hb_fail(error, HB_ERR_FAILED, "cannot measure %s: %s", self->destination->name, strerror(errno));
    context->length_us = context->tally.end_us;
    self->estimate = hb_forecast_from_rehearsal(context, file.st_size, seconds_since_opening(self));
    self->estimate.is_incomplete = status == HB_ERR_INCOMPLETE;
    return HB_OK;
}

static hb_status_t forecast(hb_work_t *work, hb_error_t *error)
{
    const forecaster_t *forecaster = (forecaster_t *)work;
    hb_transcode_t *self = forecaster->transcode;
    HB_TRY(hb_forecast(&self->context, forecaster->profile, &self->size, self->opened_ns, &self->estimate, error));
    hb_work_stop(work);
    return HB_OK;
}

static hb_status_t sample(hb_transcode_t *self, const hb_profile_t *profile, hb_error_t *error)
{
    static const hb_work_class_t class = { .name = "estimate", .produce = forecast };
    hb_context_t *context = &self->context;
    const bool is_incomplete = context->title->cut_short && profile->end_us < context->timeline.range.end_us;
    context->length_us = profile->end_us - context->timeline.range.start_us;
    if (is_incomplete)
        hb_log(HB_LOG_WARNING, "%s is truncated: the estimate is of the %.1f s that can be read", context->title->path,
               (double)context->length_us / AV_TIME_BASE);

    self->runner = hb_runner_create();
    forecaster_t *forecaster = self->runner ? hb_work_create(&class, sizeof *forecaster) : NULL;
    if (!forecaster)
        return hb_fail_memory(error);
    forecaster->transcode = self;
    forecaster->profile = profile;
    HB_TRY(hb_runner_add(self->runner, &forecaster->work, error));
    hb_transcode_begin(self, context->length_us);
    HB_TRY(hb_transcode_deliver(self, hb_transcode_run_stages(self, error), error));
    self->estimate.is_incomplete = is_incomplete;
    hb_transcode_report_success(self);
    return HB_OK;
}

static hb_status_t run(hb_transcode_t *self, hb_error_t *error)
{
    hb_context_t *context = &self->context;
    if (context->length_us > 0 && hb_video_is_short(context, context->length_us))
        return rehearse(self, error);

    hb_profile_t profile;
    hb_status_t status = hb_profile_open(&profile, context, error);
    if (status == HB_OK)
        status = hb_video_is_short(context, profile.end_us - context->timeline.range.start_us)
                     ? rehearse(self, error)
                     : sample(self, &profile, error);
    hb_profile_close(&profile);
    return status;
}

static hb_meter_reading_t take_reading(hb_transcode_t *self)
{
    return self->destination ? real_mode(self)->take_reading(self) : hb_plain_reading(self);
}

static json_t *range_json(hb_estimate_range_t range)
{
    return json_pack("{sf sf sf}", "Low", range.low, "Likely", range.likely, "High", range.high);
}

static json_t *add_stats(const hb_transcode_t *self, json_t *stats)
{
    const hb_estimate_t *estimate = hb_transcode_estimate(self);
    if (!estimate)
        return stats;
    const hb_estimate_range_t bytes = estimate->bytes;
    json_t *result = json_pack("{s{sI sI sI} sf sf si sb}", "Bytes", "Low", (json_int_t)bytes.low, "Likely",
                               (json_int_t)bytes.likely, "High", (json_int_t)bytes.high, "VideoSeconds",
                               estimate->video_seconds, "SampledSeconds", estimate->sampled_seconds, "Samples",
                               estimate->samples, "Incomplete", estimate->is_incomplete);
    return hb_json_with(stats, "Estimate", hb_json_with(result, "Seconds", range_json(estimate->seconds)));
}

const hb_estimate_t *hb_transcode_estimate(const hb_transcode_t *self)
{
    return self->estimate.size ? &self->estimate : NULL;
}

const hb_transcode_mode_t hb_estimate_mode = {
    .prepare = prepare, .run = run, .take_reading = take_reading, .add_stats = add_stats
};
