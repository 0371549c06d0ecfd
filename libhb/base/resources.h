/* What this process may really use, which in a container is less than the machine has. */
#ifndef HB_BASE_RESOURCES_H
#define HB_BASE_RESOURCES_H

#include <stdint.h>

typedef struct hb_limits {
    int cores;
    int64_t memory;     /* Bytes. */
    int threads, files; /* How many more may be started or opened; 0 if there is no limit worth a thought. */
} hb_limits_t;

/* By affinity, control groups and resource limits. Cores that there are no threads for do not count. */
hb_limits_t hb_process_limits(void);

/* Gives the calling thread, and those that hb_thread_start() starts from it, a share of the machine, which is then what
 * hb_process_limits() tells them. Zeros are the whole machine. */
void hb_set_thread_limits(hb_limits_t share);
hb_limits_t hb_thread_limits(void);

/* The present value of an RLIMIT_, or INT64_MAX. */
int64_t hb_resource_limit(int resource);

/* Lowers `limits` to those of the control groups that the file `membership` names, mounted below `root`. */
void hb_apply_cgroup_limits(hb_limits_t *limits, const char *membership, const char *root);
void hb_apply_own_cgroup_limits(hb_limits_t *limits);

/* Gives freed memory back to the system. The allocator would keep it for threads that have ended. */
void hb_return_free_memory(void);

#endif
