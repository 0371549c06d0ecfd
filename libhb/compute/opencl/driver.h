/* One OpenCL driver, loaded into this process, and its devices. */
#ifndef HB_COMPUTE_OPENCL_DRIVER_H
#define HB_COMPUTE_OPENCL_DRIVER_H

#include "kernels/common.h"
#include "libhb/compute/opencl/dispatch.h"

#define HB_CL_DEVICES_PER_DRIVER 16
#define HB_CL_REASON_SIZE        256

/* In rising order of preference. */
typedef enum hb_cl_type {
    HB_CL_CPU,
    HB_CL_OTHER,
    HB_CL_GPU,
} hb_cl_type_t;

typedef struct hb_cl_device {
    cl_platform_id platform_id; /* These two mean something only in the process that loaded the driver. */
    cl_device_id id;
    int vendor;                                 /* In the machine's list. */
    int ordinal;                                /* Among its driver's devices. */
    char name[128], platform[128], driver[128]; /* Printable UTF-8. */
    hb_cl_type_t type;
    cl_ulong memory_bytes;
    size_t max_group_size;
    bool shares_memory;             /* With the host. */
    char defect[HB_CL_REASON_SIZE]; /* Why the kernels cannot run on it; empty if they can. */
} hb_cl_device_t;

typedef struct hb_cl_listing {
    int count;
    hb_cl_device_t devices[HB_CL_DEVICES_PER_DRIVER];
    char failure[128]; /* The first call that failed, or empty. */
    char absence[128]; /* Why there is no device, or empty. That alone is not a failure. */
} hb_cl_listing_t;

/* Loads the library for good, which takes tenths of a second, and may crash or hang: the library does this only with a
 * driver that the probe program has survived. Thread-safe. */
void hb_cl_driver_list(const char *library, hb_cl_listing_t *list);

#endif
