/* Buttons that step through the open videos, around one that lists them. It shows only if there are several. */
#ifndef DS_SOURCE_LIST_H
#define DS_SOURCE_LIST_H

#include <gtk/gtk.h>

#define DS_TYPE_SOURCE_LIST ds_source_list_get_type()
G_DECLARE_FINAL_TYPE(DsSourceList, ds_source_list, DS, SOURCE_LIST, GtkBox)

/* `selection` is of DsDocument. */
void ds_source_list_set_selection(DsSourceList *self, GtkSingleSelection *selection);

#endif
