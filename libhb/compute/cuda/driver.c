#include "libhb/compute/cuda/driver.h"

#include <dlfcn.h>

const char *hb_cu_driver_load(hb_cu_driver_t *driver)
{
    void *library = dlopen(HB_CU_LIBRARY, RTLD_LAZY);
    if (!library)
        return "there is no NVIDIA driver (libcuda.so.1)";
    /* libavcodec loads and unloads this for each decoder; held here, it is loaded once, and ahead of time. */
    if (!dlopen("libnvcuvid.so.1", RTLD_LAZY))
        return "the NVIDIA driver's decoding library (libnvcuvid.so.1) is not installed";

    bool complete = true;
#define LOAD(name, suffix, ...) complete &= (*(void **)&driver->name = dlsym(library, #name suffix)) != NULL;
    HB_CU_FUNCTIONS(LOAD)
#undef LOAD
    return complete ? NULL : "the NVIDIA driver is too old";
}

const char *hb_cu_error_name(const hb_cu_driver_t *driver, CUresult code)
{
    const char *name = NULL;
    return driver->cuGetErrorName(code, &name) == CUDA_SUCCESS && name ? name : "an unknown error";
}
