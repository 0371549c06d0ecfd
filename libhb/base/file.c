#include "libhb/base/file.h"

#include "libhb/base/error.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static hb_status_t fail_to_read(const char *path, hb_error_t *error)
{
    return hb_fail(error, HB_ERR_INVALID, "cannot read %s: %s", path, strerror(errno));
}

hb_status_t hb_file_read(const char *path, size_t limit, const char *kind, hb_bytes_t *bytes, hb_error_t *error)
{
    *bytes = (hb_bytes_t){ 0 };
    struct stat about;
    if (stat(path, &about) != 0)
        return fail_to_read(path, error);
    if (!S_ISREG(about.st_mode))
        return hb_fail(error, HB_ERR_INVALID, "%s is not an ordinary file", path);
    if ((size_t)about.st_size > limit)
        return hb_fail(error, HB_ERR_INVALID, "%s is too large to be %s; the limit is %zu MiB", path, kind,
                       limit >> 20);
    char *data = calloc(1, about.st_size + 1);
    if (!data)
        return hb_fail_memory(error);

    FILE *file = fopen(path, "rbe");
    const size_t size = file ? fread(data, 1, about.st_size, file) : 0;
    const hb_status_t status = file && !ferror(file) ? HB_OK : fail_to_read(path, error);
    if (file)
        fclose(file);
    if (status == HB_OK)
        *bytes = (hb_bytes_t){ data, size };
    else
        free(data);
    return status;
}
