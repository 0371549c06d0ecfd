#include "encode.h"

#include "blocks.h"
#include "cluster.h"
#include "compose.h"
#include "console.h"
#include "estimate.h"
#include "interrupt.h"
#include "keys.h"
#include "progress.h"
#include "report.h"
#include "steps.h"
#include "titles.h"

static hb_status_t print_stats(const request_t *request, hb_run_t *run, bool stdout_is_free, hb_error_t *error)
{
    char *stats = hb_run_stats_json(run);
    if (request->stats != STATS_JSON || !stdout_is_free)
        return report_stats(stats, request->stats, stderr, error);
    blocks_print(request->json ? "Stats: " : "", report_take_json(stats));
    return console_flush(error);
}

bool encode_is_canceled(void *unused)
{
    (void)unused;
    return interrupt_has_come();
}

hb_status_t encode_job(const request_t *request, const hb_job_t *job, const hb_title_t *title, bool stdout_is_free,
                       hb_error_t *error)
{
    return encode_run(request, (hb_run_params_t){ .job = job, .title = title }, stdout_is_free, error);
}

hb_status_t encode_run(const request_t *request, hb_run_params_t params, bool stdout_is_free, hb_error_t *error)
{
    params.size = sizeof params;
    params.on_progress = progress_working;
    params.is_canceled = encode_is_canceled;
    cluster_prepare(request, &params);
    params.estimates = estimate_is_asked_for(request, params.job);
    progress_set_estimating(params.estimates);
    hb_run_t *run = NULL;
    interrupt_expect_run();
    hb_status_t status = hb_run_start(&params, &run, error);
    if (status == HB_OK) {
        interrupt_attach(run);
        status = hb_run_wait(run, error);
    } else {
        cluster_advise(error);
    }
    interrupt_detach(status);
    progress_end_job(status);

    if (status == HB_OK && params.estimates)
        status = estimate_print(request, run, stdout_is_free, error);
    if (status == HB_OK && request->stats != STATS_NONE)
        status = print_stats(request, run, stdout_is_free, error);
    hb_run_close(&run);
    if (params.estimates)
        return status;
    if (status == HB_OK)
        console_info("Encode done!");
    else if (status == HB_ERR_CANCELED)
        console_info("Encode canceled.");
    else
        console_info("Encode failed (error %d).", status);
    return status;
}

hb_status_t encode_list_job(json_t *queue, const hb_job_t *job, hb_error_t *error)
{
    json_t *entry = json_pack("{so}", "Job", report_take_json(hb_job_json(job)));
    return json_array_append_new(queue, entry) == 0 ? HB_OK : cli_fail_memory(error);
}

static hb_status_t print_job(const hb_job_t *job, hb_error_t *error)
{
    json_t *queue = json_array();
    const hb_status_t status = encode_list_job(queue, job, error);
    if (status == HB_OK)
        blocks_print("", json_incref(queue));
    json_decref(queue);
    return status == HB_OK ? console_flush(error) : status;
}

hb_status_t encode_source(const request_t *request, hb_error_t *error)
{
    /* With -o /dev/stdout, progress would end up inside the video. */
    const bool stdout_is_free =
        !request->dry_run && !request->new_plan && (request->estimates || !console_is_stdout(request->output));
    progress_open(request, stdout_is_free);

    hb_title_t *title = NULL;
    hb_job_t *job = NULL;
    hb_status_t status = titles_choose(request, &title, error);
    if (status == HB_OK)
        status = compose_job(request, title, &job, error);
    if (status == HB_OK)
        status = cluster_assign(request, &job, error);
    if (status == HB_OK && request->dry_run) {
        status = print_job(job, error);
    } else if (status == HB_OK && request->new_plan) {
        status = steps_write_plan(request, job, error);
    } else if (status == HB_OK) {
        keys_watch();
        progress_begin_job(1, 1);
        status = encode_job(request, job, title, stdout_is_free, error);
    }
    hb_job_close(&job);
    hb_title_close(&title);
    return status;
}
