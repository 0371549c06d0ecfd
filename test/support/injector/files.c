/* Stands in for the calls that change files. */
#undef _FORTIFY_SOURCE
#undef _FILE_OFFSET_BITS
#include "injector.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The trace has the inode, since a file may have no name yet. */
static int effect_on_path(const char *call, const char *path, const struct stat *file)
{
    if (!orders.active || path[0] == '/')
        return EFFECT_NONE;
    if (orders.traces_files)
        report("%s %llu %s", call, (unsigned long long)file->st_ino, path);
    return effect_on(call);
}

static int effect_on_name(const char *call, const char *path, const char *old_path)
{
    struct stat file = { 0 };
    const int saved = errno;
    if (orders.traces_files)
        stat(old_path, &file);
    errno = saved;
    return effect_on_path(call, path, &file);
}

static int effect_on_fd(const char *call, int fd)
{
    if (!orders.active || (!orders.traces_files && strcmp(call, orders.call) != 0))
        return EFFECT_NONE;
    char link[32], path[PATH_MAX] = "", home[PATH_MAX];
    struct stat file;
    snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    if (readlink(link, path, sizeof path - 1) < 0 || !getcwd(home, sizeof home) || fstat(fd, &file) != 0 ||
        strncmp(path, home, strlen(home)) != 0)
        return EFFECT_NONE;
    return effect_on_path(call, path[strlen(home)] ? path + strlen(home) + 1 : ".", &file);
}

int open64(const char *path, int flags, ...)
{
    va_list args;
    va_start(args, flags);
    const bool is_nameless = (flags & O_TMPFILE) == O_TMPFILE;
    const mode_t mode = is_nameless || flags & O_CREAT ? va_arg(args, mode_t) : 0;
    va_end(args);
    if (is_nameless && orders.names_files) {
        errno = EOPNOTSUPP;
        return -1;
    }
    return effect_on_name("open", path, path) ? -1 : NEXT(open64)(path, flags, mode);
}

ssize_t write(int fd, const void *data, size_t size)
{
    const int effect = effect_on_fd("write", fd);
    return effect > 0 ? -1 : NEXT(write)(fd, data, effect ? (size + 1) / 2 : size);
}

ssize_t pwrite64(int fd, const void *data, size_t size, off64_t offset)
{
    const int effect = effect_on_fd("write", fd);
    return effect > 0 ? -1 : NEXT(pwrite64)(fd, data, effect ? (size + 1) / 2 : size, offset);
}

/* Writes that were only cached are lost. */
static int lose_data(int fd, int effect)
{
    if (effect != EINTR)
        (void)!ftruncate(fd, 0);
    errno = effect;
    return -1;
}

/* Nothing is really flushed: a sweep would wait for the disk thousands of times. */
int fsync(int fd)
{
    const int effect = effect_on_fd("fsync", fd);
    return effect ? lose_data(fd, effect) : 0;
}

int close(int fd)
{
    const int effect = effect_on_fd("close", fd), result = NEXT(close)(fd);
    if (effect)
        errno = effect;
    return effect ? -1 : result;
}

int linkat(int old_folder, const char *old_path, int folder, const char *path, int flags)
{
    return effect_on_name("link", path, old_path) ? -1 : NEXT(linkat)(old_folder, old_path, folder, path, flags);
}

int rename(const char *old_path, const char *path)
{
    return effect_on_name("rename", path, old_path) ? -1 : NEXT(rename)(old_path, path);
}

int unlink(const char *path)
{
    return effect_on_name("unlink", path, path) ? -1 : NEXT(unlink)(path);
}

int unlinkat(int folder, const char *path, int flags)
{
    return effect_on_name("unlink", path, path) ? -1 : NEXT(unlinkat)(folder, path, flags);
}

int mkdir(const char *path, mode_t mode)
{
    return effect_on_name("mkdir", path, path) ? -1 : NEXT(mkdir)(path, mode);
}

static ssize_t write_stream(void *cookie, const char *data, size_t size)
{
    size_t done = 0;
    for (ssize_t count; done < size && (count = write((int)(intptr_t)cookie, data + done, size - done)) > 0;)
        done += count;
    return (ssize_t)done;
}

static int close_stream(void *cookie)
{
    return close((int)(intptr_t)cookie);
}

/* The encoders write their statistics through stdio, whose own system calls no library can stand in for. */
FILE *fopen64(const char *path, const char *mode)
{
    if (path[0] == '/' || mode[0] != 'w')
        return effect_on_name("open", path, path) ? NULL : NEXT(fopen64)(path, mode);
    const intptr_t fd = open64(path, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    const cookie_io_functions_t functions = { .write = write_stream, .close = close_stream };
    return fd < 0 ? NULL : fopencookie((void *)fd, "w", functions); /* NOLINT(performance-no-int-to-ptr) */
}

FILE *fopen(const char *path, const char *mode)
{
    return fopen64(path, mode);
}
