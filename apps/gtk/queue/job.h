/* One entry of the queue. Main thread only. It emits "changed" (no arguments) when any of it does.
 * Only the queue and its file write to a job; everyone else reads. */
#ifndef DS_JOB_H
#define DS_JOB_H

#include <gio/gio.h>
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
    char *json;                 /* As libhb takes it. */
    char *source, *destination; /* Empty if the job names none. */
    char *preset_name;          /* Or NULL. */
    GPtrArray *replaceable;     /* The stamps (stamp.h) of the files that the user has agreed to lose. */
    DsJobState state;
    gboolean interrupted; /* It was running when the program ended. */
    DsProgress progress;
    double seconds; /* That its last run took. */
    char *result;   /* The file that it wrote or is held by, or NULL. */
    char *message;  /* Why it failed or is incomplete, or NULL. */
    char *log;      /* Of its last run, in UTF-8, or NULL. */
};

/* NULL if `json` is no job at all. One that merely cannot be run is DS_JOB_FAILED, with the reason. */
DsJob *ds_job_new(const char *json);

/* Whether it is waiting or running. */
gboolean ds_job_is_pending(DsJob *self);
void ds_job_changed(DsJob *self);

#endif
