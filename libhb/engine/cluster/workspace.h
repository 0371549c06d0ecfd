/* The folder that a run on a cluster shares with its workers, beside that of the segments: the plan, the script that
 * runs a task, and a log of each attempt. One run holds it at a time. Nothing in it is needed to resume. */
#ifndef HB_ENGINE_CLUSTER_WORKSPACE_H
#define HB_ENGINE_CLUSTER_WORKSPACE_H

#include "libhb/base/locked_folder.h"
#include "libhb/job/job.h"

typedef struct hb_workspace {
    char *folder, *plan;
    char *store;  /* The folder of the segments. */
    char *script; /* NULL until it is written. Its words are its own path, the worker, and the names of attempts. */
    uint64_t id;  /* The same for every run that uses the folder. */
    hb_locked_folder_t held;
} hb_workspace_t;

/* What in the script depends on the scheduler, as shell arithmetic. */
typedef struct hb_script_form {
    const char *place;       /* Which of the attempts that it is given is its own, from 0. */
    const char *exit_status; /* `status` is the worker's. */
} hb_script_form_t;

typedef struct hb_attempt_log {
    char *text; /* NULL if the attempt has not started. Release it with free(); the next two point into it. */
    const char *host;
    char *lines;     /* The worker's own; may be NULL. */
    int exit_status; /* -1 until it has ended, and if the script was killed too. */
} hb_attempt_log_t;

/* HB_ERR_STARTUP if another run holds it, or if it is not there and `creates` is not set. */
hb_status_t hb_workspace_open(const hb_job_t *job, bool creates, hb_workspace_t **workspace, hb_error_t *error);

/* Whether it has a script for that scheduler, so that there may be tasks. */
bool hb_workspace_has_script(const hb_workspace_t *self, const char *scheduler);

hb_status_t hb_workspace_write_script(hb_workspace_t *self, const char *scheduler, hb_script_form_t form,
                                      hb_error_t *error);

/* Removes all but the lock. A task whose script is gone stops within a second, wherever it runs. */
void hb_workspace_empty(hb_workspace_t *self);

/* Lets this machine see what others have just put into either folder. */
void hb_workspace_refresh(const hb_workspace_t *self);

hb_attempt_log_t hb_workspace_read_log(const hb_workspace_t *self, const char *attempt);

/* Removes the folder. */
void hb_workspace_close(hb_workspace_t **workspace);

#endif
