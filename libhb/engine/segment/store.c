#include "libhb/engine/segment/store.h"

#include "kernels/common.h"
#include "libhb/base/hash.h"
#include "libhb/base/log.h"
#include "libhb/base/path.h"

#include <jansson.h>

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define RECORD_VERSION 1
#define RECORD_NAME    "record.json"
#define LOCK_NAME      "lock"
#define PASSING_PREFIX ".downshift-work-"
#define MAX_THREADS    1024

/* Leaves room for the rest within a file name's 255 bytes. */
#define MAX_STEM 200

static char *join(const char *folder, const char *name)
{
    char *path;
    return asprintf(&path, "%s/%s", folder, name) < 0 ? NULL : path;
}

/* Beside the output, its name is enough. A shared work folder may serve outputs of one name in different places. */
static char *lasting_folder(const hb_job_t *job, const hb_destination_t *destination)
{
    const char *work_dir = job->execution.work_dir, *name = hb_path_name(destination->path);
    uint64_t hash = hb_hash(0, name, strlen(name));
    if (work_dir) {
        char *parent = hb_path_beside(destination->path, "."), *real = parent ? realpath(parent, NULL) : NULL;
        hash = real ? hb_hash(hash, real, strlen(real)) : hash;
        free(real);
        free(parent);
    }

    char own[MAX_STEM + 40];
    if (work_dir || strlen(name) > MAX_STEM)
        snprintf(own, sizeof own, ".%.*s.%08" PRIx32 ".downshift", strlen(name) > MAX_STEM ? 0 : MAX_STEM, name,
                 (uint32_t)hash);
    else
        snprintf(own, sizeof own, ".%s.downshift", name);
    return work_dir ? join(work_dir, own) : hb_path_beside(destination->path, own);
}

/* For an output that is a device or a pipe. /tmp is often memory, which a film would fill. */
static const char *passing_parent(const hb_job_t *job)
{
    const char *parent = job->execution.work_dir ? job->execution.work_dir : getenv("TMPDIR");
    return parent && *parent ? parent : "/var/tmp";
}

/* The functions that return bool leave the cause in errno. */
static bool take_lock(hb_store_t *self)
{
    int folder = open(self->folder, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (folder < 0)
        return false;
    self->lock_fd = openat(folder, LOCK_NAME, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
    close(folder);
    if (self->lock_fd < 0)
        return false;

    /* A file system without locks is no reason to refuse the job. A lock on a file that its holder has just removed
     * would keep no one out. */
    struct stat lock;
    if ((flock(self->lock_fd, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) && fstat(self->lock_fd, &lock) == 0 &&
        lock.st_nlink > 0)
        return true;
    errno = EWOULDBLOCK;
    return false;
}

static bool make_folder(hb_store_t *self, const char *work_dir)
{
    if (work_dir && mkdir(work_dir, 0777) != 0 && errno != EEXIST)
        return false;
    return self->lasting ? mkdir(self->folder, 0700) == 0 || errno == EEXIST : mkdtemp(self->folder) != NULL;
}

/* Takes over `folder`, which may be NULL. */
static hb_store_t *create_store(char *folder, bool lasting)
{
    hb_store_t *self = folder ? malloc(sizeof *self) : NULL;
    if (self)
        *self = (hb_store_t){ .folder = folder, .lock_fd = -1, .lasting = lasting };
    else
        free(folder);
    return self;
}

/* A run writes its record only once it has the lock, so a free lock beside a record is a dead run's. */
static bool is_abandoned(hb_store_t *self)
{
    char *path = join(self->folder, RECORD_NAME);
    struct stat record;
    bool is_ours = path && lstat(path, &record) == 0 && record.st_uid == geteuid();
    free(path);
    return is_ours && take_lock(self) && flock(self->lock_fd, LOCK_EX | LOCK_NB) == 0;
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
        hb_store_t *store = create_store(join(parent, entry->d_name), false);
        if (store)
            hb_store_close(&store, !is_abandoned(store));
    }
    closedir(listing);
}

hb_status_t hb_store_open(const hb_job_t *job, const hb_destination_t *destination, hb_store_t **store,
                          hb_error_t *error)
{
    if (destination->direct)
        remove_abandoned(passing_parent(job));
    hb_store_t *self = destination->direct ? create_store(join(passing_parent(job), PASSING_PREFIX "XXXXXX"), false)
                                           : create_store(lasting_folder(job, destination), true);
    if (!self)
        return hb_fail_memory(error);

    hb_status_t status = HB_OK;
    if (make_folder(self, job->execution.work_dir) && take_lock(self))
        *store = self;
    else if (errno == EWOULDBLOCK)
        status = hb_fail(error, HB_ERR_STARTUP, "another run is writing %s; wait for it, or choose another name",
                         job->destination);
    else
        status = hb_fail(error, HB_ERR_STARTUP, "cannot keep segments in %s: %s", self->folder, strerror(errno));

    if (status != HB_OK)
        hb_store_close(&self, true);
    return status;
}

/* The lock aside. Whatever else someone has put in the folder is left alone. */
static bool is_own_name(const char *name)
{
    static const char *const patterns[] = { RECORD_NAME, "[0-9][0-9][0-9][0-9][0-9]*.segment",
                                            "[0-9][0-9][0-9][0-9][0-9]*.statistics*", ".downshift-*.part" };
    for (size_t i = 0; i < HB_COUNT(patterns); i++)
        if (fnmatch(patterns[i], name, 0) == 0)
            return true;
    return false;
}

/* Counts the store's files whose names hold `part`, and removes them if asked. */
static int visit_files(const hb_store_t *self, const char *part, bool remove)
{
    DIR *folder = opendir(self->folder);
    if (!folder)
        return 0;
    int count = 0;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (!strstr(entry->d_name, part) || !is_own_name(entry->d_name))
            continue;
        count++;
        if (remove)
            unlinkat(dirfd(folder), entry->d_name, 0);
    }
    closedir(folder);
    return count;
}

bool hb_store_has_segments(const hb_store_t *self)
{
    return visit_files(self, ".segment", false) > 0;
}

static bool read_record(const char *path, hb_resume_record_t *record)
{
    json_t *root = json_load_file(path, 0, NULL);
    int version;
    const char *key;
    bool valid = root &&
                 json_unpack(root, "{si ss si}", "Version", &version, "Key", &key, "EncoderThreads",
                             &record->encoder_threads) == 0 &&
                 version == RECORD_VERSION && record->encoder_threads > 0 && record->encoder_threads <= MAX_THREADS;
    if (valid)
        record->key = strtoull(key, NULL, 16);
    json_decref(root);
    return valid;
}

static hb_status_t write_record(const char *path, const hb_resume_record_t *record, hb_error_t *error)
{
    hb_destination_t *file;
    HB_TRY(hb_destination_open(path, "", &file, error));
    hb_status_t status;
    if (dprintf(file->fd, "{ \"Version\": %d, \"Key\": \"%016" PRIx64 "\", \"EncoderThreads\": %d }\n", RECORD_VERSION,
                record->key, record->encoder_threads) < 0)
        status = hb_fail(error, HB_ERR_STARTUP, "cannot write %s: %s", path, strerror(errno));
    else
        status = hb_destination_publish(file, error);
    hb_destination_close(&file);
    return status;
}

hb_status_t hb_store_claim(hb_store_t *self, bool resume, hb_resume_record_t *record, hb_error_t *error)
{
    char *path = join(self->folder, RECORD_NAME);
    if (!path)
        return hb_fail_memory(error);

    hb_status_t status = HB_OK;
    hb_resume_record_t found;
    bool has_record = read_record(path, &found);
    if (resume && has_record && found.key == record->key) {
        *record = found;
    } else {
        if (resume && hb_store_has_segments(self))
            hb_log(HB_LOG_INFO, "Starting afresh: the segments in %s %s", self->folder,
                   has_record ? "are of another source or other settings" : "have no record that can be read");
        visit_files(self, "", true);
        status = write_record(path, record, error);
    }
    free(path);
    return status;
}

char *hb_store_path(const hb_store_t *self, int index, const char *kind)
{
    char *path;
    return asprintf(&path, "%s/%05d.%s", self->folder, index, kind) < 0 ? NULL : path;
}

static void empty_folder(const hb_store_t *self)
{
    visit_files(self, "", true);
    char *lock = join(self->folder, LOCK_NAME);
    if (lock)
        unlink(lock);
    free(lock);
}

void hb_store_close(hb_store_t **store, bool keep)
{
    hb_store_t *self = *store;
    if (!self)
        return;
    if (!keep)
        empty_folder(self);
    if (self->lock_fd >= 0)
        close(self->lock_fd);
    /* After the close: on NFS an open file lingers under another name. */
    if (!keep)
        rmdir(self->folder);
    free(self->folder);
    free(self);
    *store = NULL;
}

void hb_store_discard(const hb_job_t *job, const hb_destination_t *destination)
{
    char *folder = destination->direct ? NULL : lasting_folder(job, destination);
    hb_store_t *store;
    hb_error_t ignored;
    if (folder && access(folder, F_OK) == 0 && hb_store_open(job, destination, &store, &ignored) == HB_OK)
        hb_store_close(&store, false);
    free(folder);
}
