/* One entry of the queue. Main thread only. It emits "changed" (no arguments) when any of it does.
 * Only the queue and its file write to a job; everyone else reads. */
#ifndef DS_JOB_H
#define DS_JOB_H

#include <gio/gio.h>
#include <handbrake/job.h>
#include <jansson.h>

typedef enum {
    DS_JOB_WAITING,
    DS_JOB_RUNNING,
    DS_JOB_DONE,
    DS_JOB_INCOMPLETE, /* The source is damaged; what could be read is in `result`. */
    DS_JOB_FAILED,
    DS_JOB_CANCELED,
    DS_JOB_HELD, /* There is a file at `result` that the user has not agreed to replace. */
} DsJobState;

typedef struct {
    double fraction;     /* Of all passes together. */
    double rate;         /* Frames a second. */
    double seconds_left; /* In this pass; negative while it and the rate are not known. */
    int pass, pass_count;
    char device[128]; /* Empty until the run has begun. */
} DsProgress;

#define DS_TYPE_JOB ds_job_get_type()
G_DECLARE_FINAL_TYPE(DsJob, ds_job, DS, JOB, GObject)

/* Paths and the message may not be UTF-8. */
struct _DsJob {
    GObject parent;
    json_t *json;               /* As libhb takes it. It never changes, so other threads may read it. */
    char *source, *destination; /* Empty if the job names none. */
    char *preset_name;          /* Or NULL. */
    char *setup_warnings;       /* From when its settings were applied, or NULL. */
    GPtrArray *replaceable;     /* The stamps (stamp.h) of the files that the user has agreed to lose. */
    DsJobState state;
    gboolean interrupted; /* It was running when the program ended. */
    gint64 start_time;    /* Of its run, on the monotonic clock. */
    DsProgress progress;
    double seconds; /* That its last run took. */
    char *result;   /* The file that it wrote or is held by, or NULL. */
    char *held_by;  /* That file's stamp, while it is held. */
    char *message;  /* Why it failed or is incomplete, or NULL. */
    char *warnings; /* Of its last run, a line each, or NULL. */
    char *log;      /* Of its last run, in UTF-8, or NULL. */
};

/* Copies `json`, and makes the paths of its source and destination absolute. A job that libhb refuses, or that would
 * write nothing, is DS_JOB_FAILED, with the reason. May be called on any thread. */
DsJob *ds_job_new(const json_t *json);

/* hb_job_parse() for a job's `json`, on any thread. */
hb_status_t ds_job_parse(const json_t *json, hb_job_t **job, hb_error_t *error);

/* Forgets how its last run went. */
void ds_job_reset(DsJob *self, DsJobState state);

/* Whether it is waiting or running. */
gboolean ds_job_is_pending(DsJob *self);
gboolean ds_job_has_warnings(DsJob *self);
void ds_job_changed(DsJob *self);

#endif
