/* The way from documents to the queue, on which nothing is replaced without asking, and a source never. */
#ifndef DS_SUBMIT_H
#define DS_SUBMIT_H

#include "apps/gtk/document.h"
#include "apps/gtk/queue/queue.h"

#include <gtk/gtk.h>

/* `count` jobs were added, which is 0 if the user thought better of it, or has been told of an error. */
typedef void (*DsSubmitted)(GtkWindow *window, guint count);

/* Adds the jobs that `documents` have now, once another thread has looked at their destinations. `open_documents` are
 * all those whose sources must be spared. `submitted` is called once, unless the window has been closed. */
void ds_submit(GtkWindow *window, DsQueue *queue, GListModel *documents, GListModel *open_documents,
               DsSubmitted submitted);

#endif
