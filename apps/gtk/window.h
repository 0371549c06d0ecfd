/* The application's one window: the open videos, or the queue. */
#ifndef DS_WINDOW_H
#define DS_WINDOW_H

#include "apps/gtk/presets/store.h"
#include "apps/gtk/queue/queue.h"

#include <adwaita.h>

#define DS_TYPE_WINDOW ds_window_get_type()
G_DECLARE_FINAL_TYPE(DsWindow, ds_window, DS, WINDOW, AdwApplicationWindow)

DsWindow *ds_window_new(GtkApplication *application, DsQueue *queue, DsPresetStore *presets);

/* Opens files and folders in place of what is open. */
void ds_window_open(DsWindow *self, GFile *const *files, int count);

#endif
