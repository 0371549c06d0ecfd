/* The file that a queue is kept in. Loading and saving block; any thread may do them, one at a time. */
#ifndef DS_FILE_H
#define DS_FILE_H

#include <gio/gio.h>
#include <jansson.h>

typedef struct DsQueueFile DsQueueFile;

/* NULL is the user's own, in the XDG state folder. */
DsQueueFile *ds_queue_file_new(const char *path);
void ds_queue_file_free(DsQueueFile *self);

/* Takes the file for this process, and gives its jobs. If they cannot be had the list is empty, and *notice says why
 * and what became of the file. */
GPtrArray *ds_queue_file_load(DsQueueFile *self, char **notice);

/* Atomic and durable. It never replaces a file that was not loaded. */
gboolean ds_queue_file_save(DsQueueFile *self, const json_t *root, GError **error);

#endif
