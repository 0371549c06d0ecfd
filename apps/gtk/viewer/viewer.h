/* The picture of a document, with the tools that work on it: before and after, 1:1, crop, and the timeline.
 *
 * Its actions, "viewer.NAME" and "timeline.NAME", and their shortcuts come with it. It sets the document's crop
 * (PictureCropMode and the four Picture...Crop keys) and its range (DownshiftStartAt and DownshiftStopAt, in place of
 * DownshiftChapters). */
#ifndef DS_VIEWER_H
#define DS_VIEWER_H

#include "apps/gtk/document.h"

#include <gtk/gtk.h>

#define DS_TYPE_VIEWER ds_viewer_get_type()
G_DECLARE_FINAL_TYPE(DsViewer, ds_viewer, DS, VIEWER, GtkWidget)

/* Keeps a reference to `document`, which may be NULL. */
void ds_viewer_set_document(DsViewer *self, DsDocument *document);

#endif
