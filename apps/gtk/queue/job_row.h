/* One job in the queue's list, with what can be done to it. */
#ifndef DS_JOB_ROW_H
#define DS_JOB_ROW_H

#include "apps/gtk/queue/queue.h"

#include <gtk/gtk.h>

#define DS_TYPE_JOB_ROW ds_job_row_get_type()
G_DECLARE_FINAL_TYPE(DsJobRow, ds_job_row, DS, JOB_ROW, GtkListBoxRow)

/* For a list box whose rows are the queue's jobs, in order. */
GtkWidget *ds_job_row_new(DsJob *job, DsQueue *queue);

#endif
