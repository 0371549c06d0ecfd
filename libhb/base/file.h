/* Reads a whole file that the user named. */
#ifndef HB_BASE_FILE_H
#define HB_BASE_FILE_H

#include <handbrake/status.h>

#include <stddef.h>

typedef struct hb_bytes {
    char *data;
    size_t size;
} hb_bytes_t;

/* The data, which the caller frees, has a zero after it. HB_ERR_INVALID names the file, and if it has more than `limit`
 * bytes says that it cannot be `kind`: "a subtitle file". */
hb_status_t hb_file_read(const char *path, size_t limit, const char *kind, hb_bytes_t *bytes, hb_error_t *error);

#endif
