/* Keeps a job from waiting for ever on a driver. Every function is thread-safe.
 *
 * A call into a driver can neither be interrupted nor trusted to return. So a job's own threads make none: they post
 * errands to deputies, which are threads that the job can do without. If a wait for one passes the time limit, the
 * watch expires. That is the end of the job's devices, and from then on nobody waits for a deputy at all.
 *
 * The errand that is stuck may yet go on, at any time. So what an errand touches is freed only by a later errand of the
 * same deputy, or by hb_watch_close()'s; and no thread but a deputy takes a lock that is held across a driver's call.
 */
#ifndef HB_COMPUTE_WATCH_H
#define HB_COMPUTE_WATCH_H

#include "libhb/base/error.h"

#include <stdbool.h>
#include <stdint.h>
#include <sys/queue.h>

typedef struct hb_watch hb_watch_t;
typedef struct hb_deputy hb_deputy_t;

/* Belongs to whoever posts it, and must last until it starts. It may free itself. */
typedef struct hb_errand {
    void (*run)(void *opaque);
    void *opaque;

    /* Private; zeros at first. */
    int64_t ticket; /* 0 unless it is waiting. */
    STAILQ_ENTRY(hb_errand) link;
} hb_errand_t;

/* NULL if memory ran out. */
hb_watch_t *hb_watch_create(void);

/* Lengthens the limit, for a device that shares the processor with whatever else is running. */
void hb_watch_relax(hb_watch_t *watch);

/* The job has been canceled: the limit is now short, and passes without a warning. */
void hb_watch_hurry(hb_watch_t *watch);

bool hb_watch_has_expired(const hb_watch_t *watch);

/* Logs the failure of a device. Only the job's first is a warning, as one fault can take both of its drivers down.
 * `lines` is as for hb_log_with_lines(). */
void hb_watch_warn(hb_watch_t *watch, const char *lines, const char *format, ...) HB_PRINTF(3, 4);

/* Whether a driver still holds a deputy of some watch that passed its time limit. */
bool hb_any_driver_is_stuck(void);

/* Has `finalize` called once every deputy is idle, which may be after this returns, or never. It must end the deputies
 * that have not been dismissed. */
void hb_watch_close(hb_watch_t *watch, void (*finalize)(void *opaque), void *opaque);

/* `driver` is its name for the user, and must last. NULL, with a warning, if there is no thread to be had. */
hb_deputy_t *hb_deputy_start(hb_watch_t *watch, const char *driver, const char *thread_name);

/* Errands run in order. One that is still waiting keeps its place. Returns a ticket. */
int64_t hb_deputy_post(hb_deputy_t *deputy, hb_errand_t *errand);

/* Sleeps until that errand has ended; false if the watch expires first. `task` follows "did not finish". */
bool hb_deputy_await(hb_deputy_t *deputy, int64_t ticket, const char *task);

/* The same, but it calls `ask` now and then, which may hurry the watch. */
bool hb_deputy_await_asking(hb_deputy_t *deputy, int64_t ticket, const char *task, void (*ask)(void *), void *opaque);

static inline bool hb_deputy_run(hb_deputy_t *deputy, hb_errand_t *errand, const char *task)
{
    return hb_deputy_await(deputy, hb_deputy_post(deputy, errand), task);
}

/* For an errand of several long steps: gives it the whole limit again. Does nothing on any other thread. */
void hb_deputy_note_progress(void);

/* For an errand that has found a driver to use: until the watch is closed, a crash is held against that. */
void hb_deputy_note_driver(void);

/* Both let it end after its errands, set *deputy to NULL, and take NULL. The second waits for that with no limit, so it
 * is for an errand to call. */
void hb_deputy_dismiss(hb_deputy_t **deputy);
void hb_deputy_join(hb_deputy_t **deputy);

#endif
