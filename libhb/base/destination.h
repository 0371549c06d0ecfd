/* A file that appears under its name only when it is complete. Until then an earlier file of that name is untouched,
 * and where the file system allows it the new one has no name at all, so that even SIGKILL leaves nothing behind.
 * What a kill does leave, the next writer of that name removes. */
#ifndef HB_BASE_DESTINATION_H
#define HB_BASE_DESTINATION_H

#include <handbrake/status.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct hb_destination {
    const char *name; /* As the user gave it. */
    int fd;
    bool direct; /* A device or a pipe: written in place, never replaced. */
    bool seekable, is_scratch;
    int64_t position; /* Where the last write ended. */
    size_t unflushed; /* Bytes. */
    char *path;       /* `name` with symbolic links followed. */
    char *temporary;  /* The file's name so far; NULL while it has none. */
    uint32_t name_hash;
} hb_destination_t;

/* `name` must outlive the destination.
 *
 * HB_ERR_INVALID  It is the file `source`, under any spelling or link.
 * HB_ERR_STARTUP  It cannot be written. */
hb_status_t hb_destination_open(const char *name, const char *source, hb_destination_t **destination,
                                hb_error_t *error);

/* For a folder of the program's own, which its owner clears up. Whatever has the name is replaced: no link is followed,
 * and no pipe is opened. */
hb_status_t hb_destination_create(const char *name, hb_destination_t **destination, hb_error_t *error);

/* A file that never gets a name, and counts as direct. `name` is only for messages. */
hb_status_t hb_destination_open_scratch(const char *name, hb_destination_t **destination, hb_error_t *error);

/* Changes the name to come from NAME.EXT to NAME.LABEL.EXT, or if that is `source` to NAME.LABEL.LABEL.EXT. */
hb_status_t hb_destination_divert(hb_destination_t *self, const char *label, const char *source, hb_error_t *error);

/* Writes all of `data`, and now and then has the disk start on it, so that publishing has little left to wait for. */
hb_status_t hb_destination_write(hb_destination_t *self, const void *data, size_t size, hb_error_t *error);

/* Likewise, at a position that counts only if the file is seekable. False leaves the cause in errno. */
bool hb_destination_write_at(hb_destination_t *self, const void *data, size_t size, int64_t position);

/* Makes what was written durable, and then gives it its name. */
hb_status_t hb_destination_publish(hb_destination_t *self, hb_error_t *error);

/* Removes the file unless it was published. */
void hb_destination_close(hb_destination_t **destination);

#endif
