/* Where a job may write: over a file only with the user's consent, and never over a source or another job's output. */
#ifndef DS_OUTPUT_H
#define DS_OUTPUT_H

#include <glib.h>

typedef enum DsClash {
    DS_CLASH_NONE,
    DS_CLASH_FILE, /* The only kind that the user may have replaced. */
    DS_CLASH_SOURCE,
    DS_CLASH_QUEUED,
    DS_CLASH_OTHER, /* A folder, a device or the like. */
    DS_CLASH_BATCH, /* An output inspected earlier, as with a.mov and a.avi. It is numbered without a question. */
} DsClash;

typedef struct DsOutput {
    char *wanted;
    DsClash clash;
    char *free_name; /* If there is a clash. */
} DsOutput;

/* These two touch the disk, so they are not for the main thread. The arrays hold paths. Inspecting an output sets its
 * clash and free name, and claims both of its names. */
GHashTable *ds_claims_new(const GPtrArray *sources, const GPtrArray *queued);
void ds_output_inspect(DsOutput *self, GHashTable *claims);

gboolean ds_output_replaces(const DsOutput *self, gboolean has_consent);
const char *ds_output_get_path(const DsOutput *self, gboolean has_consent);
void ds_output_clear(DsOutput *self);

#endif
