#include "libhb/base/destination.h"

#include "libhb/base/error.h"
#include "libhb/base/hash.h"
#include "libhb/base/log.h"
#include "libhb/base/path.h"
#include "libhb/base/thread.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define NAME_ATTEMPTS   100
#define WRITEBACK_BYTES (8 << 20)

typedef struct fd_path {
    char text[32];
} fd_path_t;

static fd_path_t path_of_fd(int fd)
{
    fd_path_t path;
    snprintf(path.text, sizeof path.text, "/proc/self/fd/%d", fd);
    return path;
}

/* A temporary name holds a hash of the final one, and then a number that no other writer will come upon. The writer
 * keeps the file locked, so a free lock marks what a killed one left behind. */
#define TEMPORARY_NAME(unique) ".downshift-%08" PRIx32 "-" unique ".part"

static void remove_if_abandoned(int folder, const char *name)
{
    const int fd = openat(folder, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return;
    if (flock(fd, LOCK_SH | LOCK_NB) == 0)
        unlinkat(folder, name, 0);
    close(fd);
}

static void remove_abandoned(const hb_destination_t *self, const char *folder)
{
    char pattern[64];
    snprintf(pattern, sizeof pattern, TEMPORARY_NAME("????????"), self->name_hash);
    DIR *listing = opendir(folder);
    if (!listing)
        return;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        if (fnmatch(pattern, entry->d_name, 0) == 0)
            remove_if_abandoned(dirfd(listing), entry->d_name);
    }
    closedir(listing);
}

/* The functions that return bool leave the cause in errno. */

static bool create_named(hb_destination_t *self, const char *path)
{
    self->fd = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (self->fd < 0)
        return false;
    struct stat file;
    const bool is_taken = flock(self->fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    if (!is_taken && (fstat(self->fd, &file) != 0 || file.st_nlink > 0))
        return true;

    /* Another writer came upon it before it was locked. */
    close(self->fd);
    self->fd = -1;
    errno = EEXIST;
    return false;
}

static bool link_nameless(const hb_destination_t *self, const char *path)
{
    flock(self->fd, LOCK_EX | LOCK_NB);
    return linkat(AT_FDCWD, path_of_fd(self->fd).text, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

/* Gives the file a free hidden name beside its final one, creating the file if there is none yet. */
static bool name_temporary(hb_destination_t *self)
{
    for (int attempt = 0; attempt < NAME_ATTEMPTS; attempt++) {
        char name[64];
        snprintf(name, sizeof name, TEMPORARY_NAME("%08" PRIx32), self->name_hash,
                 (uint32_t)hb_hash_number(hb_hash_number(getpid(), attempt), hb_clock_ns()));
        char *path = hb_path_beside(self->path, name);
        if (!path)
            return false;
        if (self->fd >= 0 ? link_nameless(self, path) : create_named(self, path)) {
            self->temporary = path;
            return true;
        }
        free(path);
        if (errno != EEXIST)
            break;
    }
    return false;
}

static bool create_file(hb_destination_t *self, bool clears_up)
{
    const char *name = hb_path_name(self->path);
    self->name_hash = (uint32_t)hb_hash(0, name, strlen(name));
    self->seekable = true;
    char *folder = hb_path_beside(self->path, ".");
    if (!folder)
        return false;
    if (clears_up)
        remove_abandoned(self, folder);
    self->fd = open(folder, O_RDWR | O_TMPFILE | O_CLOEXEC, 0666);
    free(folder);

    /* A nameless file can only be linked through /proc. */
    if (self->fd >= 0 && access(path_of_fd(self->fd).text, F_OK) != 0) {
        close(self->fd);
        self->fd = -1;
    }
    return self->fd >= 0 || name_temporary(self);
}

static bool open_file(hb_destination_t *self, const struct stat *existing)
{
    if (existing && !S_ISREG(existing->st_mode)) {
        self->direct = true;
        self->fd = open(self->name, O_WRONLY | O_CLOEXEC);
        self->seekable = self->fd >= 0 && lseek(self->fd, 0, SEEK_CUR) >= 0;
        return self->fd >= 0;
    }

    /* A rename would replace a read-only file without asking. */
    if (existing && access(self->name, W_OK) != 0)
        return false;
    if (!(self->path = hb_path_follow_links(self->name)) || !create_file(self, true))
        return false;

    /* Only root may give a file away, and some file systems have no modes: neither is worth failing for. */
    if (existing) {
        if (fchown(self->fd, existing->st_uid, existing->st_gid) != 0)
            (void)!fchown(self->fd, (uid_t)-1, existing->st_gid);
        fchmod(self->fd, existing->st_mode & ACCESSPERMS);
    }
    return true;
}

static hb_destination_t *allocate(const char *name)
{
    hb_destination_t *self = malloc(sizeof *self);
    if (self)
        *self = (hb_destination_t){ .name = name, .fd = -1 };
    return self;
}

static hb_status_t fail_opening(hb_destination_t *self, hb_error_t *error)
{
    if (errno == EISDIR)
        hb_error_set(error, "cannot write %s: it is a directory; name a file in it", self->name);
    else
        hb_error_set(error, "cannot write %s: %s", self->name,
                     errno == ENOENT ? "its folder does not exist" : strerror(errno));
    hb_destination_close(&self);
    return HB_ERR_STARTUP;
}

hb_status_t hb_destination_open(const char *name, const char *source, hb_destination_t **destination, hb_error_t *error)
{
    if (!*name)
        return hb_fail(error, HB_ERR_INVALID, "the output's name is empty");

    struct stat existing;
    bool exists = stat(name, &existing) == 0;
    if (!exists && errno != ENOENT)
        return hb_fail(error, HB_ERR_STARTUP, "cannot write %s: %s", name, strerror(errno));
    if (hb_path_is_same_file(name, source))
        return hb_fail(error, HB_ERR_INVALID, "the output %s is the same file as the input; choose another name", name);

    hb_destination_t *self = allocate(name);
    if (!self)
        return hb_fail_memory(error);
    if (!open_file(self, exists ? &existing : NULL))
        return fail_opening(self, error);
    *destination = self;
    return HB_OK;
}

hb_status_t hb_destination_create(const char *name, hb_destination_t **destination, hb_error_t *error)
{
    hb_destination_t *self = allocate(name);
    if (!self)
        return hb_fail_memory(error);
    if (!(self->path = strdup(name)) || !create_file(self, false))
        return fail_opening(self, error);
    *destination = self;
    return HB_OK;
}

hb_status_t hb_destination_open_scratch(const char *name, hb_destination_t **destination, hb_error_t *error)
{
    char *path = hb_path_join(hb_path_scratch_folder(), "downshift");
    if (!path)
        return hb_fail_memory(error);
    const hb_status_t status = hb_destination_create(path, destination, error);
    free(path);
    HB_TRY(status);
    (*destination)->name = name;
    (*destination)->direct = (*destination)->is_scratch = true;
    return HB_OK;
}

hb_status_t hb_destination_divert(hb_destination_t *self, const char *label, const char *source, hb_error_t *error)
{
    do {
        const char *name = hb_path_name(self->path), *dot = strrchr(name, '.');
        const char *extension = dot && dot != name ? dot : name + strlen(name);
        char *path;
        if (asprintf(&path, "%.*s.%s%s", (int)(extension - self->path), self->path, label, extension) < 0)
            return hb_fail_memory(error);
        free(self->path);
        self->path = path;
    } while (hb_path_is_same_file(self->path, source));
    return HB_OK;
}

static void start_writeback(hb_destination_t *self, size_t size)
{
    self->unflushed += size;
    if (self->unflushed < WRITEBACK_BYTES || self->direct)
        return;
    /* This does not wait, and leaves any failure for fsync() to report. */
    sync_file_range(self->fd, 0, 0, SYNC_FILE_RANGE_WRITE);
    self->unflushed = 0;
}

bool hb_destination_write_at(hb_destination_t *self, const void *data, size_t size, int64_t position)
{
    for (size_t done = 0; done < size;) {
        const char *rest = (const char *)data + done;
        const ssize_t count = self->seekable ? pwrite(self->fd, rest, size - done, position + (int64_t)done)
                                             : write(self->fd, rest, size - done);
        if (count < 0 && errno == EINTR)
            continue;
        if (count == 0)
            errno = ENOSPC;
        if (count <= 0)
            return false;
        done += count;
    }
    self->position = position + (int64_t)size;
    start_writeback(self, size);
    return true;
}

static hb_status_t fail_writing(const hb_destination_t *self, hb_error_t *error)
{
    return hb_fail(error, HB_ERR_FAILED, "cannot write %s: %s", self->name, strerror(errno));
}

hb_status_t hb_destination_write(hb_destination_t *self, const void *data, size_t size, hb_error_t *error)
{
    return hb_destination_write_at(self, data, size, self->position) ? HB_OK : fail_writing(self, error);
}

/* Some network file systems report a lost write only on closing. Closing a copy tells as much, and keeps the lock. */
static bool flush(const hb_destination_t *self)
{
    if (TEMP_FAILURE_RETRY(fsync(self->fd)) != 0)
        return false;
    const int copy = fcntl(self->fd, F_DUPFD_CLOEXEC, 0);
    return copy < 0 || close(copy) == 0 || errno == EINTR;
}

hb_status_t hb_destination_publish(hb_destination_t *self, hb_error_t *error)
{
    if (self->direct)
        return HB_OK;
    if (!flush(self) || (!self->temporary && !name_temporary(self)) || rename(self->temporary, self->path) != 0)
        return fail_writing(self, error);
    free(self->temporary);
    self->temporary = NULL;
    flock(self->fd, LOCK_UN);
    if (!hb_path_sync_folder(self->path))
        hb_log(HB_LOG_WARNING, "%s is written, but may not outlast a power cut: %s", self->path, strerror(errno));
    return HB_OK;
}

void hb_destination_close(hb_destination_t **destination)
{
    hb_destination_t *self = *destination;
    if (!self)
        return;
    if (self->temporary)
        unlink(self->temporary);
    if (self->fd >= 0)
        close(self->fd);
    free(self->temporary);
    free(self->path);
    free(self);
    *destination = NULL;
}
