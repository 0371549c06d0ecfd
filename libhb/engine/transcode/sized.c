/* A job with a target size: a plain one, repeated until the file fits. */
#include "libhb/engine/transcode/private.h"

#include "libhb/base/log.h"
#include "libhb/engine/size/target.h"
#include "libhb/job/json.h"

/* The stages follow from the rate, and settling that takes too long where it cannot be canceled. */
static hb_status_t prepare(hb_transcode_t *self, const hb_run_params_t *params, hb_error_t *error)
{
    HB_TRY(hb_plain_open_source(self, params, error));
    HB_TRY(hb_target_open(&self->context, &self->size, error));
    return hb_plain_open_output(self, error);
}

/* Each correction is one more pass, which has not begun while the first is being found again. */
static hb_meter_reading_t count_corrections(hb_meter_reading_t reading, int corrections)
{
    if (corrections == 0)
        return reading;
    if (reading.pass < reading.pass_count)
        reading = (hb_meter_reading_t){ .pass_count = reading.pass_count };
    reading.pass = reading.pass_count += corrections;
    return reading;
}

/* Weighing the other tracks is a pass before the video's. */
static hb_meter_reading_t take_reading(hb_transcode_t *self)
{
    hb_meter_reading_t reading = count_corrections(hb_plain_reading(self), self->corrections);
    if (self->weighing == HB_WEIGHING_NOW) {
        reading.pass_count = self->context.job->video.two_pass ? 3 : 2;
    } else if (self->weighing == HB_WEIGHING_DONE) {
        reading.pass++;
        reading.pass_count++;
    }
    return reading;
}

static hb_status_t weigh(hb_transcode_t *self, hb_ballast_t *ballast, hb_error_t *error)
{
    self->runner = hb_runner_create();
    if (!self->runner)
        return hb_fail_memory(error);
    bool has_tracks;
    hb_status_t status = hb_ballast_add_scale(self->runner, &self->context, ballast, &has_tracks, error);
    if (status == HB_OK && has_tracks) {
        hb_log(HB_LOG_INFO, "Size: measuring the sound and subtitles");
        self->weighing = HB_WEIGHING_NOW;
        hb_transcode_begin(self, self->context.length_us);
        status = hb_transcode_run_stages(self, error);
        self->weighing = HB_WEIGHING_DONE;
    }
    hb_runner_close(&self->runner);
    hb_tally_reset(&self->context.tally);
    return status;
}

static hb_status_t assemble_correction(hb_transcode_t *self, hb_error_t *error)
{
    /* All that this would say has been said. */
    const hb_log_scope_t scope = hb_log_enter((hb_log_scope_t){ hb_log_current_scope().channel, .is_hushed = true });
    hb_runner_close(&self->runner);
    hb_segments_close(&self->segments);
    hb_status_t status = hb_target_correct(&self->context, self->destination, &self->size, error);
    if (status == HB_OK)
        status = hb_plain_assemble(self, error);
    hb_log_enter(scope);
    self->corrections = self->size.count;
    return status;
}

static hb_status_t run_until_it_fits(hb_transcode_t *self, bool *is_hopeless, hb_error_t *error)
{
    for (;;) {
        HB_TRY(hb_transcode_run_stages(self, error));
        bool again = false;
        const hb_status_t status = hb_target_judge(self->destination, &self->size, &again, error);
        *is_hopeless = status == HB_ERR_INVALID;
        if (!again)
            return status;
        HB_TRY(assemble_correction(self, error));
    }
}

static hb_status_t run(hb_transcode_t *self, hb_error_t *error)
{
    HB_TRY(hb_plain_search_subtitles(self, error));
    hb_ballast_t ballast = hb_ballast_foresee(&self->context);
    if (hb_target_needs_weighing(&self->size, ballast))
        HB_TRY(weigh(self, &ballast, error));
    HB_TRY(hb_target_plan(&self->context, self->destination, ballast, &self->size, error));
    self->corrections = self->size.count;
    HB_TRY(hb_plain_assemble(self, error));

    hb_transcode_begin(self, self->context.length_us);
    bool is_hopeless = false;
    const hb_status_t status = run_until_it_fits(self, &is_hopeless, error);
    return hb_plain_conclude(self, status, is_hopeless, error);
}

static json_t *add_stats(const hb_transcode_t *self, json_t *stats)
{
    return hb_json_with(
        stats, "TargetSize",
        json_pack("{si si}", "Bitrate", self->context.job->video.bitrate_kbps, "Corrections", self->corrections));
}

const hb_transcode_mode_t hb_sized_mode = {
    .prepare = prepare, .run = run, .take_reading = take_reading, .add_stats = add_stats
};
