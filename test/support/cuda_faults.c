/* For LD_PRELOAD: with CUDA_FAULT=SYMBOL:N, the Nth call of that function of NVIDIA's libraries fails, and says so on
 * stderr; with SYMBOL:N+, so do all after it. Both libhb and FFmpeg find those functions with dlsym(). */
#include <dlfcn.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CUDA_ERROR_UNKNOWN 999

/* None of them takes more than these, or a float. */
typedef int (*function_t)(uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t);

static _Atomic function_t real_function;
static atomic_long calls, failing_call;
static atomic_bool is_lasting;

static int faulty(uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d, uintptr_t e, uintptr_t f)
{
    const long call = ++calls;
    if (call < failing_call || (call > failing_call && !is_lasting))
        return real_function(a, b, c, d, e, f);
    fputs("injected a fault\n", stderr);
    return CUDA_ERROR_UNKNOWN;
}

void *dlsym(void *restrict handle, const char *restrict name)
{
    void *(*const real_dlsym)(void *, const char *) =
        (void *(*)(void *, const char *))dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34");
    const char *fault = getenv("CUDA_FAULT");
    const size_t length = strlen(name);
    if (!fault || strncmp(fault, name, length) != 0 || fault[length] != ':')
        return real_dlsym(handle, name);
    real_function = (function_t)real_dlsym(handle, name);
    failing_call = strtol(fault + length + 1, NULL, 10);
    is_lasting = strchr(fault, '+') != NULL;
    return (void *)faulty;
}
