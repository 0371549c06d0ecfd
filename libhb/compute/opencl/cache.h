/* The programs and tables that a job's chains share. Each is made once, and belongs to the context. Thread-safe. */
#ifndef HB_COMPUTE_OPENCL_CACHE_H
#define HB_COMPUTE_OPENCL_CACHE_H

#include "libhb/compute/opencl/context.h"

/* If the build fails, the warning has the compiler's log. */
cl_program hb_cl_program(hb_cl_context_t *context, const hb_kernel_t *kernel, const char *options);

/* Whether that would come back at once. For any thread. */
bool hb_cl_has_program(hb_cl_context_t *context, const hb_kernel_t *kernel, const char *options);

cl_mem hb_cl_table(hb_cl_context_t *context, const hb_table_t *table);

/* For hb_cl_context_close(). */
void hb_cl_cache_clear(hb_cl_context_t *context);

#endif
