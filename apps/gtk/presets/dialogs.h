/* The questions that go with changing a DsPresetStore. Each returns at once, and tells the user of any failure. */
#ifndef DS_PRESETS_DIALOGS_H
#define DS_PRESETS_DIALOGS_H

#include "store.h"

#include <adwaita.h>

/* Saves the document's settings, and makes the new preset the document's. */
void ds_preset_dialog_save(GtkWindow *parent, DsPresetStore *store, DsDocument *document);
void ds_preset_dialog_rename(GtkWindow *parent, DsPresetStore *store, DsDocument *document, const char *name);
void ds_preset_dialog_delete(GtkWindow *parent, DsPresetStore *store, const char *name);
void ds_preset_dialog_import(GtkWindow *parent, DsPresetStore *store);
/* Writes the document's settings as a preset file. */
void ds_preset_dialog_export(GtkWindow *parent, DsDocument *document);

void ds_preset_dialog_tell(GtkWindow *parent, const char *heading, const char *body);

#endif
