/* Transcodes a file through HandBrake's calls, with a callback in place of polling.
 *
 *     cc transcode.c $(pkg-config --cflags --libs libhb jansson) -pthread
 *     ./a.out SOURCE DESTINATION [PRESET_JSON]
 */
#include <handbrake/handbrake.h>

#include <jansson.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct watch {
    sem_t done;
    hb_error_code code;
} watch_t;

static void print_error(const char *message)
{
    fprintf(stderr, "error: %s\n", message);
}

static void on_state(void *opaque, const hb_state_t *state, const hb_outcome_t *outcome)
{
    watch_t *watch = (watch_t *)opaque;
    if (state->state == HB_STATE_WORKING)
        printf("%.0f%%\n", 100 * state->param.working.progress);
    if (state->state == HB_STATE_SCANDONE || state->state == HB_STATE_WORKDONE) {
        watch->code = outcome->code;
        sem_post(&watch->done);
    }
}

/* Returns the job's sequence id, or -1. */
static int add_job(hb_handle_t *h, const char *preset, const char *destination)
{
    char *text = hb_preset_job_init_json(h, 1, preset);
    if (!text)
        return -1;
    json_t *job = json_loads(text, 0, NULL);
    free(text);

    json_object_set_new(json_object_get(job, "Destination"), "File", json_string(destination));
    text = json_dumps(job, 0);
    json_decref(job);
    const int sequence_id = hb_add_json(h, text);
    free(text);
    return sequence_id;
}

static hb_error_code transcode(hb_handle_t *h, watch_t *watch, const char *source, const char *destination,
                               const char *preset)
{
    hb_scan(h, source, 1, 10, 0, 0);
    sem_wait(&watch->done);
    if (watch->code != HB_ERROR_NONE)
        return watch->code;
    if (add_job(h, preset, destination) < 0)
        return HB_ERROR_WRONG_INPUT;

    hb_start(h);
    sem_wait(&watch->done);
    return watch->code;
}

int main(int argc, char **argv)
{
    if (argc < 3) {
        fprintf(stderr, "usage: %s SOURCE DESTINATION [PRESET_JSON]\n", argv[0]);
        return HB_ERROR_WRONG_INPUT;
    }
    hb_global_init();
    hb_register_error_handler(print_error);
    hb_handle_t *h = hb_init(0);
    if (!h)
        return HB_ERROR_INIT;

    watch_t watch;
    sem_init(&watch.done, 0, 0);
    hb_set_state_callback(h, on_state, &watch);
    const hb_error_code code = transcode(h, &watch, argv[1], argv[2], argc > 3 ? argv[3] : "{}");
    printf("Finished: %s\n", hb_error_text(code));

    hb_close(&h);
    sem_destroy(&watch.done);
    hb_global_close();
    return (int)code;
}
