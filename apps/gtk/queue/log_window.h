/* Shows a log, with a button to copy it. */
#ifndef DS_LOG_WINDOW_H
#define DS_LOG_WINDOW_H

#include "apps/gtk/queue/job.h"

#include <adwaita.h>

#define DS_TYPE_LOG_WINDOW ds_log_window_get_type()
G_DECLARE_FINAL_TYPE(DsLogWindow, ds_log_window, DS, LOG_WINDOW, AdwWindow)

/* The log of `job`, or with NULL the whole program's. Either is followed as it grows. */
void ds_log_window_show(GtkWindow *parent, DsJob *job);

#endif
