#include "cluster.h"

#include "console.h"
#include "folder.h"
#include "interrupt.h"
#include "libhb/job/json_path.h"
#include "report.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define KEY_PREFIX "Downshift.Cluster:"

static bool is_about_cluster(const hb_error_t *error)
{
    return strncmp(error->message, KEY_PREFIX, strlen(KEY_PREFIX)) == 0;
}

hb_status_t cluster_check(const request_t *request, hb_error_t *error)
{
    if (request->trusts_queue && !request->queue_file)
        return cli_fail(error, HB_ERR_INVALID, "--trust-queue needs --queue-import-file FILE");
    if (request->cluster_worker && !request->cluster && !request->queue_file)
        return cli_fail(error, HB_ERR_INVALID, "--cluster-worker needs --cluster");
    if (!request->cluster)
        return HB_OK;
    if (!*request->cluster)
        return cli_fail(error, HB_ERR_INVALID, "--cluster: choose slurm[:OPTIONS] or parallel[:OPTIONS]");
    if (request->plan || request->new_plan)
        return cli_fail(error, HB_ERR_INVALID, "--cluster runs a plan of its own, so it does not go with %s",
                        request->plan ? "--plan" : "--write-plan");
    if (!request->queue_file && folder_is_asked_for(request))
        return cli_fail(error, HB_ERR_INVALID, "--cluster is for one file or a queue, not for a folder");
    return HB_OK;
}

hb_status_t cluster_assign(const request_t *request, hb_job_t **job, hb_error_t *error)
{
    if (!request->cluster)
        return HB_OK;
    json_t *draft = report_take_json(hb_job_json(*job)), *own = json_object_get(draft, "Downshift");
    bool is_set = json_object_set_new(own, "Cluster", hb_json_path(request->cluster)) == 0;
    if (request->plan_tasks > 0)
        is_set &= json_object_set_new(own, "PlanTasks", json_integer(request->plan_tasks)) == 0;
    char *json = is_set ? json_dumps(draft, 0) : NULL;
    json_decref(draft);
    hb_job_close(job);
    const hb_status_t status = json ? hb_job_parse(json, job, error) : cli_fail_memory(error);
    free(json);
    if (status == HB_OK || !is_about_cluster(error))
        return status;
    const hb_error_t cause = *error;
    return cli_fail(error, status, "--cluster:%s", cause.message + strlen(KEY_PREFIX));
}

void cluster_prepare(const request_t *request, hb_run_params_t *params)
{
    json_t *job = params->job ? report_take_json(hb_job_json(params->job)) : NULL;
    const bool has_cluster = json_object_get(json_object_get(job, "Downshift"), "Cluster") != NULL;
    json_decref(job);
    interrupt_set_patient(has_cluster);
    if (!has_cluster)
        return;
    static char own_path[PATH_MAX];
    params->cluster_worker = request->cluster_worker ? request->cluster_worker : realpath("/proc/self/exe", own_path);
    params->trusts_cluster_options = request->cluster || request->trusts_queue;
}

void cluster_advise(hb_error_t *error)
{
    const hb_error_t cause = *error;
    if (is_about_cluster(&cause))
        console_set_error(error, "%s; if these are yours, add --trust-queue", cause.message);
}
