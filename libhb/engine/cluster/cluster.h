/* A job on a cluster: it is planned and joined here, and a scheduler runs its tasks. docs/cluster.md is the guide.
 * The calls are those of a transcode. */
#ifndef HB_ENGINE_CLUSTER_CLUSTER_H
#define HB_ENGINE_CLUSTER_CLUSTER_H

#include <handbrake/run.h>

#include <jansson.h>

typedef struct hb_cluster hb_cluster_t;

hb_status_t hb_cluster_open(const hb_run_params_t *params, hb_cluster_t **cluster, hb_error_t *error);

/* When it returns, the scheduler has no task left to run. */
hb_status_t hb_cluster_run(hb_cluster_t *self, hb_error_t *error);

void hb_cluster_cancel(hb_cluster_t *self);
void hb_cluster_set_paused(hb_cluster_t *self, bool paused);
json_t *hb_cluster_stats(const hb_cluster_t *self);
void hb_cluster_close(hb_cluster_t **cluster);

#endif
