#include "libhb/base/cache_file.h"

#include "libhb/base/hash.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define FORMAT_VERSION 1
#define MAX_BYTES      (64 << 20)

/* A file is this, in the machine's byte order, and then the contents. */
typedef struct header {
    uint64_t version, key, size, checksum;
} header_t;

static bool find_path(const hb_cache_entry_t *entry, char path[PATH_MAX])
{
    const char *cache = secure_getenv("XDG_CACHE_HOME"), *home = secure_getenv("HOME");
    const bool is_named = cache && cache[0] == '/';
    return (is_named || (home && home[0] == '/')) &&
           snprintf(path, PATH_MAX, "%s%s/downshift/%s/%s-%016" PRIx64, is_named ? cache : home,
                    is_named ? "" : "/.cache", entry->folder, entry->label, entry->name) < PATH_MAX;
}

void *hb_cache_read(const hb_cache_entry_t *entry, size_t *size, time_t *written)
{
    char path[PATH_MAX];
    const int fd = find_path(entry, path) ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    if (fd < 0)
        return NULL;
    header_t header = { 0 };
    struct stat about;
    const bool fits = fstat(fd, &about) == 0 && read(fd, &header, sizeof header) == sizeof header &&
                      header.version == FORMAT_VERSION && header.key == entry->key && header.size > 0 &&
                      header.size <= MAX_BYTES;
    *size = header.size;
    void *data = fits ? malloc(*size) : NULL;
    if (data && (read(fd, data, *size) != (ssize_t)*size || hb_hash(0, data, *size) != header.checksum)) {
        free(data);
        data = NULL;
    }
    if (data && written)
        *written = about.st_mtime;
    close(fd);
    return data;
}

static void make_folders_above(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
}

/* A destination would write through a link, wait for a pipe's reader, and leave a read-only file alone. */
static bool make_way(const char *path)
{
    struct stat about;
    return lstat(path, &about) != 0 || (S_ISREG(about.st_mode) && access(path, R_OK | W_OK) == 0) || remove(path) == 0;
}

hb_destination_t *hb_cache_create(hb_cache_entry_t *entry)
{
    if (!find_path(entry, entry->path))
        return NULL;
    make_folders_above(entry->path);
    hb_destination_t *file = NULL;
    hb_error_t ignored;
    return make_way(entry->path) && hb_destination_open(entry->path, "", &file, &ignored) == HB_OK ? file : NULL;
}

void hb_cache_fill(hb_destination_t *file, const hb_cache_entry_t *entry, const void *data, size_t size)
{
    const header_t header = { FORMAT_VERSION, entry->key, size, hb_hash(0, data, size) };
    hb_error_t ignored;
    if (write(file->fd, &header, sizeof header) == sizeof header && write(file->fd, data, size) == (ssize_t)size)
        hb_destination_publish(file, &ignored);
}
