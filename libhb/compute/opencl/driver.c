#include "libhb/compute/opencl/driver.h"

#include "kernels/launch.h"
#include "libhb/compute/opencl/errors.h"

#include <handbrake/log.h>

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#define MAX_PLATFORMS 16
#define MAX_TEXT      1024

static bool succeeded(hb_cl_listing_t *list, const char *call, cl_int code)
{
    if (code != CL_SUCCESS && !list->failure[0])
        snprintf(list->failure, sizeof list->failure, "%s failed with %s (%d)", call, hb_cl_error_name(code), code);
    return code == CL_SUCCESS;
}

/* A driver's text goes into JSON and onto terminals. */
static void copy_printable(char *to, size_t size, const char *from)
{
    hb_printable_text(from + strspn(from, " "), to, size);
}

static bool is_opencl_c_1_2(const char *version)
{
    return strncmp(version, "OpenCL C 1.0", 12) != 0 && strncmp(version, "OpenCL C 1.1", 12) != 0;
}

static void describe_device(hb_cl_listing_t *list, hb_cl_device_t *device)
{
    char name[MAX_TEXT] = "", driver[MAX_TEXT] = "", language[MAX_TEXT] = "";
    cl_device_type type = 0;
    cl_bool available = CL_FALSE, compiler = CL_FALSE, little_endian = CL_FALSE, unified = CL_FALSE;
    cl_ulong local_bytes = 0;
    const struct {
        cl_device_info key;
        size_t size;
        void *value;
    } queries[] = {
        { CL_DEVICE_NAME, sizeof name, name },
        { CL_DRIVER_VERSION, sizeof driver, driver },
        { CL_DEVICE_OPENCL_C_VERSION, sizeof language, language },
        { CL_DEVICE_TYPE, sizeof type, &type },
        { CL_DEVICE_AVAILABLE, sizeof available, &available },
        { CL_DEVICE_COMPILER_AVAILABLE, sizeof compiler, &compiler },
        { CL_DEVICE_ENDIAN_LITTLE, sizeof little_endian, &little_endian },
        { CL_DEVICE_HOST_UNIFIED_MEMORY, sizeof unified, &unified },
        { CL_DEVICE_LOCAL_MEM_SIZE, sizeof local_bytes, &local_bytes },
        { CL_DEVICE_GLOBAL_MEM_SIZE, sizeof device->memory_bytes, &device->memory_bytes },
        { CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof device->max_group_size, &device->max_group_size },
    };
    bool answered = true;
    for (size_t i = 0; i < HB_COUNT(queries); i++)
        answered &= succeeded(list, "clGetDeviceInfo",
                              clGetDeviceInfo(device->id, queries[i].key, queries[i].size, queries[i].value, NULL));

    copy_printable(device->name, sizeof device->name, name);
    copy_printable(device->driver, sizeof device->driver, driver);
    /* A simulator claims every type at once. */
    device->type = type & CL_DEVICE_TYPE_CPU ? HB_CL_CPU : type & CL_DEVICE_TYPE_GPU ? HB_CL_GPU : HB_CL_OTHER;
    device->shares_memory = unified;

    const char *defect = "";
    if (!answered)
        defect = "its driver does not answer questions about it";
    else if (!available)
        defect = "its driver says that it is not available";
    else if (!compiler || !is_opencl_c_1_2(language))
        defect = "it has no compiler for OpenCL C 1.2";
    else if (!little_endian)
        defect = "it is big-endian";
    else if (local_bytes < HB_LOCAL_MEMORY)
        defect = "it has less than 32 KB of local memory";
    snprintf(device->defect, sizeof device->defect, "%s", defect);
}

static void list_platform(hb_cl_listing_t *list, cl_platform_id platform)
{
    const cl_uint room = HB_CL_DEVICES_PER_DRIVER - list->count;
    char name[MAX_TEXT] = "";
    cl_device_id ids[HB_CL_DEVICES_PER_DRIVER];
    cl_uint count = 0;
    const cl_int code = clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, room, ids, &count);
    if (code == CL_DEVICE_NOT_FOUND || !succeeded(list, "clGetDeviceIDs", code) ||
        !succeeded(list, "clGetPlatformInfo", clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name, name, NULL)))
        return;

    for (cl_uint i = 0; i < HB_MIN(count, room); i++) {
        hb_cl_device_t *device = &list->devices[list->count];
        device->ordinal = list->count++;
        device->platform_id = platform;
        device->id = ids[i];
        copy_printable(device->platform, sizeof device->platform, name);
        describe_device(list, device);
    }
}

static clIcdGetPlatformIDsKHR_fn load(const char *library, hb_cl_listing_t *list)
{
    void *handle = dlopen(library, RTLD_LAZY);
    void *(*const find)(const char *) =
        handle ? (void *(*)(const char *))dlsym(handle, "clGetExtensionFunctionAddress") : NULL;
    void *entry = find ? find("clIcdGetPlatformIDsKHR") : NULL;
    if (!entry)
        copy_printable(list->absence, sizeof list->absence, handle ? "it is not an OpenCL driver" : dlerror());
    return (clIcdGetPlatformIDsKHR_fn)entry;
}

static void list_driver(const char *library, hb_cl_listing_t *list)
{
    const clIcdGetPlatformIDsKHR_fn get_platforms = load(library, list);
    if (!get_platforms)
        return;
    /* Drivers are used to a loader that asks for the count first. */
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count = 0;
    cl_int code = get_platforms(0, NULL, &count);
    count = HB_MIN(count, MAX_PLATFORMS);
    if (code == CL_SUCCESS && count > 0)
        code = get_platforms(count, platforms, NULL);
    if (code != CL_PLATFORM_NOT_FOUND_KHR && succeeded(list, "clIcdGetPlatformIDsKHR", code))
        for (cl_uint i = 0; i < count && list->count < HB_CL_DEVICES_PER_DRIVER; i++)
            list_platform(list, platforms[i]);
    if (list->count == 0)
        snprintf(list->absence, sizeof list->absence, "it has no device");
}

void hb_cl_driver_list(const char *library, hb_cl_listing_t *list)
{
    /* Nor does a loader start a driver on two threads at once. */
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    memset(list, 0, sizeof *list);
    pthread_mutex_lock(&lock);
    list_driver(library, list);
    pthread_mutex_unlock(&lock);
}
