/* The machine's OpenCL devices, and which of them a job takes. */
#ifndef HB_COMPUTE_OPENCL_DEVICES_H
#define HB_COMPUTE_OPENCL_DEVICES_H

#include "kernels/common.h"

#include <CL/cl.h>

#define HB_CL_MAX_DEVICES 32

/* In rising order of preference. */
typedef enum hb_cl_type {
    HB_CL_CPU,
    HB_CL_OTHER,
    HB_CL_GPU,
} hb_cl_type_t;

typedef struct hb_cl_device {
    cl_platform_id platform_id;
    cl_device_id id;
    char name[128], platform[128], driver[128]; /* Printable ASCII. */
    hb_cl_type_t type;
    cl_ulong memory_bytes;
    size_t max_group_size;
    bool shares_memory; /* With the host. */
    const char *defect; /* Why the kernels cannot run on it; NULL if they can. */
} hb_cl_device_t;

typedef struct hb_cl_device_list {
    int count;
    hb_cl_device_t devices[HB_CL_MAX_DEVICES];
    char failure[128]; /* The first call that failed while listing, or empty. Having no driver is not a failure. */
} hb_cl_device_list_t;

/* The first call loads the drivers, which takes tenths of a second; the list never changes. Thread-safe. */
const hb_cl_device_list_t *hb_cl_devices(void);

/* Where the OpenCL loader finds drivers, unless the environment says otherwise. */
#define HB_CL_VENDOR_FOLDER "/etc/OpenCL/vendors"

/* Whether PoCL is the one driver that the loader would find. Loads nothing. */
bool hb_cl_has_only_pocl(const char *vendor_folder);

/* The best usable device, or NULL. */
const hb_cl_device_t *hb_cl_best_device(const hb_cl_device_list_t *list, bool gpu_only);

/* Why hb_cl_best_device() finds nothing even among CPUs. */
const char *hb_cl_why_no_device(const hb_cl_device_list_t *list);

#endif
