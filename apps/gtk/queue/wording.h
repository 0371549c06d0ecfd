/* What the user is told about jobs. Every result is UTF-8 text, not markup, to g_free(). */
#ifndef DS_WORDING_H
#define DS_WORDING_H

#include "apps/gtk/queue/job.h"

/* Its output's name. */
char *ds_job_describe_name(DsJob *job);
/* Its source's name, and its preset. */
char *ds_job_describe_origin(DsJob *job);
/* How it is going or how it ended. `paused` is the queue's state. */
char *ds_job_describe_state(DsJob *job, gboolean paused);

/* "1 job", "2 jobs". */
char *ds_describe_job_count(guint count);

#endif
