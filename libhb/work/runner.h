/* Runs work objects, each on its own thread, joined by fifos. This is the one owner of how a pipeline ends:
 *
 * - End of stream flows forward: when a stage's inputs have ended it is flushed, and then its output ends.
 * - A stage that needs no more input stops the stages before it; that is not an error.
 * - The first error or a cancellation wakes and stops every stage, and nothing is flushed after it. */
#ifndef HB_WORK_RUNNER_H
#define HB_WORK_RUNNER_H

#include "libhb/work/work.h"

typedef struct hb_runner hb_runner_t;

typedef struct hb_stage_stats {
    const char *name;
    int64_t buffers; /* Emitted; for the last stage, taken. */
    int64_t busy_ns; /* Not waiting on a fifo. */
    int64_t cpu_ns;  /* Of the stage's own thread; a library's threads are not included. */
} hb_stage_stats_t;

/* NULL if memory ran out. */
hb_runner_t *hb_runner_create(void);

/* Takes over `work` whatever the outcome. */
hb_status_t hb_runner_add(hb_runner_t *runner, hb_work_t *work, hb_error_t *error);

/* Makes the output of `from` the next input of `to`. Both have been added. */
hb_status_t hb_runner_link(hb_work_t *from, hb_work_t *to, int capacity, hb_error_t *error);

/* Has `callback`, which may be NULL, told of the first failure at once, on the thread that meets it. Not while running.
 */
typedef void (*hb_failure_callback_t)(void *opaque, hb_status_t status, const hb_error_t *error);
void hb_runner_on_failure(hb_runner_t *runner, hb_failure_callback_t callback, void *opaque);

/* A thread that cannot be started is reported by hb_runner_wait(), like any other failure. */
void hb_runner_start(hb_runner_t *runner);

/* From any thread, once every stage is linked. */
void hb_runner_cancel(hb_runner_t *runner);

/* From any thread. Each stage is held before its next input, until it is let go or the runner fails. */
void hb_runner_set_paused(hb_runner_t *runner, bool paused);

/* Sleeps until every stage has ended (true), or for `timeout_ns` (false). */
bool hb_runner_ends_within(hb_runner_t *runner, int64_t timeout_ns);

/* Joins the threads, and returns the first failure. */
hb_status_t hb_runner_wait(hb_runner_t *runner, hb_error_t *error);

/* After hb_runner_wait(): the stages in the order added, and NULL past the last. */
const hb_stage_stats_t *hb_runner_stats(const hb_runner_t *runner, int index);

/* Cancels, waits, closes the work objects and sets *runner to NULL. */
void hb_runner_close(hb_runner_t **runner);

#endif
