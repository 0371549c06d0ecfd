/* The queue as a list with its own toolbar, to be a page or a pane of a window. */
#ifndef DS_QUEUE_VIEW_H
#define DS_QUEUE_VIEW_H

#include "apps/gtk/queue/queue.h"

#include <adwaita.h>

#define DS_TYPE_QUEUE_VIEW ds_queue_view_get_type()
G_DECLARE_FINAL_TYPE(DsQueueView, ds_queue_view, DS, QUEUE_VIEW, AdwBin)

GtkWidget *ds_queue_view_new(DsQueue *queue);

#endif
