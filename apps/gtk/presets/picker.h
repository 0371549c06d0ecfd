/* A button that names a document's preset, says whether the settings differ from it, and opens the list of presets.
 *
 * It has the actions presets.choose, .save, .revert, .import and .export, and .apply, .rename and .delete, which take a
 * name. It shows its own dialogs. Ctrl+P (choose) and Ctrl+S (save) work anywhere in its window. */
#ifndef DS_PRESETS_PICKER_H
#define DS_PRESETS_PICKER_H

#include "store.h"

#include <adwaita.h>

#define DS_TYPE_PRESET_PICKER ds_preset_picker_get_type()
G_DECLARE_FINAL_TYPE(DsPresetPicker, ds_preset_picker, DS, PRESET_PICKER, AdwBin)

GtkWidget *ds_preset_picker_new(DsPresetStore *store);
/* `document` may be NULL. Its settings are left as they are: give a new one ds_preset_store_apply() first. */
void ds_preset_picker_set_document(DsPresetPicker *self, DsDocument *document);

#endif
