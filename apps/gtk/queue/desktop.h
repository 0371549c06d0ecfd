/* What the queue does outside its own view. */
#ifndef DS_QUEUE_DESKTOP_H
#define DS_QUEUE_DESKTOP_H

#include "apps/gtk/queue/queue.h"

#include <adwaita.h>

/* Call it once, at startup, right after ds_queue_new(). From then on the application offers to resume a stored queue,
 * says if that could not be read or saved, keeps the computer awake while encoding, and notifies at the end.
 *
 * It also gains these actions, with their shortcuts, which the queue's view needs: app.queue-start, app.queue-pause,
 * app.queue-cancel (the job being encoded), app.queue-clear, app.queue-import and app.show-log. */
void ds_queue_attach_to_application(DsQueue *queue, GtkApplication *application);

#endif
