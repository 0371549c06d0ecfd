/* usage: soak PLAN, in a folder that has the folders work and done.
 * Runs each kind of job once, and then the plan's rounds. Prints a census after each round, and at last how the jobs
 * ended. */
#include "test/soak/soak.h"

#include <pthread.h>
#include <time.h>

#define CLIENTS   4
#define MAX_KINDS 32

typedef struct soak {
    kind_t kinds[MAX_KINDS];
    int kind_count;
    client_t clients[CLIENTS];
    const char *leak; /* NULL, or what to lose with each job. */
} soak_t;

typedef struct shift {
    soak_t *soak;
    client_t *client;
    const json_t *round; /* The numbers of kinds, which the clients take in turns. */
    pthread_t thread;
} shift_t;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void read_kind(json_t *entry, kind_t *kind)
{
    json_t *preset, *changes;
    int status;
    expect(json_unpack(entry, "{ss ss si so so}", "name", &kind->name, "source", &kind->source, "status", &status,
                       "preset", &preset, "changes", &changes) == 0,
           "a kind lacks a key");
    kind->status = (hb_status_t)status;

    hb_title_t *title;
    hb_error_t error;
    char *preset_text = json_dumps(preset, 0), *text = NULL;
    expect(hb_title_scan(kind->source, HB_SCAN_FIND_CROP, &title, &error) == HB_OK &&
               hb_job_resolve(title, preset_text, &text, &error) == HB_OK,
           "%s: %s", kind->name, error.message);
    kind->job = json_loads(text, 0, NULL);
    json_object_update_recursive(kind->job, changes);
    free(text);
    free(preset_text);
    hb_title_close(&title);
}

static void run_first_of_kind(kind_t *kind)
{
    client_t first = { .number = CLIENTS };
    const double start = now();
    do_by_run(&first, &(task_t){ kind, UNDISTURBED, .previews = kind->status == HB_OK });
    kind->seconds = now() - start;
}

static void *work_shift(void *opaque)
{
    const shift_t *shift = opaque;
    soak_t *soak = shift->soak;
    client_t *client = shift->client;
    for (size_t i = client->number; i < json_array_size(shift->round); i += CLIENTS) {
        task_t task = { .kind = &soak->kinds[json_integer_value(json_array_get(shift->round, i))] };
        /* Half of the jobs are to finish. */
        task.disturbance = random_below(client, 3) == 0 ? PAUSED : random_below(client, DISTURBANCE_COUNT);
        task.previews = random_below(client, 3) == 0 && task.kind->status == HB_OK;
        (client->handle ? do_by_handle : do_by_run)(client, &task);
        if (soak->leak)
            plant_leak(soak->leak);
    }
    /* So that it holds the same title at every census. */
    if (client->handle)
        scan_by_handle(client, &soak->kinds[0]);
    return NULL;
}

static void run_round(soak_t *soak, const json_t *round)
{
    shift_t shifts[CLIENTS];
    for (int i = 0; i < CLIENTS; i++) {
        shifts[i] = (shift_t){ soak, &soak->clients[i], .round = round };
        expect(pthread_create(&shifts[i].thread, NULL, work_shift, &shifts[i]) == 0, "cannot start a client");
    }
    for (int i = 0; i < CLIENTS; i++)
        pthread_join(shifts[i].thread, NULL);
    take_census();
}

static void discard_segments(const client_t *client, const kind_t *kind)
{
    char *text = job_text(client, kind);
    hb_job_t *job;
    hb_error_t error;
    expect(hb_job_parse(text, &job, &error) == HB_OK, "%s", error.message);
    hb_run_discard(job);
    hb_job_close(&job);
    free(text);
}

static void finish(soak_t *soak)
{
    int kept = 0, canceled = 0, failed = 0;
    for (client_t *client = soak->clients; client < soak->clients + CLIENTS; client++) {
        hb_close(&client->handle);
        for (int i = 0; i < soak->kind_count; i++)
            discard_segments(client, &soak->kinds[i]);
        kept += client->kept;
        canceled += client->canceled;
        failed += client->failed;
    }
    for (int i = 0; i < soak->kind_count; i++)
        json_decref(soak->kinds[i].job);
    printf("{\"done\": %d, \"canceled\": %d, \"failed\": %d}\n", kept, canceled, failed);
}

static void log_nowhere(const char *line)
{
    (void)line;
}

int main(int argc, char **argv)
{
    begin_census();
    soak_t soak = { 0 };
    int seed;
    json_t *plan = argc == 2 ? json_load_file(argv[1], 0, NULL) : NULL, *kinds, *rounds;
    expect(json_unpack(plan, "{si so so s?s}", "seed", &seed, "kinds", &kinds, "rounds", &rounds, "leak", &soak.leak) ==
                   0 &&
               json_array_size(kinds) <= MAX_KINDS,
           "usage: soak PLAN");
    hb_register_logger(log_nowhere);

    for (; soak.kind_count < (int)json_array_size(kinds); soak.kind_count++) {
        read_kind(json_array_get(kinds, soak.kind_count), &soak.kinds[soak.kind_count]);
        run_first_of_kind(&soak.kinds[soak.kind_count]);
    }
    for (int i = 0; i < CLIENTS; i++) {
        soak.clients[i] = (client_t){ .number = i, .random = { i, seed, seed >> 16 } };
        if (i % 2)
            open_handle(&soak.clients[i]);
    }
    for (size_t i = 0; i < json_array_size(rounds); i++)
        run_round(&soak, json_array_get(rounds, i));
    finish(&soak);
    json_decref(plan);
    return 0;
}
