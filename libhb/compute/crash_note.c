#include "libhb/compute/crash_note.h"

#include "kernels/common.h"
#include "libhb/base/hash.h"
#include "libhb/base/log.h"
#include "libhb/base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define HEADING "downshift crash note 1\n"

/* A signal handler walks these, so they are used again but never freed. */
struct hb_crash_note {
    struct hb_crash_note *next;
    atomic_bool is_taken, is_armed;
    char path[PATH_MAX];
};

static const struct {
    int number;
    const char *name;
} faults[] = {
    { SIGSEGV, "SIGSEGV" }, { SIGBUS, "SIGBUS" }, { SIGILL, "SIGILL" }, { SIGFPE, "SIGFPE" }, { SIGABRT, "SIGABRT" },
};

static hb_crash_note_t *_Atomic notes;
static atomic_int driver_users;
static atomic_bool was_entered;

/* By a hash, since the output's own name may be as long as a name can be. */
static bool find_path(const char *output, char path[PATH_MAX])
{
    const char *name = hb_path_name(output);
    return snprintf(path, PATH_MAX, "%.*s.downshift-crash-%016" PRIx64, (int)(name - output), output,
                    hb_hash(0, name, strlen(name))) < PATH_MAX;
}

static void write_note(const hb_crash_note_t *note, const char *signal_name)
{
    const int fd = open(note->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (fd < 0)
        return;
    char text[sizeof HEADING + 16];
    const char *end = stpcpy(stpcpy(stpcpy(text, HEADING), signal_name), "\n");
    /* On a full disk, the empty file still says enough. */
    if (write(fd, text, end - text) > 0)
        (void)fsync(fd);
    close(fd);
}

void hb_crash_note_write_all(int signal_number)
{
    const int saved_errno = errno;
    for (size_t i = 0; i < HB_COUNT(faults) && driver_users > 0; i++)
        for (const hb_crash_note_t *note = notes; note && faults[i].number == signal_number; note = note->next)
            if (note->is_armed)
                write_note(note, faults[i].name);
    errno = saved_errno;
}

void hb_crash_note_driver_entered(void)
{
    was_entered = true;
    driver_users++;
}

void hb_crash_note_driver_left(void)
{
    driver_users--;
}

bool hb_driver_was_entered(void)
{
    return was_entered;
}

/* False if there is no note. One that is damaged, or of a later version, has no signal's name. */
static bool read_note(const char *path, const char **signal_name)
{
    const int fd = open(path, O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC);
    if (fd < 0)
        return false;
    char text[64] = "";
    const bool is_known = read(fd, text, sizeof text - 1) > 0 && strncmp(text, HEADING, strlen(HEADING)) == 0;
    close(fd);
    for (size_t i = 0; is_known && i < HB_COUNT(faults); i++)
        if (strstr(text, faults[i].name))
            *signal_name = faults[i].name;
    return true;
}

static hb_crash_note_t *take_note(void)
{
    for (hb_crash_note_t *note = notes; note; note = note->next)
        if (!atomic_exchange(&note->is_taken, true))
            return note;
    hb_crash_note_t *note = calloc(1, sizeof *note);
    if (!note)
        return NULL;
    note->is_taken = true;
    while (!atomic_compare_exchange_weak(&notes, &note->next, note))
        continue;
    return note;
}

hb_crash_note_t *hb_crash_note_open(const char *output, hb_job_compute_t *settings)
{
    char path[PATH_MAX];
    if (!hb_job_compute_may_use_gpu(settings) || !find_path(output, path))
        return NULL;
    const char *signal_name = "a fault";
    if (read_note(path, &signal_name)) {
        hb_log(HB_LOG_WARNING,
               "the last run of this job crashed (%s) with a GPU driver in use, so this one stays on the CPU, with the "
               "same pictures; to try the GPU again, delete %s",
               signal_name, path);
        hb_job_compute_avoid_gpu(settings);
        return NULL;
    }
    hb_crash_note_t *note = take_note();
    if (note) {
        memcpy(note->path, path, sizeof path);
        note->is_armed = true;
    }
    return note;
}

void hb_crash_note_close(hb_crash_note_t **note)
{
    hb_crash_note_t *self = *note;
    *note = NULL;
    if (!self)
        return;
    self->is_armed = false;
    self->is_taken = false;
}

void hb_crash_note_discard(const char *output)
{
    char path[PATH_MAX];
    if (find_path(output, path))
        unlink(path);
}
