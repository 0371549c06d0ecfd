/* The OpenCL drivers that are installed, found where the system's loader looks. Loads nothing. */
#ifndef HB_COMPUTE_OPENCL_VENDORS_H
#define HB_COMPUTE_OPENCL_VENDORS_H

#define HB_CL_MAX_VENDORS 16

typedef struct hb_cl_vendors {
    int count;
    char libraries[HB_CL_MAX_VENDORS][1024]; /* For dlopen(). No two are the same. */
} hb_cl_vendors_t;

void hb_cl_find_vendors(hb_cl_vendors_t *vendors);

#endif
