/* What the probe program has in place of parts of the library. */
#include "libhb/compute/opencl/program_store.h"

#include <libavutil/log.h>

/* The one function of FFmpeg's that the log calls. */
void av_log_set_callback(void (*callback)(void *, int, const char *, va_list))
{
    (void)callback;
}

/* The compiler is on trial too, so no program is kept. */
cl_program hb_cl_load_program(const hb_cl_context_t *context, const hb_kernel_t *kernel, const char *options)
{
    (void)context, (void)kernel, (void)options;
    return NULL;
}

void hb_cl_store_program(const hb_cl_context_t *context, const hb_kernel_t *kernel, const char *options,
                         cl_program program)
{
    (void)context, (void)kernel, (void)options, (void)program;
}
