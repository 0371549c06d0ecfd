/* A client of the public API that runs many jobs in one process, disturbs them, and counts what the process holds.
 * test/test_soak.py writes its plan and judges what it prints. */
#ifndef TEST_SOAK_SOAK_H
#define TEST_SOAK_SOAK_H

#include <handbrake/handbrake.h>

#include <jansson.h>
#include <semaphore.h>

/* A sort of job. Its first run is undisturbed, and sets what the later ones must give. */
typedef struct kind {
    const char *name, *source;
    hb_status_t status; /* How it ends if it is not canceled. */
    json_t *job;
    double seconds;
    uint64_t preview_hash;
} kind_t;

typedef enum disturbance {
    UNDISTURBED,
    PAUSED, /* And resumed, a few times. */
    CANCELED_AT_ONCE,
    CANCELED,
    CANCELED_WHILE_PAUSED,
    CLOSED,
    DISTURBANCE_COUNT,
} disturbance_t;

typedef struct task {
    kind_t *kind;
    disturbance_t disturbance;
    bool previews;
} task_t;

/* Each has a thread, and destinations, of its own. */
typedef struct client {
    int number;
    unsigned short random[3];
    int kept, canceled, failed; /* Jobs, by how they ended. */

    hb_handle_t *handle; /* NULL for a client of hb_run_start(). */
    sem_t scan_done, work_done;
    hb_error_code scan_code, work_code;
} client_t;

/* Ends the program with that message. */
#define expect(condition, ...) ((condition) ? (void)0 : give_up(__VA_ARGS__))
_Noreturn void give_up(const char *format, ...) __attribute__((format(printf, 1, 2)));

int random_below(client_t *client, int limit);

/* Until a random moment of such a job. */
void sleep_a_while(client_t *client, const kind_t *kind);

/* The kind's job, with this client's destination. Release it with free(). */
char *job_text(const client_t *client, const kind_t *kind);

/* Checks how a job ended, and moves its output to done/NAME.CLIENT.NUMBER. */
void conclude(client_t *client, const task_t *task, hb_status_t status, const char *message);
bool has_output(const client_t *client, const kind_t *kind);

void check_preview(kind_t *kind, const uint8_t *pixels, int width, int height, int stride);

/* A task through run.h, title.h and preview.h. */
void do_by_run(client_t *client, const task_t *task);

/* A task through handle.h. */
void open_handle(client_t *client);
void do_by_handle(client_t *client, const task_t *task);
void scan_by_handle(client_t *client, const kind_t *kind);

/* Before anything else, as it chooses the OpenCL driver. */
void begin_census(void);

/* Prints what the process holds, as a line of JSON. */
void take_census(void);

/* Loses one of what the census has under that name. */
void plant_leak(const char *name);

#endif
