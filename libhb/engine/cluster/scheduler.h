/* What starts tasks on other machines: Slurm, or GNU parallel. It has the workspace's script run, and tells when an
 * attempt is over; how it went is in the attempt's log. All calls come from one thread at a time. */
#ifndef HB_ENGINE_CLUSTER_SCHEDULER_H
#define HB_ENGINE_CLUSTER_SCHEDULER_H

#include "libhb/base/interrupt.h"
#include "libhb/engine/cluster/workspace.h"
#include "libhb/job/fields.h"

typedef enum hb_attempt_state {
    HB_ATTEMPT_NONE,
    HB_ATTEMPT_DUE,
    HB_ATTEMPT_OUT,  /* With the scheduler: pending, or running. */
    HB_ATTEMPT_OVER, /* The scheduler no longer has it. */
} hb_attempt_state_t;

/* The latest try at one task. */
typedef struct hb_attempt {
    hb_attempt_state_t state;
    char name[24];     /* "TASK-SERIAL", for the script. */
    long array, index; /* Slurm's names for it. */
    hb_error_t fate;   /* Once it is over: what the scheduler knows of its end. */
} hb_attempt_t;

typedef struct hb_scheduler hb_scheduler_t;

typedef struct hb_scheduler_class {
    const char *name;
    size_t size; /* Of a struct that starts with an hb_scheduler_t. */
    hb_script_form_t script;

    /* HB_ERR_STARTUP if its programs are missing or do not work. */
    hb_status_t (*check)(hb_scheduler_t *self, hb_error_t *error);
    /* Takes those that are due, or as many as it can for now. */
    hb_status_t (*submit)(hb_scheduler_t *self, hb_attempt_t *attempts, int count, hb_error_t *error);
    /* Marks those that are over. May be called often. */
    hb_status_t (*watch)(hb_scheduler_t *self, hb_attempt_t *attempts, int count, hb_error_t *error);
    /* Ends the workspace's attempts, and those that an earlier run left if it can; they may take a while to go. */
    void (*cancel)(hb_scheduler_t *self);
    bool (*is_idle)(hb_scheduler_t *self);
    void (*clear)(hb_scheduler_t *self); /* May be NULL. */
} hb_scheduler_class_t;

struct hb_scheduler {
    const hb_scheduler_class_t *class;
    const hb_workspace_t *workspace;
    hb_interrupt_t *interrupt;
    const hb_names_t *options;
    const char *worker;
    bool has_large_tasks; /* Each can keep a whole machine busy. */
};

extern const hb_scheduler_class_t hb_slurm, hb_gnu_parallel;

#endif
