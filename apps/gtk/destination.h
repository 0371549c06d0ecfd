/* The name and the folder of a document's output. Emits "changed" (no arguments) when the name is edited. */
#ifndef DS_DESTINATION_H
#define DS_DESTINATION_H

#include "apps/gtk/document.h"

#include <gtk/gtk.h>

#define DS_TYPE_DESTINATION ds_destination_get_type()
G_DECLARE_FINAL_TYPE(DsDestination, ds_destination, DS, DESTINATION, GtkBox)

/* Gives a document a destination if it has none. Once the user has chosen a folder, every output goes there. */
void ds_destination_place(DsDestination *self, DsDocument *document);

/* Keeps a reference to `document`, and places it. It may be NULL. */
void ds_destination_set_document(DsDestination *self, DsDocument *document);

/* Why the name that is showing cannot be used; NULL if it can. */
const char *ds_destination_get_problem(DsDestination *self);

void ds_destination_edit_name(DsDestination *self);
void ds_destination_choose_folder(DsDestination *self);

#endif
