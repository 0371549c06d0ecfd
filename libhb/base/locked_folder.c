#include "libhb/base/locked_folder.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

bool hb_locked_folder_open(hb_locked_folder_t *self, const char *path)
{
    *self = (hb_locked_folder_t){ .lock_fd = -1 };
    const int folder = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (folder >= 0 && !(self->listing = fdopendir(folder)))
        close(folder);
    return self->listing != NULL;
}

bool hb_locked_folder_lock(hb_locked_folder_t *self, int mode)
{
    const int fd = self->lock_fd =
        openat(dirfd(self->listing), HB_LOCK_NAME, O_RDWR | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0666);
    if (fd < 0)
        return false;

    /* A file system without locks is no reason to refuse the job. A lock on a file that its holder has just removed
     * would keep no one out. */
    struct stat lock;
    if ((flock(fd, mode | LOCK_NB) == 0 || errno != EWOULDBLOCK) && fstat(fd, &lock) == 0 && lock.st_nlink > 0)
        return true;
    errno = EWOULDBLOCK;
    return false;
}

void hb_locked_folder_close(hb_locked_folder_t *self)
{
    if (!self->listing)
        return;
    if (self->lock_fd >= 0)
        close(self->lock_fd);
    closedir(self->listing);
    self->listing = NULL;
}
