#include "libhb/compute/probe/verdict.h"

#include "libhb/base/cache_file.h"
#include "libhb/base/hash.h"
#include "libhb/base/thread.h"
#include "libhb/compute/probe/fingerprint.h"
#include "libhb/compute/probe/process.h"
#include "libhb/compute/watch.h"

#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A busy machine, a full card or a lack of memory can cause any bad verdict but wrong pixels, so those lapse. */
#define SHORT_TERM_SECONDS (10 * 60)
#define LONG_TERM_SECONDS  (24 * 60 * 60)

/* Longer than a sound driver takes, as a rule. */
#define SLOW_NS (3 * HB_NS_PER_SECOND)

#define TURN_POLL_MS 10

/* The contents of a cache file. An outcome of HB_PROBE_PUT_OFF is no verdict: it marks a trial as slow. */
typedef struct record {
    hb_probe_report_t report;
    int64_t repeats; /* How many times in a row a trial has ended as the lapsed one before it did. */
} record_t;

typedef struct recollection {
    bool exists;
    time_t time;
    record_t record;
} recollection_t;

/* A question that this process has had. They are few, and are never freed. */
typedef struct memo {
    struct memo *next;
    uint64_t name;
    atomic_bool is_taken; /* Jobs that start together share one trial. */
    uint64_t key;
    recollection_t last;
} memo_t;

/* Guards the list, and each memo's `key` and `last`. */
static pthread_mutex_t memo_lock = PTHREAD_MUTEX_INITIALIZER;

static hb_cache_entry_t entry_for(const char *verb, const char *library, const hb_cl_device_t *device)
{
    const uint64_t name =
        hb_fingerprint_surroundings(hb_hash_number(hb_hash_text(0, library), device ? device->ordinal : 0));
    uint64_t key = hb_fingerprint_driver(hb_hash_text(name, HB_PROBE_VERSION), library);
    if (device)
        key = hb_hash_text(hb_hash_text(key, device->name), device->driver);
    return (hb_cache_entry_t){ .folder = "drivers", .label = verb, .name = hb_hash_text(name, verb), .key = key };
}

static bool is_about_the_driver(const hb_probe_report_t *report)
{
    return report->outcome < HB_PROBE_NOT_RUN;
}

/* Only crashes and hangs last longer as they repeat. The other trials are quick, and a card can be full many times. */
static bool still_holds(const recollection_t *last)
{
    const int64_t age = llabs(time(NULL) - last->time), repeats = last->record.repeats;
    if (!last->exists)
        return false;
    switch (last->record.report.outcome) {
    case HB_PROBE_PASSED:
    case HB_PROBE_WRONG:
        return true;
    case HB_PROBE_CRASHED:
        return repeats >= 1 || age < LONG_TERM_SECONDS;
    case HB_PROBE_STOPPED:
        return repeats >= 2 || age < (repeats == 1 ? LONG_TERM_SECONDS : SHORT_TERM_SECONDS);
    case HB_PROBE_PUT_OFF:
        return false;
    default:
        return age < SHORT_TERM_SECONDS;
    }
}

static bool was_slow(const recollection_t *last)
{
    const hb_probe_outcome_t outcome = last->record.report.outcome;
    return last->exists && (outcome == HB_PROBE_STOPPED || outcome == HB_PROBE_PUT_OFF);
}

/* The later of the file and the memo. Returns whether it settles the question. */
static bool recall(const hb_cache_entry_t *entry, const memo_t *memo, recollection_t *last)
{
    size_t size;
    record_t *stored = hb_cache_read(entry, &size, &last->time);
    last->exists = stored && size == sizeof *stored;
    if (last->exists)
        last->record = *stored;
    free(stored);
    pthread_mutex_lock(&memo_lock);
    if (memo->key == entry->key && (!last->exists || memo->last.time > last->time))
        *last = memo->last;
    pthread_mutex_unlock(&memo_lock);
    return still_holds(last);
}

static void remember(hb_cache_entry_t *entry, memo_t *memo, const record_t *record)
{
    pthread_mutex_lock(&memo_lock);
    memo->key = entry->key;
    memo->last = (recollection_t){ .exists = true, .time = time(NULL), .record = *record };
    pthread_mutex_unlock(&memo_lock);
    hb_destination_t *file = hb_cache_create(entry);
    if (file)
        hb_cache_fill(file, entry, record, sizeof *record);
    hb_destination_close(&file);
}

/* A trial that was cut short proves nothing, however often that happens: the jobs may all have been short. */
static void learn(hb_cache_entry_t *entry, memo_t *memo, const hb_probe_report_t *report, int64_t trial_ns)
{
    /* Read only now, so that processes which met one bad moment together count it once. */
    recollection_t last = { 0 };
    const bool holds = recall(entry, memo, &last);
    if (is_about_the_driver(report)) {
        const bool is_the_same = last.exists && last.record.report.outcome == report->outcome;
        remember(entry, memo, &(record_t){ *report, is_the_same ? last.record.repeats + !holds : 0 });
    } else if (report->outcome == HB_PROBE_CANCELED && trial_ns >= SLOW_NS && !holds && !was_slow(&last)) {
        remember(entry, memo, &(record_t){ .report.outcome = HB_PROBE_PUT_OFF });
    }
}

/* NULL if memory ran out. */
static memo_t *memo_for(uint64_t name)
{
    static memo_t *memos;
    pthread_mutex_lock(&memo_lock);
    memo_t *memo = memos;
    while (memo && memo->name != name)
        memo = memo->next;
    if (!memo && (memo = calloc(1, sizeof *memo))) {
        memo->name = name;
        memo->next = memos;
        memos = memo;
    }
    pthread_mutex_unlock(&memo_lock);
    return memo;
}

static bool take(memo_t *memo, hb_interrupt_t *interrupt)
{
    while (atomic_exchange(&memo->is_taken, true)) {
        if (hb_interrupt_check(interrupt, &(hb_error_t){ 0 }) != HB_OK)
            return false;
        hb_deputy_note_progress(); /* The other job's trial has a limit of its own. */
        poll(NULL, 0, TURN_POLL_MS);
    }
    return true;
}

void hb_probe_ask(const char *verb, const char *library, const hb_cl_device_t *device, hb_probe_options_t options,
                  hb_probe_report_t *report)
{
    hb_cache_entry_t entry = entry_for(verb, library, device);
    memo_t *memo = memo_for(entry.name);
    recollection_t last = { 0 };
    if (!memo) {
        *report = (hb_probe_report_t){ .outcome = HB_PROBE_NOT_RUN, .reason = "out of memory" };
    } else if (!options.afresh && recall(&entry, memo, &last)) {
        *report = last.record.report;
    } else if (options.is_impatient && was_slow(&last)) {
        *report = (hb_probe_report_t){ .outcome = HB_PROBE_PUT_OFF, .reason = "its last trial gave no answer" };
    } else if (!take(memo, options.interrupt)) {
        *report = (hb_probe_report_t){ .outcome = HB_PROBE_CANCELED, .reason = "canceled" };
    } else {
        if (!options.afresh && recall(&entry, memo, &last)) {
            *report = last.record.report;
        } else {
            const int64_t start_ns = hb_clock_ns();
            hb_probe_run(verb, library, device ? device->ordinal : 0, options.interrupt, report);
            learn(&entry, memo, report, hb_clock_ns() - start_ns);
        }
        memo->is_taken = false;
    }
}

void hb_probe_explain(const hb_probe_report_t *report, hb_probe_options_t options, char *text, size_t size)
{
    const bool advises = !options.afresh && report->reason[0] && is_about_the_driver(report);
    snprintf(text, size, "%s%s", report->reason, advises ? " (`downshift --list-devices` tries it again)" : "");
}
