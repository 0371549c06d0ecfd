/* The part of NVIDIA's driver API that decoding needs, looked up at run time. */
#ifndef HB_COMPUTE_CUDA_DRIVER_H
#define HB_COMPUTE_CUDA_DRIVER_H

#include <ffnvcodec/dynlink_cuda.h>

#include <stdbool.h>

#define HB_CU_LIBRARY "libcuda.so.1"

/* Virtual memory management, which FFmpeg's headers leave out: CUmemLocation, CUmemAllocationProp, CUmemAccessDesc. */
typedef unsigned long long hb_cu_allocation_t;

typedef struct hb_cu_location {
    int type, id;
} hb_cu_location_t;

typedef struct hb_cu_allocation_properties {
    int type, handle_types;
    hb_cu_location_t location;
    void *windows_metadata;
    unsigned char flags[8];
} hb_cu_allocation_properties_t;

typedef struct hb_cu_access {
    hb_cu_location_t location;
    int flags;
} hb_cu_access_t;

enum {
    HB_CU_ALLOCATION_PINNED = 1,
    HB_CU_HANDLE_POSIX_FD = 1,
    HB_CU_LOCATION_DEVICE = 1,
    HB_CU_ACCESS_READ_WRITE = 3,
};

/* Each thread's own stream. */
#define HB_CU_STREAM_PER_THREAD ((CUstream)0x2) /* NOLINT(performance-no-int-to-ptr) */

/* X(name, the suffix of its symbol, parameters) */
#define HB_CU_FUNCTIONS(X)                                                                                             \
    X(cuInit, "", unsigned)                                                                                            \
    X(cuGetErrorName, "", CUresult, const char **)                                                                     \
    X(cuDeviceGetCount, "", int *)                                                                                     \
    X(cuDeviceGet, "", CUdevice *, int)                                                                                \
    X(cuDeviceGetUuid, "", CUuuid *, CUdevice)                                                                         \
    X(cuDeviceTotalMem, "_v2", size_t *, CUdevice)                                                                     \
    X(cuCtxCreate, "_v2", CUcontext *, unsigned, CUdevice)                                                             \
    X(cuCtxDestroy, "_v2", CUcontext)                                                                                  \
    X(cuCtxPushCurrent, "_v2", CUcontext)                                                                              \
    X(cuCtxPopCurrent, "_v2", CUcontext *)                                                                             \
    X(cuStreamCreate, "", CUstream *, unsigned)                                                                        \
    X(cuStreamDestroy, "_v2", CUstream)                                                                                \
    X(cuStreamSynchronize, "", CUstream)                                                                               \
    X(cuMemcpy2DAsync, "_v2", const CUDA_MEMCPY2D *, CUstream)                                                         \
    X(cuMemHostRegister, "_v2", void *, size_t, unsigned)                                                              \
    X(cuMemHostUnregister, "", void *)                                                                                 \
    X(cuMemGetAllocationGranularity, "", size_t *, const hb_cu_allocation_properties_t *, int)                         \
    X(cuMemCreate, "", hb_cu_allocation_t *, size_t, const hb_cu_allocation_properties_t *, unsigned long long)        \
    X(cuMemRelease, "", hb_cu_allocation_t)                                                                            \
    X(cuMemAddressReserve, "", CUdeviceptr *, size_t, size_t, CUdeviceptr, unsigned long long)                         \
    X(cuMemAddressFree, "", CUdeviceptr, size_t)                                                                       \
    X(cuMemMap, "", CUdeviceptr, size_t, size_t, hb_cu_allocation_t, unsigned long long)                               \
    X(cuMemUnmap, "", CUdeviceptr, size_t)                                                                             \
    X(cuMemSetAccess, "", CUdeviceptr, size_t, const hb_cu_access_t *, size_t)                                         \
    X(cuMemExportToShareableHandle, "", void *, hb_cu_allocation_t, int, unsigned long long)

typedef struct hb_cu_driver {
#define HB_CU_MEMBER(name, suffix, ...) CUresult (*(name))(__VA_ARGS__);
    HB_CU_FUNCTIONS(HB_CU_MEMBER)
#undef HB_CU_MEMBER
} hb_cu_driver_t;

/* NULL on success; otherwise why the driver cannot be used. It is never unloaded: it leaves threads running. */
const char *hb_cu_driver_load(hb_cu_driver_t *driver);

const char *hb_cu_error_name(const hb_cu_driver_t *driver, CUresult code);

#endif
