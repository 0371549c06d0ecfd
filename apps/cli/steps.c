#include "steps.h"

#include "blocks.h"
#include "console.h"
#include "encode.h"
#include "folder.h"
#include "interrupt.h"
#include "libhb/job/json_path.h"
#include "progress.h"

#include <stdlib.h>

hb_status_t steps_check(const request_t *request, hb_error_t *error)
{
    const bool has_task = request->task != NO_TASK;
    if ((has_task || request->joins) && !request->plan)
        return cli_fail(error, HB_ERR_INVALID, "%s needs --plan FILE", has_task ? "--task" : "--join");
    if (has_task && request->joins)
        return cli_fail(error, HB_ERR_INVALID, "--task and --join are separate steps; give one of them");
    if (request->task == 0)
        return cli_fail(error, HB_ERR_INVALID, "--task: tasks count from 1");
    if (request->plan_tasks > 0 && !request->new_plan && !request->cluster)
        return cli_fail(error, HB_ERR_INVALID, "--plan-tasks needs --write-plan FILE or --cluster");
    if (request->plan && (request->input || request->output || request->new_plan))
        return cli_fail(error, HB_ERR_INVALID,
                        "--plan takes its job from the file; to make one, use --write-plan alone");
    if (!request->plan && !request->new_plan)
        return HB_OK;

    const char *flag = request->plan ? "--plan" : "--write-plan";
    const char *other = request->queue_file ? "--queue-import-file" : request->scan ? "--scan" : "--dry-run";
    if (request->queue_file || request->scan || request->dry_run)
        return cli_fail(error, HB_ERR_INVALID, "%s does not go with %s", flag, other);
    if (folder_is_asked_for(request))
        return cli_fail(error, HB_ERR_INVALID, "--write-plan is for one file, not for a folder");
    return HB_OK;
}

static void print_json(const hb_job_plan_t *plan, const hb_task_state_t *states, double fraction)
{
    static const char *const names[] = {
        [HB_TASK_WAITING] = "waiting", [HB_TASK_READY] = "ready", [HB_TASK_DONE] = "done"
    };
    json_t *tasks = json_array();
    for (int task = 1; task <= hb_plan_task_count(plan); task++)
        tasks = hb_json_append(tasks, json_pack("{si si ss}", "Task", task, "Round", hb_plan_task_round(plan, task),
                                                "State", names[states[task - 1]]));
    blocks_print("", json_pack("{sf so}", "Progress", fraction, "Tasks", tasks));
}

static void print_ready(const hb_job_plan_t *plan, const hb_task_state_t *states, double fraction)
{
    int counts[HB_TASK_DONE + 1] = { 0 };
    for (int task = 1; task <= hb_plan_task_count(plan); task++) {
        counts[states[task - 1]]++;
        if (states[task - 1] == HB_TASK_READY)
            printf("%d\n", task);
    }
    console_info("Tasks: %d done, %d ready, %d waiting; %.0f%% of the video is encoded", counts[HB_TASK_DONE],
                 counts[HB_TASK_READY], counts[HB_TASK_WAITING], 100 * fraction);
}

static hb_status_t report_plan(const request_t *request, const char *path, hb_error_t *error)
{
    hb_job_plan_t *plan;
    hb_status_t status = hb_plan_open(path, &plan, error);
    if (status != HB_OK)
        return status;
    double fraction = 0;
    hb_task_state_t *states = calloc((size_t)hb_plan_task_count(plan), sizeof *states);
    status = states ? hb_plan_poll(plan, states, &fraction, error) : cli_fail_memory(error);
    if (status == HB_OK && states)
        (request->json ? print_json : print_ready)(plan, states, fraction);
    free(states);
    hb_plan_close(&plan);
    return status == HB_OK ? console_flush(error) : status;
}

hb_status_t steps_write_plan(const request_t *request, const hb_job_t *job, hb_error_t *error)
{
    const hb_plan_params_t params = { .size = sizeof params,
                                      .job = job,
                                      .path = request->new_plan,
                                      .video_tasks = request->plan_tasks,
                                      .is_canceled = encode_is_canceled };
    interrupt_expect_run();
    hb_status_t status = hb_plan_write(&params, error);
    if (status == HB_OK)
        status = report_plan(request, request->new_plan, error);
    interrupt_detach(status);
    return status;
}

hb_status_t steps_serve(const request_t *request, hb_error_t *error)
{
    if (request->task == NO_TASK && !request->joins)
        return report_plan(request, request->plan, error);

    hb_job_plan_t *plan;
    hb_status_t status = hb_plan_open(request->plan, &plan, error);
    if (status != HB_OK)
        return status;
    progress_open(request, true);
    progress_begin_job(1, 1);
    status = encode_run(
        request, (hb_run_params_t){ .plan = plan, .task = request->joins ? HB_PLAN_JOIN : request->task }, true, error);
    hb_plan_close(&plan);
    return status;
}
