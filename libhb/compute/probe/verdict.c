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
#define CRASH_SECONDS (24 * 60 * 60)
#define DOUBT_SECONDS (10 * 60)

#define TURN_POLL_MS 10

/* A question that this process has had to put. They are few, and are never freed. */
typedef struct memo {
    struct memo *next;
    uint64_t name;
    atomic_bool is_taken; /* Jobs that start together share one trial. Who has taken it may use what follows. */
    uint64_t key;
    time_t time;
    hb_probe_report_t report;
} memo_t;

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
    return report->outcome != HB_PROBE_NOT_RUN && report->outcome != HB_PROBE_CANCELED;
}

static bool still_holds(const hb_probe_report_t *report, time_t given)
{
    if (report->outcome == HB_PROBE_PASSED || report->outcome == HB_PROBE_WRONG)
        return true;
    return llabs(time(NULL) - given) < (report->outcome == HB_PROBE_CRASHED ? CRASH_SECONDS : DOUBT_SECONDS);
}

static bool read_stored(const hb_cache_entry_t *entry, hb_probe_report_t *report)
{
    size_t size;
    time_t given;
    hb_probe_report_t *stored = hb_cache_read(entry, &size, &given);
    const bool holds = stored && size == sizeof *stored && still_holds(stored, given);
    if (holds)
        *report = *stored;
    free(stored);
    return holds;
}

static void store(hb_cache_entry_t *entry, const hb_probe_report_t *report)
{
    hb_destination_t *file = hb_cache_create(entry);
    if (file)
        hb_cache_fill(file, entry, report, sizeof *report);
    hb_destination_close(&file);
}

/* NULL if memory ran out. */
static memo_t *memo_for(uint64_t name)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static memo_t *memos;
    pthread_mutex_lock(&lock);
    memo_t *memo = memos;
    while (memo && memo->name != name)
        memo = memo->next;
    if (!memo && (memo = calloc(1, sizeof *memo))) {
        memo->name = name;
        memo->next = memos;
        memos = memo;
    }
    pthread_mutex_unlock(&lock);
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
    if (!options.afresh && read_stored(&entry, report))
        return;

    memo_t *memo = memo_for(entry.name);
    if (!memo) {
        *report = (hb_probe_report_t){ .outcome = HB_PROBE_NOT_RUN, .reason = "out of memory" };
        return;
    }
    if (!take(memo, options.interrupt)) {
        *report = (hb_probe_report_t){ .outcome = HB_PROBE_CANCELED, .reason = "canceled" };
        return;
    }
    if (!options.afresh && memo->key == entry.key && still_holds(&memo->report, memo->time)) {
        *report = memo->report;
    } else {
        hb_probe_run(verb, library, device ? device->ordinal : 0, options.interrupt, report);
        if (is_about_the_driver(report)) {
            memo->key = entry.key;
            memo->time = time(NULL);
            memo->report = *report;
            store(&entry, report);
        }
    }
    memo->is_taken = false;
}

void hb_probe_explain(const hb_probe_report_t *report, hb_probe_options_t options, char *text, size_t size)
{
    const bool advises = !options.afresh && report->reason[0] && is_about_the_driver(report);
    snprintf(text, size, "%s%s", report->reason, advises ? " (`downshift --list-devices` tries it again)" : "");
}
