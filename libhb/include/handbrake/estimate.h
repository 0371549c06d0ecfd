/* The likely size and time of a job, from a run that encodes a few samples of it. docs/size.md has the method.
 * Start that run with `estimates` set in hb_run_params_t; it is paused, canceled and waited for as any other. */
#ifndef HANDBRAKE_ESTIMATE_H
#define HANDBRAKE_ESTIMATE_H

#include <handbrake/run.h>

/* Meant to hold nine times in ten. */
typedef struct hb_estimate_range {
    double low, likely, high;
} hb_estimate_range_t;

/* Start from ESTIMATE = { .size = sizeof ESTIMATE }: later releases may add members. */
typedef struct hb_estimate {
    uint32_t size;
    hb_estimate_range_t bytes;   /* Of the whole file. */
    hb_estimate_range_t seconds; /* From the start, on this machine and as busy as it is now. */
    double video_seconds;        /* How long the output plays, */
    double sampled_seconds;      /* and how much of that was encoded: all of a short job, and none of a long copy. */
    int samples;
    bool is_incomplete; /* The job would end with HB_ERR_INCOMPLETE; the figures are of what can be read. */
} hb_estimate_t;

/* Whether its JSON has Downshift.Estimate. hb_run_start() takes such a job only with `estimates` set, so that no
 * caller takes its success for a finished file. */
HB_API bool hb_job_is_estimate(const hb_job_t *job);

/* Waits for the run to end. The errors are those of hb_run_wait(), and HB_ERR_INVALID for a run that is no estimate. */
HB_API hb_status_t hb_run_estimate(hb_run_t *run, hb_estimate_t *estimate, hb_error_t *error);

#endif
