#include "libhb/engine/segment/source_stamp.h"

#include "kernels/common.h"
#include "libhb/base/error.h"
#include "libhb/base/hash.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define PLACES      64
#define PLACE_BYTES 4096

static hb_status_t fail_reading(const char *path, hb_error_t *error)
{
    return hb_fail(error, HB_ERR_FAILED, "cannot read %s: %s", path, strerror(errno));
}

static int64_t position_of(int place, int64_t last)
{
    return place == PLACES - 1 ? last : last / (PLACES - 1) * place;
}

static hb_status_t hash_places(const hb_source_stamp_t *stamp, uint64_t *hash, hb_error_t *error)
{
    const int fd = open(stamp->path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return fail_reading(stamp->path, error);

    uint8_t bytes[PLACE_BYTES];
    const int64_t length = HB_MIN(stamp->size, PLACE_BYTES);
    /* Asked for together, they cost a disk or a network little more than one. */
    for (int place = 0; place < PLACES; place++)
        posix_fadvise(fd, position_of(place, stamp->size - length), length, POSIX_FADV_WILLNEED);

    hb_status_t status = HB_OK;
    *hash = 0;
    for (int place = 0; place < PLACES && status == HB_OK; place++) {
        const ssize_t got = TEMP_FAILURE_RETRY(pread(fd, bytes, length, position_of(place, stamp->size - length)));
        if (got < 0)
            status = fail_reading(stamp->path, error);
        else
            *hash = hb_hash(*hash, bytes, got);
    }
    close(fd);
    return status;
}

hb_status_t hb_source_stamp_take(const char *path, hb_source_stamp_t *stamp, hb_error_t *error)
{
    struct stat file;
    if (stat(path, &file) != 0)
        return fail_reading(path, error);
    *stamp = (hb_source_stamp_t){ .path = path, .size = file.st_size };
    return hash_places(stamp, &stamp->hash, error);
}

hb_status_t hb_source_stamp_check(const hb_source_stamp_t *stamp, hb_error_t *error)
{
    uint64_t hash;
    HB_TRY(hash_places(stamp, &hash, error));
    return hash == stamp->hash ? HB_OK
                               : hb_fail(error, HB_ERR_FAILED, "%s was changed while it was being read", stamp->path);
}
