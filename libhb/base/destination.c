#include "libhb/base/destination.h"

#include "libhb/base/error.h"
#include "libhb/base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define NAME_ATTEMPTS   1000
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

/* The functions that return bool leave the cause in errno. */

/* Gives the file a free hidden name beside its final one, creating the file if there is none yet. */
static bool name_temporary(hb_destination_t *self)
{
    for (int attempt = 0; attempt < NAME_ATTEMPTS; attempt++) {
        char name[64];
        snprintf(name, sizeof name, ".downshift-%ld-%d.part", (long)getpid(), attempt);
        char *path = hb_path_beside(self->path, name);
        if (!path)
            return false;

        int result;
        if (self->fd >= 0)
            result = linkat(AT_FDCWD, path_of_fd(self->fd).text, AT_FDCWD, path, AT_SYMLINK_FOLLOW);
        else
            result = self->fd = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (result >= 0) {
            self->temporary = path;
            return true;
        }
        free(path);
        if (errno != EEXIST)
            break;
    }
    return false;
}

static bool create_file(hb_destination_t *self)
{
    char *folder = hb_path_beside(self->path, ".");
    if (!folder)
        return false;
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

    self->seekable = true;
    /* A rename would replace a read-only file without asking. */
    if (existing && access(self->name, W_OK) != 0)
        return false;
    if (!(self->path = hb_path_follow_links(self->name)) || !create_file(self))
        return false;

    /* Only root may give a file away, and some file systems have no modes: neither is worth failing for. */
    if (existing) {
        if (fchown(self->fd, existing->st_uid, existing->st_gid) != 0)
            (void)!fchown(self->fd, (uid_t)-1, existing->st_gid);
        fchmod(self->fd, existing->st_mode & ACCESSPERMS);
    }
    return true;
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

    hb_destination_t *self = malloc(sizeof *self);
    if (!self)
        return hb_fail_memory(error);
    *self = (hb_destination_t){ .name = name, .fd = -1 };
    if (!open_file(self, exists ? &existing : NULL)) {
        hb_error_set(error, "cannot write %s: %s", name,
                     errno == ENOENT ? "its folder does not exist" : strerror(errno));
        hb_destination_close(&self);
        return HB_ERR_STARTUP;
    }
    *destination = self;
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

void hb_destination_wrote(hb_destination_t *self, size_t size)
{
    self->unflushed += size;
    if (self->unflushed < WRITEBACK_BYTES || self->direct)
        return;
    /* This does not wait, and leaves any failure for fsync() to report. */
    sync_file_range(self->fd, 0, 0, SYNC_FILE_RANGE_WRITE);
    self->unflushed = 0;
}

hb_status_t hb_destination_publish(hb_destination_t *self, hb_error_t *error)
{
    if (self->direct)
        return HB_OK;
    if (fsync(self->fd) != 0 || (!self->temporary && !name_temporary(self)) || rename(self->temporary, self->path) != 0)
        return hb_fail(error, HB_ERR_FAILED, "cannot write %s: %s", self->name, strerror(errno));
    free(self->temporary);
    self->temporary = NULL;
    hb_path_sync_folder(self->path);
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
