#include "libhb/engine/cluster/workspace.h"

#include "libhb/base/hash.h"
#include "libhb/base/path.h"
#include "libhb/engine/cluster/tool.h"
#include "libhb/engine/segment/store.h"

#include <libavutil/avstring.h>
#include <libavutil/random_seed.h>

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define PLAN_NAME "plan.json"
#define HOST_MARK "task-host "
#define EXIT_MARK "task-exit "
#define MAX_LOG   (256 << 10)

/* No name of the user's is in it. The loop is for tasks that their scheduler cannot end: those of a run that was
 * killed, and those behind a shared ssh connection. */
#define SCRIPT_FORMAT                                                                                                  \
    "#!/bin/sh\n"                                                                                                      \
    "script=$1 worker=$2 folder=${1%%/*}\n"                                                                            \
    "shift $((2 + %s))\n"                                                                                              \
    "[ -e \"$script\" ] || exit\n"                                                                                     \
    "exec </dev/null >\"$folder/$1.log\" 2>&1\n"                                                                       \
    "echo \"" HOST_MARK "$(uname -n)\"\n"                                                                              \
    "\"$worker\" -v0 --plan \"$folder/" PLAN_NAME "\" --task \"${1%%-*}\" >/dev/null &\n"                              \
    "task=$!\n"                                                                                                        \
    "while sleep 1 && kill -0 $task; do [ -e \"$script\" ] || kill $task; done >/dev/null 2>&1 &\n"                    \
    "wait $task 2>/dev/null\n"                                                                                         \
    "status=$?\n"                                                                                                      \
    "kill $! 2>/dev/null\n"                                                                                            \
    "echo \"" EXIT_MARK "$status\"\n"                                                                                  \
    "exit $((%s))\n"

/* The folder's name depends on a destination that is a file, and opening a pipe to find out would block. */
static hb_status_t name_files(hb_workspace_t *self, const hb_job_t *job, hb_error_t *error)
{
    struct stat file;
    if (stat(job->destination, &file) == 0 && !S_ISREG(file.st_mode) && !S_ISDIR(file.st_mode))
        return hb_fail(error, HB_ERR_INVALID, "a cluster's output must be a file, and %s is a device or a pipe",
                       job->destination);
    hb_destination_t destination = { .path = hb_path_follow_links(job->destination) };
    if (!destination.path)
        return hb_fail(error, HB_ERR_STARTUP, "cannot write %s: %s", job->destination, strerror(errno));
    self->store = hb_store_folder(job, &destination);
    free(destination.path);
    self->folder = self->store ? av_asprintf("%s-cluster", self->store) : NULL;
    self->plan = self->folder ? hb_path_join(self->folder, PLAN_NAME) : NULL;
    return self->plan ? HB_OK : hb_fail_memory(error);
}

/* False leaves the cause in errno. */
static bool enter(hb_workspace_t *self)
{
    if (!hb_locked_folder_open(&self->held, self->folder))
        return false;
    /* Its owner decides what the workers run. */
    struct stat file;
    if (fstat(dirfd(self->held.listing), &file) != 0 || file.st_uid != geteuid()) {
        errno = EPERM;
        return false;
    }
    char real[PATH_MAX];
    self->id = hb_hash_text(0, realpath(self->folder, real) ? real : self->folder);
    return hb_locked_folder_lock(&self->held, LOCK_EX);
}

static void destroy(hb_workspace_t *self)
{
    hb_locked_folder_close(&self->held);
    av_free(self->folder);
    av_free(self->script);
    free(self->store);
    free(self->plan);
    free(self);
}

static hb_status_t set_up(hb_workspace_t *self, const hb_job_t *job, bool creates, hb_error_t *error)
{
    HB_TRY(name_files(self, job, error));
    if (creates && job->execution.work_dir)
        mkdir(job->execution.work_dir, 0777);
    if ((!creates || mkdir(self->folder, 0700) == 0 || errno == EEXIST) && enter(self))
        return HB_OK;
    if (errno == EWOULDBLOCK)
        return hb_fail(error, HB_ERR_STARTUP, "another run is writing %s; wait for it, or choose another name",
                       job->destination);
    if (errno == ENOENT && !job->execution.work_dir)
        return hb_fail(error, HB_ERR_STARTUP, "cannot write %s: its folder does not exist", job->destination);
    return hb_fail(error, HB_ERR_STARTUP, "cannot keep the cluster's files in %s: %s", self->folder,
                   errno == EPERM && self->held.listing ? "it belongs to another user" : strerror(errno));
}

hb_status_t hb_workspace_open(const hb_job_t *job, bool creates, hb_workspace_t **workspace, hb_error_t *error)
{
    hb_workspace_t *self = calloc(1, sizeof *self);
    if (!self)
        return hb_fail_memory(error);
    const hb_status_t status = set_up(self, job, creates, error);
    if (status == HB_OK)
        *workspace = self;
    else
        destroy(self);
    return status;
}

bool hb_workspace_has_script(const hb_workspace_t *self, const char *scheduler)
{
    rewinddir(self->held.listing);
    for (const struct dirent *entry; (entry = readdir(self->held.listing));) {
        if (av_strstart(entry->d_name, scheduler, NULL))
            return true;
    }
    return false;
}

hb_status_t hb_workspace_write_script(hb_workspace_t *self, const char *scheduler, hb_script_form_t form,
                                      hb_error_t *error)
{
    /* Under a name that the tasks of no earlier run take for their own. */
    self->script = av_asprintf("%s/%s-%08" PRIx32 ".sh", self->folder, scheduler, av_get_random_seed());
    char *text = av_asprintf(SCRIPT_FORMAT, form.place, form.exit_status);
    const hb_status_t status =
        self->script && text ? hb_store_write_text(self->script, text, error) : hb_fail_memory(error);
    av_free(text);
    return status;
}

void hb_workspace_empty(hb_workspace_t *self)
{
    static const char *const patterns[] = { "*-????????.sh", "[0-9]*-[0-9]*.log", PLAN_NAME, ".downshift-*.part" };
    for (size_t i = 0; i < HB_COUNT(patterns); i++) {
        rewinddir(self->held.listing);
        for (const struct dirent *entry; (entry = readdir(self->held.listing));) {
            if (fnmatch(patterns[i], entry->d_name, 0) == 0)
                unlinkat(dirfd(self->held.listing), entry->d_name, 0);
        }
    }
}

/* NFS remembers for up to a minute that a name was missing, unless its folder is opened anew. */
void hb_workspace_refresh(const hb_workspace_t *self)
{
    const char *const folders[] = { self->folder, self->store };
    for (size_t i = 0; i < HB_COUNT(folders); i++) {
        const int fd = open(folders[i], O_RDONLY | O_DIRECTORY | O_CLOEXEC);
        if (fd >= 0)
            close(fd);
    }
}

hb_attempt_log_t hb_workspace_read_log(const hb_workspace_t *self, const char *attempt)
{
    char name[NAME_MAX];
    snprintf(name, sizeof name, "%s.log", attempt);
    hb_attempt_log_t log = { .host = "a worker", .exit_status = -1 };
    const int fd = openat(dirfd(self->held.listing), name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return log;
    char *rest = log.text = hb_read_tail(fd, MAX_LOG);
    close(fd);
    if (!rest)
        return log;

    if (av_strstart(rest, HOST_MARK, NULL))
        log.host = strsep(&rest, "\n") + strlen(HOST_MARK);
    char *end = rest ? strstr(rest, EXIT_MARK) : NULL;
    /* The worker's own lines may name files of any name. */
    for (char *later; end && (later = strstr(end + 1, EXIT_MARK));)
        end = later;
    char *after = NULL;
    const long status = end ? strtol(end + strlen(EXIT_MARK), &after, 10) : -1;
    if (end && strcmp(after, "\n") == 0) {
        log.exit_status = (int)status;
        *end = '\0';
    }
    log.lines = rest;
    return log;
}

void hb_workspace_close(hb_workspace_t **workspace)
{
    hb_workspace_t *self = *workspace;
    if (!self)
        return;
    hb_workspace_empty(self);
    unlinkat(dirfd(self->held.listing), HB_LOCK_NAME, 0);
    /* First: on NFS an open file lingers under another name. */
    hb_locked_folder_close(&self->held);
    rmdir(self->folder);
    destroy(self);
    *workspace = NULL;
}
