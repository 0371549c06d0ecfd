/* Jobs to and from JSON: the stored queue, which docs/gui.md describes, and HandBrake's. A list of jobs is a GPtrArray
 * that owns them. */
#ifndef DS_FORMAT_H
#define DS_FORMAT_H

#include "apps/gtk/queue/job.h"

/* `jobs` holds DsJob. Nothing in the result changes later, so another thread may write it out. */
json_t *ds_queue_to_json(GListModel *jobs);

/* NULL if any of it is not understood; the error is G_IO_ERROR_NOT_SUPPORTED if that is for its version. */
GPtrArray *ds_queue_from_json(const json_t *root, GError **error);

/* Whatever libhb reads as a queue. Blocks. */
GPtrArray *ds_queue_read_foreign(const char *path, GError **error);

#endif
