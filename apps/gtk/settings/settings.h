/* The settings of a document, in pages. The action "settings.page" takes a page's name, and has Alt+1 to Alt+5. */
#ifndef DS_SETTINGS_H
#define DS_SETTINGS_H

#include "apps/gtk/document.h"

#include <gtk/gtk.h>

#define DS_TYPE_SETTINGS ds_settings_get_type()
G_DECLARE_FINAL_TYPE(DsSettings, ds_settings, DS, SETTINGS, GtkBox)

/* Keeps a reference to `document`, which may be NULL. */
void ds_settings_set_document(DsSettings *self, DsDocument *document);

/* Turns to the page that has the preset key `key`, if one does. */
void ds_settings_reveal(DsSettings *self, const char *key);

#endif
