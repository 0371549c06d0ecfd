#include "libhb/base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAX_LINKS 40 /* As in Linux. */

const char *hb_path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *hb_path_beside(const char *path, const char *name)
{
    char *result;
    return asprintf(&result, "%.*s%s", (int)(hb_path_name(path) - path), path, name) < 0 ? NULL : result;
}

char *hb_path_join(const char *folder, const char *name)
{
    char *result;
    const bool has_slash = *folder && folder[strlen(folder) - 1] == '/';
    return asprintf(&result, "%s%s%s", folder, has_slash ? "" : "/", name) < 0 ? NULL : result;
}

bool hb_path_make_folders_for(const char *path)
{
    char *copy = strdup(path);
    int code = copy ? 0 : ENOMEM;
    for (char *slash = copy; code == 0 && *slash && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (access(copy, F_OK) != 0 && mkdir(copy, 0777) != 0 && errno != EEXIST)
            code = errno;
        *slash = '/';
    }
    free(copy);
    errno = code;
    return code == 0;
}

char *hb_path_follow_links(const char *path)
{
    char *current = strdup(path);
    for (int links = 0; current && links < MAX_LINKS; links++) {
        char target[PATH_MAX];
        ssize_t length = readlink(current, target, sizeof target - 1);
        if (length < 0)
            return current;
        target[length] = '\0';

        char *next = target[0] == '/' ? strdup(target) : hb_path_beside(current, target);
        free(current);
        current = next;
    }
    errno = current ? ELOOP : ENOMEM;
    free(current);
    return NULL;
}

bool hb_path_is_same_file(const char *a, const char *b)
{
    struct stat first, second;
    return a && b && stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool hb_path_sync_folder(const char *path)
{
    char *folder = hb_path_beside(path, ".");
    const int fd = folder ? open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    const int code = fd < 0 || TEMP_FAILURE_RETRY(fsync(fd)) != 0 ? errno : 0;
    if (fd >= 0)
        close(fd);
    free(folder);
    errno = code;
    /* A drop box cannot be opened, and not every file system flushes folders. */
    return code == 0 || code == EACCES || code == EINVAL || code == ENOSYS || code == EOPNOTSUPP;
}

const char *hb_path_scratch_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/var/tmp";
}
