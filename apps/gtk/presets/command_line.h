/* "Copy as Command". */
#ifndef DS_PRESETS_COMMAND_LINE_H
#define DS_PRESETS_COMMAND_LINE_H

#include "store.h"

/* The `downshift` line that runs the document's job, in UTF-8 and for any POSIX shell. NULL if the document has a
 * problem or no destination. The caller frees it. */
char *ds_command_line(DsPresetStore *store, DsDocument *document);

#endif
