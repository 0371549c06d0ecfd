/* The machine's OpenCL devices as the probe program found them, and which of them a job takes. Only hb_cl_load_device()
 * brings a driver into this process. A list belongs to one thread at a time. */
#ifndef HB_COMPUTE_OPENCL_DEVICES_H
#define HB_COMPUTE_OPENCL_DEVICES_H

#include "libhb/compute/opencl/driver.h"
#include "libhb/compute/opencl/vendors.h"
#include "libhb/compute/probe/verdict.h"

#define HB_CL_MAX_DEVICES 32

typedef struct hb_cl_device_list {
    int count;
    hb_cl_device_t devices[HB_CL_MAX_DEVICES]; /* GPUs first. */
    hb_cl_vendors_t vendors;
    char troubles[HB_CL_MAX_VENDORS][HB_CL_REASON_SIZE]; /* Why a driver lists nothing, or not all; else empty. */
    char failure[2 * HB_CL_REASON_SIZE]; /* The first thing that went wrong, or empty. Having no device is not one. */
    bool has_put_off;                    /* A trial, so a patient list may have more. */
    hb_probe_options_t options;
    hb_probe_report_t report; /* The latest. */
} hb_cl_device_list_t;

/* For free(); NULL if memory ran out. A driver with no verdict yet costs tenths of a second, or the time limit. */
hb_cl_device_list_t *hb_cl_list_devices(hb_probe_options_t options);

/* Whether it passes the self-test; if not, it now has a defect. Without a verdict, that takes a second or two. */
bool hb_cl_test_device(hb_cl_device_list_t *list, hb_cl_device_t *device);

/* The best device that has no defect so far, or NULL. */
hb_cl_device_t *hb_cl_best_device(hb_cl_device_list_t *list, bool gpu_only);

/* The best that passes the self-test, or NULL. */
hb_cl_device_t *hb_cl_choose_device(hb_cl_device_list_t *list, bool gpu_only);

/* Loads the driver of a device that has passed, and no other, so that a context can be opened. If that fails, the
 * device has a defect. */
bool hb_cl_load_device(hb_cl_device_list_t *list, hb_cl_device_t *device);

/* Why no device can be chosen, even among CPUs. */
const char *hb_cl_why_no_device(const hb_cl_device_list_t *list);

#endif
