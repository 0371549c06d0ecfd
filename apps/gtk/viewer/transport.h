/* The timeline with its buttons and times. It holds the place in the document that is looked at, and sets the range.
 * Its actions are "timeline.NAME".
 *
 * "moved" (no arguments): the position has changed. */
#ifndef DS_VIEWER_TRANSPORT_H
#define DS_VIEWER_TRANSPORT_H

#include "apps/gtk/document.h"
#include "apps/gtk/viewer/renderer.h"

#include <gtk/gtk.h>

#define DS_TYPE_TRANSPORT ds_transport_get_type()
G_DECLARE_FINAL_TYPE(DsTransport, ds_transport, DS, TRANSPORT, GtkBox)

/* Keeps a reference to `document`, which may be NULL. Does not emit "moved". */
void ds_transport_set_document(DsTransport *self, DsDocument *document);
int64_t ds_transport_get_position(DsTransport *self);

/* Steps and marks go by the times of the frame that is shown, as frames need not be evenly spaced. */
void ds_transport_set_shown(DsTransport *self, const DsPicture *picture);

#endif
