#include "libhb/compute/opencl/devices.h"

#include "kernels/launch.h"
#include "libhb/compute/opencl/errors.h"

#include <CL/cl_ext.h>
#include <glob.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_PLATFORMS 16
#define MAX_TEXT      1024

static hb_cl_device_list_t machine;
static pthread_once_t machine_once = PTHREAD_ONCE_INIT;

static bool succeeded(hb_cl_device_list_t *list, const char *call, cl_int code)
{
    if (code != CL_SUCCESS && !list->failure[0])
        snprintf(list->failure, sizeof list->failure, "%s failed with %s (%d)", call, hb_cl_error_name(code), code);
    return code == CL_SUCCESS;
}

/* A driver's text goes into JSON and onto terminals. */
static void copy_printable(char *to, size_t size, const char *from)
{
    snprintf(to, size, "%.*s", (int)size - 1, from + strspn(from, " "));
    for (; *to; to++)
        if (*to < ' ' || *to > '~')
            *to = '?';
}

static bool is_opencl_c_1_2(const char *version)
{
    return strncmp(version, "OpenCL C 1.0", 12) != 0 && strncmp(version, "OpenCL C 1.1", 12) != 0;
}

static void describe_device(hb_cl_device_list_t *list, hb_cl_device_t *device)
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

    if (!answered)
        device->defect = "its driver does not answer questions about it";
    else if (!available)
        device->defect = "its driver says that it is not available";
    else if (!compiler || !is_opencl_c_1_2(language))
        device->defect = "it has no compiler for OpenCL C 1.2";
    else if (!little_endian)
        device->defect = "it is big-endian";
    else if (local_bytes < HB_LOCAL_MEMORY)
        device->defect = "it has less than 32 KB of local memory";
}

static void list_platform(hb_cl_device_list_t *list, cl_platform_id platform)
{
    const cl_uint room = HB_CL_MAX_DEVICES - list->count;
    char name[MAX_TEXT] = "";
    cl_device_id ids[HB_CL_MAX_DEVICES];
    cl_uint count = 0;
    const cl_int code = clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, room, ids, &count);
    if (code == CL_DEVICE_NOT_FOUND || !succeeded(list, "clGetDeviceIDs", code) ||
        !succeeded(list, "clGetPlatformInfo", clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name, name, NULL)))
        return;

    for (cl_uint i = 0; i < HB_MIN(count, room); i++) {
        hb_cl_device_t *device = &list->devices[list->count++];
        device->platform_id = platform;
        device->id = ids[i];
        copy_printable(device->platform, sizeof device->platform, name);
        describe_device(list, device);
    }
}

static void list_machine(void)
{
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count = 0;
    const cl_int code = clGetPlatformIDs(MAX_PLATFORMS, platforms, &count);
    if (code == CL_PLATFORM_NOT_FOUND_KHR || !succeeded(&machine, "clGetPlatformIDs", code))
        return;
    for (cl_uint i = 0; i < HB_MIN(count, MAX_PLATFORMS) && machine.count < HB_CL_MAX_DEVICES; i++)
        list_platform(&machine, platforms[i]);
}

const hb_cl_device_list_t *hb_cl_devices(void)
{
    pthread_once(&machine_once, list_machine);
    return &machine;
}

bool hb_cl_has_only_pocl(const char *vendor_folder)
{
    if (getenv("OCL_ICD_VENDORS") || getenv("OCL_ICD_FILENAMES") || getenv("OPENCL_VENDOR_PATH"))
        return false;
    char pattern[PATH_MAX];
    snprintf(pattern, sizeof pattern, "%s/*.icd", vendor_folder);
    glob_t files = { 0 };
    const bool only_pocl = glob(pattern, 0, NULL, &files) == 0 && files.gl_pathc == 1 &&
                           strcmp(strrchr(files.gl_pathv[0], '/'), "/pocl.icd") == 0;
    globfree(&files);
    return only_pocl;
}

/* A card with memory of its own beats a GPU inside the processor, which claims the host's memory as its size. */
static bool is_better(const hb_cl_device_t *a, const hb_cl_device_t *b)
{
    if (a->type != b->type)
        return a->type > b->type;
    if (a->shares_memory != b->shares_memory)
        return b->shares_memory;
    return a->memory_bytes > b->memory_bytes;
}

const hb_cl_device_t *hb_cl_best_device(const hb_cl_device_list_t *list, bool gpu_only)
{
    const hb_cl_device_t *best = NULL;
    for (int i = 0; i < list->count; i++) {
        const hb_cl_device_t *device = &list->devices[i];
        if (!device->defect && (device->type == HB_CL_GPU || !gpu_only) && (!best || is_better(device, best)))
            best = device;
    }
    return best;
}

const char *hb_cl_why_no_device(const hb_cl_device_list_t *list)
{
    if (list->failure[0])
        return list->failure;
    return list->count ? "none of the devices can run the kernels" : "no installed OpenCL driver has a device";
}
