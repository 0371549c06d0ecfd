#include "estimate.h"

#include "apps/common/estimate_text.h"
#include "blocks.h"
#include "console.h"
#include "progress.h"
#include "report.h"

#include <sys/stat.h>

hb_status_t estimate_refuse_folder(hb_error_t *error)
{
    return cli_fail(error, HB_ERR_INVALID, "--estimate is for one file, not for a folder; name a typical file of it");
}

hb_status_t estimate_check(const request_t *request, hb_error_t *error)
{
    if (!request->estimates)
        return HB_OK;
    const char *other = request->plan       ? "--plan"
                        : request->new_plan ? "--write-plan"
                        : request->scan     ? "--scan"
                        : request->cluster  ? "--cluster"
                                            : NULL;
    if (other)
        return cli_fail(error, HB_ERR_INVALID, "--estimate does not go with %s", other);
    if (request->queue_file)
        return request->dry_run ? cli_fail(error, HB_ERR_INVALID,
                                           "--estimate does not go with --dry-run on a queue; give one of them")
                                : HB_OK;

    struct stat source;
    const bool is_folder = request->input && stat(request->input, &source) == 0 && S_ISDIR(source.st_mode);
    const bool names_title = request->title != TITLE_NOT_GIVEN || request->main_feature;
    return is_folder && !names_title ? estimate_refuse_folder(error) : HB_OK;
}

bool estimate_is_asked_for(const request_t *request, const hb_job_t *job)
{
    return request->estimates || (job && hb_job_is_estimate(job));
}

static hb_status_t print_json(hb_run_t *run, hb_error_t *error)
{
    json_t *stats = report_take_json(hb_run_stats_json(run)), *result = json_object_get(stats, "Estimate");
    const bool is_whole = json_object_set_new(result, "SequenceID", json_integer(progress_job_number())) == 0;
    if (is_whole)
        blocks_print("Estimate: ", json_incref(result));
    json_decref(stats);
    return is_whole ? HB_OK : cli_fail_memory(error);
}

hb_status_t estimate_print(const request_t *request, hb_run_t *run, bool stdout_is_free, hb_error_t *error)
{
    hb_estimate_t estimate = { .size = sizeof estimate };
    hb_status_t status = hb_run_estimate(run, &estimate, error);
    if (status != HB_OK)
        return status;
    if (estimate.samples > 1)
        console_info("Estimate: from %d samples, %.0f s of the video's %.0f s", estimate.samples,
                     estimate.sampled_seconds, estimate.video_seconds);
    if (request->json && stdout_is_free)
        status = print_json(run, error);
    else
        fprintf(stdout_is_free ? stdout : stderr, "Estimated size: %s\nEstimated time: %s\n",
                estimate_size_text(estimate.bytes).text, estimate_time_text(estimate.seconds).text);
    return status == HB_OK ? console_flush(error) : status;
}
