/* A client of run.h, title.h and preview.h. */
#include "test/soak/soak.h"

#include <math.h>

/* About as often as a scan, a job's start or a preview asks whether to go on. */
#define QUESTIONS 40

static bool is_canceled(void *questions_left)
{
    return (*(int *)questions_left)-- == 0;
}

static bool scan_goes_on(void *questions_left, int preview, int preview_count)
{
    (void)preview;
    (void)preview_count;
    return !is_canceled(questions_left);
}

/* After a first try that may be canceled. */
static hb_title_t *scan(client_t *client, const kind_t *kind)
{
    int questions_left = random_below(client, 2 * QUESTIONS);
    const hb_scan_params_t params = {
        .size = sizeof params,
        .flags = HB_SCAN_FIND_CROP | HB_SCAN_DETECT_INTERLACE,
        .on_progress = scan_goes_on,
        .opaque = &questions_left,
    };
    hb_title_t *title;
    hb_error_t error;
    hb_status_t status = hb_title_scan_with(kind->source, &params, &title, &error);
    const hb_status_t due = questions_left < 0 ? HB_ERR_CANCELED : HB_OK;
    expect(status == due, "a scan of %s gave %d", kind->name, status);
    if (status != HB_OK)
        status = hb_title_scan(kind->source, 0, &title, &error);
    expect(status == HB_OK, "%s", error.message);
    return title;
}

static void preview(client_t *client, kind_t *kind, const hb_title_t *title, const char *job)
{
    hb_previewer_t *previewer;
    hb_error_t error;
    expect(hb_previewer_open(title, &previewer, &error) == HB_OK, "%s", error.message);
    int questions_left = random_below(client, QUESTIONS / 10);
    const hb_preview_params_t params = {
        .size = sizeof params,
        .job_json = job,
        .time_us = llround(hb_title_seconds(title) * 1e6 / 2),
        .max_width = INT16_MAX,
        .is_canceled = is_canceled,
        .opaque = &questions_left,
    };
    hb_preview_t *picture;
    hb_status_t status = hb_previewer_render(previewer, &params, &picture, &error);
    if (status == HB_ERR_CANCELED)
        status = hb_previewer_render(previewer, &params, &picture, &error);
    expect(status == HB_OK, "a preview of %s: %s", kind->name, error.message);
    hb_previewer_close(&previewer);
    check_preview(kind, picture->pixels, picture->width, picture->height, picture->stride);
    hb_preview_close(&picture);
}

static hb_status_t see_through(client_t *client, const task_t *task, hb_run_t *run, hb_error_t *error)
{
    const kind_t *kind = task->kind;
    if (task->disturbance >= CANCELED)
        sleep_a_while(client, kind);
    for (int i = 0; i < 2 && task->disturbance == PAUSED; i++) {
        sleep_a_while(client, kind);
        hb_run_pause(run);
        sleep_a_while(client, kind);
        hb_run_resume(run);
    }
    if (task->disturbance == CANCELED_WHILE_PAUSED) {
        hb_run_pause(run);
        sleep_a_while(client, kind);
    }
    if (task->disturbance == CLOSED) {
        hb_run_close(&run);
        return has_output(client, kind) ? HB_OK : HB_ERR_CANCELED;
    }

    if (task->disturbance >= CANCELED_AT_ONCE)
        hb_run_cancel(run);
    const hb_status_t status = hb_run_wait(run, error);
    free(hb_run_stats_json(run));
    hb_run_close(&run);
    return status;
}

static void ignore_message(void *unused, hb_log_level_t level, const char *message)
{
    (void)unused;
    (void)level;
    (void)message;
}

void do_by_run(client_t *client, const task_t *task)
{
    char *text = job_text(client, task->kind);
    hb_title_t *title = task->previews ? scan(client, task->kind) : NULL;
    if (title)
        preview(client, task->kind, title, text);

    hb_job_t *job;
    hb_error_t error = { "" };
    expect(hb_job_parse(text, &job, &error) == HB_OK, "%s: %s", task->kind->name, error.message);
    free(text);
    int questions_left = task->disturbance == CANCELED_AT_ONCE ? random_below(client, QUESTIONS) : -1;
    const hb_run_params_t params = {
        .size = sizeof params,
        .job = job,
        .title = title,
        .is_canceled = is_canceled,
        .on_log = ignore_message,
        .opaque = &questions_left,
    };
    hb_run_t *run;
    hb_status_t status = hb_run_start(&params, &run, &error);
    hb_title_close(&title);
    hb_job_close(&job);
    if (status == HB_OK)
        status = see_through(client, task, run, &error);
    conclude(client, task, status, error.message);
}
