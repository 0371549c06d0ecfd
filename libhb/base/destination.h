/* A file that appears under its name only when it is complete. Until then an earlier file of that name is untouched,
 * and where the file system allows it the new one has no name at all, so that even SIGKILL leaves nothing behind. */
#ifndef HB_BASE_DESTINATION_H
#define HB_BASE_DESTINATION_H

#include <handbrake/status.h>

#include <stdbool.h>
#include <stddef.h>

typedef struct hb_destination {
    const char *name; /* As the user gave it. */
    int fd;
    bool direct; /* A device or a pipe: written in place, never replaced. */
    bool seekable;
    size_t unflushed; /* Bytes. */
    char *path;       /* `name` with symbolic links followed. */
    char *temporary;  /* The file's name so far; NULL while it has none. */
} hb_destination_t;

/* `name` must outlive the destination.
 *
 * HB_ERR_INVALID  It is the file `source`, under any spelling or link.
 * HB_ERR_STARTUP  It cannot be written. */
hb_status_t hb_destination_open(const char *name, const char *source, hb_destination_t **destination,
                                hb_error_t *error);

/* Changes the name to come from NAME.EXT to NAME.LABEL.EXT, or if that is `source` to NAME.LABEL.LABEL.EXT. */
hb_status_t hb_destination_divert(hb_destination_t *self, const char *label, const char *source, hb_error_t *error);

/* Counts bytes written, and now and then has the disk start on them, so that publishing has little left to wait for. */
void hb_destination_wrote(hb_destination_t *self, size_t size);

/* Makes what was written durable, and then gives it its name. */
hb_status_t hb_destination_publish(hb_destination_t *self, hb_error_t *error);

/* Removes the file unless it was published. */
void hb_destination_close(hb_destination_t **destination);

#endif
