/* A job's cluster: "NAME" or "NAME:OPTIONS". */
#ifndef HB_JOB_CLUSTER_SETTINGS_H
#define HB_JOB_CLUSTER_SETTINGS_H

#include "libhb/job/fields.h"
#include "libhb/job/job.h"

typedef enum hb_cluster_kind {
    HB_CLUSTER_SLURM,
    HB_CLUSTER_PARALLEL,
} hb_cluster_kind_t;

typedef struct hb_cluster_setting {
    hb_cluster_kind_t kind;
    hb_names_t options; /* Split by a shell's rules for quotes and backslashes, with nothing expanded. */
} hb_cluster_setting_t;

/* Whatever the outcome, release the options with hb_names_clear(). */
hb_status_t hb_cluster_setting_parse(const char *text, hb_cluster_setting_t *setting, hb_error_t *error);

void hb_cluster_job_read(const hb_fields_t *fields, hb_job_cluster_t *cluster);

#endif
