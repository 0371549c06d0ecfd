#include "libhb/engine/segment/store.h"

#include "kernels/common.h"
#include "libhb/base/hash.h"
#include "libhb/base/log.h"
#include "libhb/base/path.h"
#include "libhb/job/json.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define RECORD_VERSION   1
#define RECORD_NAME      "record.json"
#define PASSING_PREFIX   ".downshift-work-"
#define PASSING_TEMPLATE "XXXXXX"
#define MAX_RECORD       4096
#define MAX_ATTEMPTS     8

/* Leaves room for the rest within a file name's 255 bytes. */
#define MAX_STEM 200

/* Beside the output, its name is enough. A shared work folder may serve outputs of one name in different places. */
char *hb_store_folder(const hb_job_t *job, const hb_destination_t *destination)
{
    const char *work_dir = job->execution.work_dir, *name = hb_path_name(destination->path);
    uint64_t hash = hb_hash(0, name, strlen(name));
    if (work_dir) {
        char *parent = hb_path_beside(destination->path, "."), *real = parent ? realpath(parent, NULL) : NULL;
        free(parent);
        if (!real && errno == ENOMEM)
            return NULL;
        hash = real ? hb_hash(hash, real, strlen(real)) : hash;
        free(real);
    }

    char own[MAX_STEM + 40];
    if (work_dir || strlen(name) > MAX_STEM)
        snprintf(own, sizeof own, ".%.*s.%08" PRIx32 ".downshift", strlen(name) > MAX_STEM ? 0 : MAX_STEM, name,
                 (uint32_t)hash);
    else
        snprintf(own, sizeof own, ".%s.downshift", name);
    return work_dir ? hb_path_join(work_dir, own) : hb_path_beside(destination->path, own);
}

/* For an output that is a device or a pipe. */
static const char *passing_parent(const hb_job_t *job)
{
    const char *parent = job->execution.work_dir;
    return parent && *parent ? parent : hb_path_scratch_folder();
}

/* The functions that return bool leave the cause in errno. */
static bool take_lock(hb_store_t *self)
{
    return hb_locked_folder_open(&self->held, self->folder) &&
           hb_locked_folder_lock(&self->held, self->is_shared ? LOCK_SH : LOCK_EX);
}

static bool enter_lasting_folder(hb_store_t *self)
{
    if (mkdir(self->folder, 0700) == 0)
        hb_path_sync_folder(self->folder);
    else if (errno != EEXIST)
        return false;
    return take_lock(self);
}

/* Until it is locked, another run may take it for an abandoned one. */
static bool enter_passing_folder(hb_store_t *self)
{
    char *unique = self->folder + strlen(self->folder) - strlen(PASSING_TEMPLATE);
    for (int attempt = 1; mkdtemp(self->folder); attempt++) {
        if (take_lock(self))
            return true;
        if ((errno != EWOULDBLOCK && errno != ENOENT) || attempt == MAX_ATTEMPTS)
            break;
        hb_locked_folder_close(&self->held);
        memcpy(unique, PASSING_TEMPLATE, sizeof PASSING_TEMPLATE);
    }
    return false;
}

static bool enter_folder(hb_store_t *self, const char *work_dir)
{
    if (work_dir && mkdir(work_dir, 0777) == 0)
        hb_path_sync_folder(work_dir);
    else if (work_dir && errno != EEXIST)
        return false;
    return self->lasting ? enter_lasting_folder(self) : enter_passing_folder(self);
}

/* Takes over `folder`, which may be NULL. */
static hb_store_t *create_store(char *folder, bool lasting)
{
    hb_store_t *self = folder ? malloc(sizeof *self) : NULL;
    if (self)
        *self = (hb_store_t){ .folder = folder, .lasting = lasting };
    else
        free(folder);
    return self;
}

/* The second flock() fails on a file system without locks, where there is no telling. */
static bool is_abandoned(hb_store_t *self)
{
    struct stat folder;
    return lstat(self->folder, &folder) == 0 && folder.st_uid == geteuid() && take_lock(self) &&
           flock(self->held.lock_fd, LOCK_EX | LOCK_NB) == 0;
}

/* What a killed run left under a passing name, no other run would ever use or remove. */
static void remove_abandoned(const char *parent)
{
    DIR *listing = opendir(parent);
    if (!listing)
        return;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        if (fnmatch(PASSING_PREFIX "??????", entry->d_name, 0) != 0)
            continue;
        hb_store_t *store = create_store(hb_path_join(parent, entry->d_name), false);
        if (store)
            hb_store_close(&store, !is_abandoned(store));
    }
    closedir(listing);
}

static hb_status_t explain_refusal(const hb_store_t *self, const hb_job_t *job, hb_error_t *error)
{
    const int code = errno;
    if (code == EWOULDBLOCK)
        return hb_fail(error, HB_ERR_STARTUP, "another run is writing %s; wait for it, or choose another name",
                       job->destination);

    struct stat folder;
    const char *cause = strerror(code);
    if (self->held.listing && code == ELOOP)
        cause = "its lock is a symbolic link";
    else if (lstat(self->folder, &folder) == 0 && S_ISLNK(folder.st_mode))
        cause = "it is a symbolic link; use --work-dir to keep them elsewhere";
    return hb_fail(error, HB_ERR_STARTUP, "cannot keep segments in %s: %s", self->folder, cause);
}

hb_status_t hb_store_open(const hb_job_t *job, const hb_destination_t *destination, hb_store_t **store,
                          hb_error_t *error)
{
    if (destination->direct)
        remove_abandoned(passing_parent(job));
    hb_store_t *self = destination->direct
                           ? create_store(hb_path_join(passing_parent(job), PASSING_PREFIX PASSING_TEMPLATE), false)
                           : create_store(hb_store_folder(job, destination), true);
    if (!self)
        return hb_fail_memory(error);

    if (enter_folder(self, job->execution.work_dir)) {
        *store = self;
        return HB_OK;
    }
    const hb_status_t status = explain_refusal(self, job, error);
    hb_store_close(&self, true);
    return status;
}

/* The lock aside. Whatever else someone has put in the folder is left alone. */
static bool is_own_name(const char *name)
{
    static const char *const patterns[] = { RECORD_NAME,
                                            HB_SIZE_RECORD_NAME,
                                            "[0-9][0-9][0-9][0-9][0-9]*.segment",
                                            "[0-9][0-9][0-9][0-9][0-9]*.statistics*",
                                            "[0-9][0-9][0-9][0-9][0-9]*.receipt",
                                            ".downshift-*.part" };
    for (size_t i = 0; i < HB_COUNT(patterns); i++)
        if (fnmatch(patterns[i], name, 0) == 0)
            return true;
    return false;
}

/* The next of the store's own files. NULL at the end, where errno is 0 unless the listing failed. */
static const char *next_file(const hb_store_t *self)
{
    for (;;) {
        errno = 0;
        const struct dirent *entry = readdir(self->held.listing);
        if (!entry || is_own_name(entry->d_name))
            return entry ? entry->d_name : NULL;
    }
}

/* Ordinary files are spared unless `all` is set. Anything else could lead out of the folder, or block its reader. */
static hb_status_t remove_files(const hb_store_t *self, bool all, hb_error_t *error)
{
    const int folder = dirfd(self->held.listing);
    hb_status_t status = HB_OK;
    rewinddir(self->held.listing);
    for (const char *name; (name = next_file(self));) {
        struct stat file;
        const bool found = all || fstatat(folder, name, &file, AT_SYMLINK_NOFOLLOW) == 0;
        if (found && !all && S_ISREG(file.st_mode))
            continue;
        if ((!found || unlinkat(folder, name, 0) != 0) && errno != ENOENT)
            status = hb_fail(error, HB_ERR_STARTUP, "cannot remove %s/%s: %s", self->folder, name, strerror(errno));
    }
    return errno == 0 ? status : hb_fail(error, HB_ERR_STARTUP, "cannot list %s: %s", self->folder, strerror(errno));
}

bool hb_store_has_segments(const hb_store_t *self)
{
    rewinddir(self->held.listing);
    for (const char *name; (name = next_file(self));) {
        if (strstr(name, ".segment"))
            return true;
    }
    /* In doubt, the folder is worth keeping. */
    return errno != 0;
}

static bool parse_record(const json_t *root, hb_resume_record_t *record)
{
    const json_int_t threads = json_integer_value(json_object_get(root, "EncoderThreads"));
    const char *key = json_string_value(json_object_get(root, "Key"));
    if (json_integer_value(json_object_get(root, "Version")) != RECORD_VERSION || !key || threads <= 0 ||
        threads > HB_MAX_RECORDED_THREADS)
        return false;
    *record = (hb_resume_record_t){ strtoull(key, NULL, 16), (int)threads };
    return true;
}

/* A record that is missing or damaged is not found. One that cannot be read just now is an error, since the segments
 * would be thrown away for it. */
static hb_status_t read_record(const char *path, hb_resume_record_t *record, bool *found, hb_error_t *error)
{
    *found = false;
    const int fd = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0 && errno == ENOENT)
        return HB_OK;
    char text[MAX_RECORD];
    const ssize_t size = fd < 0 ? -1 : TEMP_FAILURE_RETRY(read(fd, text, sizeof text - 1));
    const int code = errno;
    if (fd >= 0)
        close(fd);
    if (size < 0)
        return hb_fail(error, HB_ERR_STARTUP, "cannot read %s: %s", path, strerror(code));

    text[size] = '\0';
    json_t *root;
    if (!hb_json_load(text, &root, NULL))
        return hb_fail_memory(error);
    *found = parse_record(root, record);
    json_decref(root);
    return HB_OK;
}

hb_status_t hb_store_write_text(const char *path, const char *text, hb_error_t *error)
{
    hb_destination_t *file;
    HB_TRY(hb_destination_create(path, &file, error));
    hb_status_t status = hb_destination_write(file, text, strlen(text), error);
    if (status == HB_OK)
        status = hb_destination_publish(file, error);
    hb_destination_close(&file);
    return status == HB_OK ? HB_OK : HB_ERR_STARTUP;
}

static hb_status_t write_record(const char *path, const hb_resume_record_t *record, hb_error_t *error)
{
    char text[MAX_RECORD];
    snprintf(text, sizeof text, "{ \"Version\": %d, \"Key\": \"%016" PRIx64 "\", \"EncoderThreads\": %d }\n",
             RECORD_VERSION, record->key, record->encoder_threads);
    return hb_store_write_text(path, text, error);
}

static hb_status_t claim(hb_store_t *self, const char *path, bool resume, hb_resume_record_t *record, hb_error_t *error)
{
    hb_resume_record_t earlier;
    bool has_record = false;
    if (resume) {
        HB_TRY(remove_files(self, false, error));
        HB_TRY(read_record(path, &earlier, &has_record, error));
    }
    if (has_record && earlier.key == record->key) {
        *record = earlier;
        return HB_OK;
    }

    if (resume && hb_store_has_segments(self))
        hb_log(HB_LOG_INFO, "Starting afresh: the segments in %s %s", self->folder,
               has_record ? "are of another source or other settings" : "have no record that can be read");
    HB_TRY(remove_files(self, true, error));
    return write_record(path, record, error);
}

hb_status_t hb_store_claim(hb_store_t *self, bool resume, hb_resume_record_t *record, hb_error_t *error)
{
    char *path = hb_path_join(self->folder, RECORD_NAME);
    const hb_status_t status = path ? claim(self, path, resume, record, error) : hb_fail_memory(error);
    free(path);
    return status;
}

hb_status_t hb_store_check(const char *folder, hb_resume_record_t record, hb_error_t *error)
{
    char *path = hb_path_join(folder, RECORD_NAME);
    hb_resume_record_t present;
    bool found = false;
    const hb_status_t status = path ? read_record(path, &present, &found, error) : hb_fail_memory(error);
    free(path);
    HB_TRY(status);
    if (!found)
        return hb_fail(error, HB_ERR_STARTUP,
                       "the plan's folder %s is gone: the job is finished, or this machine does not share it", folder);
    if (present.key != record.key || present.encoder_threads != record.encoder_threads)
        return hb_fail(error, HB_ERR_STARTUP, "another job has taken over %s; plan again", folder);
    return HB_OK;
}

hb_status_t hb_store_share(const char *folder, hb_resume_record_t record, hb_store_t **store, hb_error_t *error)
{
    /* First so as to leave no lock in a folder that is not ours, and again once it cannot change. */
    HB_TRY(hb_store_check(folder, record, error));
    hb_store_t *self = create_store(strdup(folder), true);
    if (!self)
        return hb_fail_memory(error);
    self->is_shared = true;
    const hb_status_t status = take_lock(self)
                                   ? hb_store_check(folder, record, error)
                                   : hb_fail(error, HB_ERR_STARTUP, "cannot use %s: %s", folder,
                                             errno == EWOULDBLOCK ? "another run holds it" : strerror(errno));
    if (status != HB_OK)
        hb_store_close(&self, true);
    *store = self;
    return status;
}

bool hb_store_is_held(const char *folder)
{
    char *path = hb_path_join(folder, HB_LOCK_NAME);
    const int fd = path ? open(path, O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC) : -1;
    const bool is_held = fd >= 0 && flock(fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    if (fd >= 0)
        close(fd);
    free(path);
    return is_held;
}

char *hb_store_path(const hb_store_t *self, int index, const char *kind)
{
    char *path;
    return asprintf(&path, "%s/%05d.%s", self->folder, index, kind) < 0 ? NULL : path;
}

void hb_store_close(hb_store_t **store, bool keep)
{
    hb_store_t *self = *store;
    if (!self)
        return;
    if (!keep) {
        hb_error_t ignored;
        remove_files(self, true, &ignored);
        unlinkat(dirfd(self->held.listing), HB_LOCK_NAME, 0);
    }
    hb_locked_folder_close(&self->held);
    /* After the close: on NFS an open file lingers under another name. */
    if (!keep)
        rmdir(self->folder);
    free(self->folder);
    free(self);
    *store = NULL;
}

void hb_store_discard(const hb_job_t *job, const hb_destination_t *destination)
{
    char *folder = destination->direct ? NULL : hb_store_folder(job, destination);
    hb_store_t *store;
    hb_error_t ignored;
    if (folder && access(folder, F_OK) == 0 && hb_store_open(job, destination, &store, &ignored) == HB_OK)
        hb_store_close(&store, false);
    free(folder);
}
