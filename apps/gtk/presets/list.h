/* The rows of a DsPresetPicker's list, which use its actions. */
#ifndef DS_PRESETS_LIST_H
#define DS_PRESETS_LIST_H

#include "store.h"

#include <gtk/gtk.h>

/* Replaces the rows with the store's presets, under their folders' names, and ticks the one called `chosen`. */
void ds_preset_list_fill(GtkListBox *list, DsPresetStore *store, const char *chosen);

/* Shows only the presets that have every word of `search` in their folder, name or description. */
void ds_preset_list_search(GtkListBox *list, const char *search);

/* The row shown that fits `search` best: by its name if any does. NULL if none is shown. */
GtkWidget *ds_preset_list_best(GtkListBox *list, const char *search);

#endif
