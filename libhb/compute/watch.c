#include "libhb/compute/watch.h"

#include "kernels/common.h"
#include "libhb/base/log.h"
#include "libhb/base/number.h"
#include "libhb/base/thread.h"
#include "libhb/compute/crash_note.h"

#include <limits.h>
#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

/* A wait is counted in ticks, each as one however long it took. So time for which the process was stopped, starved or
 * suspended, and its driver with it, is not held against the device. */
#define TICKS_PER_SECOND 10

#define LIMIT_TICKS         (60 * TICKS_PER_SECOND)
#define RELAXED_LIMIT_TICKS (600 * TICKS_PER_SECOND)
#define HURRIED_LIMIT_TICKS (2 * TICKS_PER_SECOND)

struct hb_deputy {
    hb_watch_t *watch;
    const char *driver;
    pthread_t thread;
    LIST_ENTRY(hb_deputy) link;

    /* Under the watch's lock. */
    STAILQ_HEAD(, hb_errand) errands;
    int64_t posted, done; /* Tickets. */
    int64_t steps;        /* Of progress. */
    pthread_cond_t has_errand, has_done;
    bool is_dismissed, has_ended;
    bool owns_watch; /* It is closing the watch, and nobody waits for that any more. */
};

struct hb_watch {
    int chosen_limit; /* By the user; 0 if not. */
    atomic_bool is_relaxed, is_hurried, has_expired, has_warned;

    pthread_mutex_t lock;
    LIST_HEAD(, hb_deputy) deputies;
    int64_t errands_left;
    pthread_cond_t is_idle;
    bool is_used, has_driver, is_stuck;

    void (*finalize)(void *opaque);
    void *opaque;
    hb_errand_t closing;
};

static atomic_int stuck_watches;
static _Thread_local hb_deputy_t *this_deputy;

static int chosen_limit(void)
{
    const double seconds = hb_parse_number(getenv("DOWNSHIFT_DEVICE_SECONDS"));
    return seconds > 0 ? (int)fmin(ceil(seconds * TICKS_PER_SECOND), INT_MAX) : 0;
}

hb_watch_t *hb_watch_create(void)
{
    hb_watch_t *watch = calloc(1, sizeof *watch);
    if (!watch)
        return NULL;
    watch->chosen_limit = chosen_limit();
    pthread_mutex_init(&watch->lock, NULL);
    hb_cond_init(&watch->is_idle);
    return watch;
}

void hb_watch_relax(hb_watch_t *watch)
{
    watch->is_relaxed = true;
}

void hb_watch_hurry(hb_watch_t *watch)
{
    watch->is_hurried = true;
}

bool hb_watch_has_expired(const hb_watch_t *watch)
{
    return watch->has_expired;
}

bool hb_any_driver_is_stuck(void)
{
    return stuck_watches > 0;
}

static hb_log_level_t level_of_failure(hb_watch_t *watch)
{
    return atomic_exchange(&watch->has_warned, true) ? HB_LOG_INFO : HB_LOG_WARNING;
}

void hb_watch_warn(hb_watch_t *watch, const char *lines, const char *format, ...)
{
    char text[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    hb_log_with_lines(watch->has_expired ? HB_LOG_VERBOSE : level_of_failure(watch), lines, "%s", text);
}

static void free_deputy(hb_deputy_t *deputy)
{
    pthread_cond_destroy(&deputy->has_errand);
    pthread_cond_destroy(&deputy->has_done);
    free(deputy);
}

static void free_watch(hb_watch_t *watch)
{
    if (watch->has_driver)
        hb_crash_note_driver_left();
    stuck_watches -= watch->is_stuck;
    pthread_cond_destroy(&watch->is_idle);
    pthread_mutex_destroy(&watch->lock);
    free(watch);
}

static void run_first_errand(hb_deputy_t *self)
{
    hb_watch_t *watch = self->watch;
    hb_errand_t *first = STAILQ_FIRST(&self->errands);
    const hb_errand_t errand = *first;
    STAILQ_REMOVE_HEAD(&self->errands, link);
    first->ticket = 0;
    pthread_mutex_unlock(&watch->lock);
    errand.run(errand.opaque);
    pthread_mutex_lock(&watch->lock);
    self->done = errand.ticket;
    self->steps++;
    pthread_cond_broadcast(&self->has_done);
    if (--watch->errands_left <= 1)
        pthread_cond_signal(&watch->is_idle);
}

static void *serve(void *argument)
{
    hb_deputy_t *self = this_deputy = argument;
    hb_watch_t *watch = self->watch;
    pthread_mutex_lock(&watch->lock);
    while (!self->is_dismissed || !STAILQ_EMPTY(&self->errands)) {
        if (STAILQ_EMPTY(&self->errands))
            pthread_cond_wait(&self->has_errand, &watch->lock);
        else
            run_first_errand(self);
    }
    self->has_ended = true;
    const bool owns_watch = self->owns_watch;
    pthread_mutex_unlock(&watch->lock);
    if (owns_watch) {
        free_deputy(self);
        free_watch(watch);
    }
    return NULL;
}

/* With the lock. It waits for none, as a thread's end runs the driver's destructors, which may hang. */
static void reap(hb_watch_t *watch)
{
    for (hb_deputy_t *deputy = LIST_FIRST(&watch->deputies), *next; deputy; deputy = next) {
        next = LIST_NEXT(deputy, link);
        if (deputy->has_ended && pthread_tryjoin_np(deputy->thread, NULL) == 0) {
            LIST_REMOVE(deputy, link);
            free_deputy(deputy);
        }
    }
}

static hb_deputy_t *start_unlisted(hb_watch_t *watch, const char *driver, const char *thread_name, hb_error_t *error)
{
    hb_deputy_t *deputy = calloc(1, sizeof *deputy);
    if (!deputy) {
        hb_error_set(error, "out of memory");
        return NULL;
    }
    deputy->watch = watch;
    deputy->driver = driver;
    STAILQ_INIT(&deputy->errands);
    hb_cond_init(&deputy->has_errand);
    hb_cond_init(&deputy->has_done);
    if (hb_thread_start(&deputy->thread, thread_name, serve, deputy, error) == HB_OK)
        return deputy;
    free_deputy(deputy);
    return NULL;
}

hb_deputy_t *hb_deputy_start(hb_watch_t *watch, const char *driver, const char *thread_name)
{
    hb_error_t error;
    hb_deputy_t *deputy = start_unlisted(watch, driver, thread_name, &error);
    if (!deputy) {
        hb_watch_warn(watch, NULL, "%s: %s; the CPU takes over, with the same pictures", driver, error.message);
        return NULL;
    }
    pthread_mutex_lock(&watch->lock);
    watch->is_used = true;
    reap(watch);
    LIST_INSERT_HEAD(&watch->deputies, deputy, link);
    pthread_mutex_unlock(&watch->lock);
    return deputy;
}

int64_t hb_deputy_post(hb_deputy_t *deputy, hb_errand_t *errand)
{
    pthread_mutex_lock(&deputy->watch->lock);
    if (!errand->ticket) {
        errand->ticket = ++deputy->posted;
        STAILQ_INSERT_TAIL(&deputy->errands, errand, link);
        deputy->watch->errands_left++;
        pthread_cond_signal(&deputy->has_errand);
    }
    const int64_t ticket = errand->ticket;
    pthread_mutex_unlock(&deputy->watch->lock);
    return ticket;
}

static int limit_of(const hb_watch_t *watch)
{
    const int limit = watch->chosen_limit ? watch->chosen_limit : watch->is_relaxed ? RELAXED_LIMIT_TICKS : LIMIT_TICKS;
    return watch->is_hurried ? HB_MIN(limit, HURRIED_LIMIT_TICKS) : limit;
}

bool hb_deputy_await(hb_deputy_t *deputy, int64_t ticket, const char *task)
{
    return hb_deputy_await_asking(deputy, ticket, task, NULL, NULL);
}

bool hb_deputy_await_asking(hb_deputy_t *deputy, int64_t ticket, const char *task, void (*ask)(void *), void *opaque)
{
    hb_watch_t *watch = deputy->watch;
    pthread_mutex_lock(&watch->lock);
    int ticks = 0;
    while (deputy->done < ticket && !watch->has_expired && ticks < limit_of(watch)) {
        const int64_t steps = deputy->steps;
        if (!hb_cond_wait_until(&deputy->has_done, &watch->lock, hb_clock_ns() + HB_NS_PER_SECOND / TICKS_PER_SECOND))
            ticks++;
        if (ask) {
            pthread_mutex_unlock(&watch->lock);
            ask(opaque);
            pthread_mutex_lock(&watch->lock);
        }
        if (deputy->steps != steps && !watch->is_hurried)
            ticks = 0;
    }
    const bool is_done = deputy->done >= ticket;
    const bool is_late = !is_done && !atomic_exchange(&watch->has_expired, true) && !watch->is_hurried;
    if (is_late) {
        watch->is_stuck = true;
        stuck_watches++;
    }
    pthread_mutex_unlock(&watch->lock);

    if (is_late)
        hb_log(level_of_failure(watch), "%s did not finish %s in %g s; the CPU takes over, with the same pictures",
               deputy->driver, task, (double)ticks / TICKS_PER_SECOND);
    return is_done;
}

void hb_deputy_note_progress(void)
{
    if (!this_deputy)
        return;
    pthread_mutex_lock(&this_deputy->watch->lock);
    this_deputy->steps++;
    pthread_mutex_unlock(&this_deputy->watch->lock);
}

void hb_deputy_note_driver(void)
{
    if (!this_deputy)
        return;
    hb_watch_t *watch = this_deputy->watch;
    pthread_mutex_lock(&watch->lock);
    if (!watch->has_driver)
        hb_crash_note_driver_entered();
    watch->has_driver = true;
    pthread_mutex_unlock(&watch->lock);
}

/* With the lock. */
static void dismiss(hb_deputy_t *deputy)
{
    deputy->is_dismissed = true;
    pthread_cond_signal(&deputy->has_errand);
}

void hb_deputy_dismiss(hb_deputy_t **deputy)
{
    hb_deputy_t *self = *deputy;
    *deputy = NULL;
    if (!self)
        return;
    hb_watch_t *watch = self->watch;
    pthread_mutex_lock(&watch->lock);
    dismiss(self);
    pthread_mutex_unlock(&watch->lock);
}

void hb_deputy_join(hb_deputy_t **deputy)
{
    hb_deputy_t *self = *deputy;
    *deputy = NULL;
    if (!self)
        return;
    pthread_mutex_lock(&self->watch->lock);
    dismiss(self);
    LIST_REMOVE(self, link);
    pthread_mutex_unlock(&self->watch->lock);
    pthread_join(self->thread, NULL);
    free_deputy(self);
}

static void wind_up(void *opaque)
{
    hb_watch_t *watch = opaque;
    pthread_mutex_lock(&watch->lock);
    while (watch->errands_left > (this_deputy != NULL))
        pthread_cond_wait(&watch->is_idle, &watch->lock);
    pthread_mutex_unlock(&watch->lock);

    watch->finalize(watch->opaque);
    for (hb_deputy_t *deputy = LIST_FIRST(&watch->deputies), *next; deputy; deputy = next) {
        next = LIST_NEXT(deputy, link);
        hb_deputy_join(&deputy);
    }
}

/* False if the watch is now that deputy's to free. */
static bool wind_up_on(hb_deputy_t *closer, hb_watch_t *watch)
{
    watch->closing = (hb_errand_t){ .run = wind_up, .opaque = watch };
    const bool is_done = hb_deputy_run(closer, &watch->closing, "closing");
    const pthread_t thread = closer->thread;
    pthread_mutex_lock(&watch->lock);
    closer->owns_watch = !is_done;
    dismiss(closer);
    pthread_mutex_unlock(&watch->lock);
    if (!is_done) {
        pthread_detach(thread);
        return false;
    }
    pthread_join(thread, NULL);
    free_deputy(closer);
    return true;
}

void hb_watch_close(hb_watch_t *watch, void (*finalize)(void *opaque), void *opaque)
{
    watch->finalize = finalize;
    watch->opaque = opaque;
    pthread_mutex_lock(&watch->lock);
    const bool is_used = watch->is_used;
    pthread_mutex_unlock(&watch->lock);

    hb_error_t ignored;
    hb_deputy_t *closer = is_used ? start_unlisted(watch, "The GPU's driver", "driver-close", &ignored) : NULL;
    /* Without a thread to spare, a driver that has answered so far is trusted, and any other keeps what it has. */
    if (!closer && watch->has_expired)
        return;
    if (!closer)
        wind_up(watch);
    if (!closer || wind_up_on(closer, watch))
        free_watch(watch);
}
