/* For LD_PRELOAD: makes the calls that libhb and FFmpeg make into NVIDIA's libraries misbehave, by CUDA_FAULT=PLAN
 * (fault_plan.h). Both find those functions with dlsym(), and a plan names them by their symbols: cuCtxCreate_v2:1.
 * A release that is made to fail still releases. */
#include "test/support/fault_plan.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdint.h>

#define CUDA_ERROR_OUT_OF_MEMORY 2
#define CUDA_ERROR_UNKNOWN       999

#define MAX_FUNCTIONS 256

/* None that is called takes more than these, or a float. */
#define PARAMETERS uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d, uintptr_t e, uintptr_t f
typedef int (*function_t)(PARAMETERS);

static struct {
    char name[64];
    _Atomic function_t real;
} functions[MAX_FUNCTIONS];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

const char *cuda_faults_plan(const char *text);

const char *cuda_faults_plan(const char *text)
{
    return plan_faults(text);
}

__attribute__((constructor)) static void read_plan(void)
{
    plan_faults(getenv("CUDA_FAULT"));
}

static bool releases(const char *name)
{
    return strstr(name, "Destroy") || strstr(name, "Release") || strstr(name, "Free") || strstr(name, "Unmap") ||
           strstr(name, "Unregister") || strstr(name, "Pop");
}

static int call(int index, PARAMETERS)
{
    const char *name = functions[index].name;
    const fault_kind_t kind = commit(fault_due(name, true));
    const int code = kind == FAULT_NONE || releases(name) ? functions[index].real(a, b, c, d, e, f) : 0;
    return kind == FAULT_NONE ? code : kind == FAULT_NOMEM ? CUDA_ERROR_OUT_OF_MEMORY : CUDA_ERROR_UNKNOWN;
}

/* An entry point for each index. */
/* clang-format off */
#define SIXTEEN(X, high)                                                                                               \
    X(high##0) X(high##1) X(high##2) X(high##3) X(high##4) X(high##5) X(high##6) X(high##7)                            \
    X(high##8) X(high##9) X(high##a) X(high##b) X(high##c) X(high##d) X(high##e) X(high##f)
#define INDICES(X)                                                                                                     \
    SIXTEEN(X, 0x0) SIXTEEN(X, 0x1) SIXTEEN(X, 0x2) SIXTEEN(X, 0x3) SIXTEEN(X, 0x4) SIXTEEN(X, 0x5) SIXTEEN(X, 0x6)    \
    SIXTEEN(X, 0x7) SIXTEEN(X, 0x8) SIXTEEN(X, 0x9) SIXTEEN(X, 0xa) SIXTEEN(X, 0xb) SIXTEEN(X, 0xc) SIXTEEN(X, 0xd)    \
    SIXTEEN(X, 0xe) SIXTEEN(X, 0xf)
#define DEFINE(index) static int entry_##index(PARAMETERS) { return call(index, a, b, c, d, e, f); }
#define NAME(index)   entry_##index,
INDICES(DEFINE)
static const function_t entries[MAX_FUNCTIONS] = { INDICES(NAME) };
/* clang-format on */

static void *wrap(const char *name, void *real)
{
    pthread_mutex_lock(&lock);
    int index = 0;
    while (functions[index].real && strcmp(functions[index].name, name) != 0)
        if (++index == MAX_FUNCTIONS)
            abort();
    if (!functions[index].real)
        snprintf(functions[index].name, sizeof functions[index].name, "%s", name);
    functions[index].real = (function_t)real;
    pthread_mutex_unlock(&lock);
    return (void *)entries[index];
}

/* NVIDIA's libraries look up one another's functions too. */
static bool is_driver(const void *address)
{
    Dl_info object;
    return dladdr(address, &object) && (strstr(object.dli_fname, "libnv") || strstr(object.dli_fname, "libcuda"));
}

void *dlsym(void *restrict handle, const char *restrict name)
{
    void *(*const real_dlsym)(void *, const char *) =
        (void *(*)(void *, const char *))dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34");
    const bool is_ours = strncmp(name, "cu", 2) == 0 && strncmp(name, "cuda", 4) != 0 && !strstr(name, "GetError") &&
                         !is_driver(__builtin_return_address(0));
    void *real = real_dlsym(handle, name);
    return real && is_ours ? wrap(name, real) : real;
}
