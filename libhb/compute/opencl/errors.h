/* OpenCL's error codes, for messages. */
#ifndef HB_COMPUTE_OPENCL_ERRORS_H
#define HB_COMPUTE_OPENCL_ERRORS_H

#include <CL/cl.h>

/* Names the codes that a correct program can meet; print the number beside it. */
const char *hb_cl_error_name(cl_int code);

#endif
