/* A client of handle.h. It scans and previews while its job runs. */
#include "test/soak/soak.h"

static void on_state(void *opaque, const hb_state_t *state, const hb_outcome_t *outcome)
{
    client_t *client = opaque;
    if (state->state == HB_STATE_SCANDONE) {
        client->scan_code = outcome->code;
        sem_post(&client->scan_done);
    } else if (state->state == HB_STATE_WORKDONE) {
        client->work_code = outcome->code;
        sem_post(&client->work_done);
    }
}

void open_handle(client_t *client)
{
    sem_init(&client->scan_done, 0, 0);
    sem_init(&client->work_done, 0, 0);
    client->handle = hb_init(HB_LOG_VERBOSE);
    expect(client->handle, "there is no handle");
    hb_set_state_callback(client->handle, on_state, client);
}

void scan_by_handle(client_t *client, const kind_t *kind)
{
    hb_scan(client->handle, kind->source, 0, 1, 0, 0);
    sem_wait(&client->scan_done);
    expect(client->scan_code == HB_ERROR_NONE, "%s", hb_get_error(client->handle));
}

static void preview(client_t *client, kind_t *kind)
{
    char *job = job_text(client, kind);
    hb_image_t *image = hb_get_preview3_json(client->handle, 0, job);
    expect(image, "a preview of %s: %s", kind->name, hb_get_error(client->handle));
    check_preview(kind, image->data, image->width, image->height, image->plane[0].stride);
    hb_image_close(&image);
    free(job);
}

static void stop_a_scan(client_t *client, const kind_t *kind)
{
    hb_scan(client->handle, kind->source, 0, 0, 0, 0);
    hb_snooze(random_below(client, 5));
    hb_scan_stop(client->handle);
    sem_wait(&client->scan_done);
    expect(client->scan_code <= HB_ERROR_CANCELED, "%s", hb_get_error(client->handle));
}

static hb_status_t see_through(client_t *client, const task_t *task)
{
    hb_handle_t *h = client->handle;
    const kind_t *kind = task->kind;
    if (task->disturbance >= CANCELED)
        sleep_a_while(client, kind);
    for (int i = 0; i < 2 && task->disturbance == PAUSED; i++) {
        sleep_a_while(client, kind);
        hb_pause(h);
        sleep_a_while(client, kind);
        free(hb_get_state_json(h));
        hb_resume(h);
    }
    if (task->disturbance == CANCELED_WHILE_PAUSED) {
        hb_pause(h);
        sleep_a_while(client, kind);
    }
    if (task->disturbance == CLOSED) {
        hb_scan(h, kind->source, 0, 0, 0, 0);
        hb_close(&client->handle);
        open_handle(client);
        return has_output(client, kind) ? HB_OK : HB_ERR_CANCELED;
    }

    if (task->disturbance >= CANCELED_AT_ONCE)
        hb_stop(h);
    if (task->previews) {
        stop_a_scan(client, kind);
        scan_by_handle(client, kind);
        preview(client, task->kind);
    }
    sem_wait(&client->work_done);
    /* It may have been stopped while it was still waiting. */
    hb_rem(h, hb_job(h, 0));
    return (hb_status_t)client->work_code;
}

void do_by_handle(client_t *client, const task_t *task)
{
    char *job = job_text(client, task->kind);
    expect(hb_add_json(client->handle, job) > 0, "%s", hb_get_error(client->handle));
    free(job);
    hb_start(client->handle);
    const hb_status_t status = see_through(client, task);
    char *message = hb_get_error(client->handle);
    conclude(client, task, status, message ? message : "");
    free(message);
}
