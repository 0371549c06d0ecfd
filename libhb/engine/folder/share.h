/* Divides a machine among the jobs of a folder. */
#ifndef HB_ENGINE_FOLDER_SHARE_H
#define HB_ENGINE_FOLDER_SHARE_H

#include "libhb/base/resources.h"
#include "libhb/job/job.h"

typedef struct hb_share {
    int cores;          /* That it holds: the jobs at work never hold more than the machine has. */
    hb_limits_t limits; /* That it works within. */
} hb_share_t;

/* The most jobs that may be scanning or encoding at once. */
int hb_most_jobs(hb_limits_t machine);

/* `part` is the job's part of the work that is unfinished, and `waiting` counts the jobs after it. Takes the GPU from a
 * job that would not repay starting it. */
hb_share_t hb_choose_share(hb_limits_t machine, hb_job_t *job, const hb_title_t *title, double part, int waiting);

#endif
