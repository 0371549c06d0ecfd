#include "libhb/compute/opencl/program_store.h"

#include "libhb/base/cache_file.h"
#include "libhb/base/hash.h"

#include <stdlib.h>

/* PoCL has a cache of its own, and would compile all over again to give a binary. */
static bool keeps_programs(const hb_cl_device_t *device)
{
    return device->type != HB_CL_CPU;
}

static hb_cache_entry_t entry_for(const hb_cl_device_t *device, const hb_kernel_t *kernel, const char *options)
{
    uint64_t name = hb_hash_text(hb_hash_text(0, device->platform), device->name);
    name = hb_hash_text(hb_hash_text(name, kernel->name), options);
    uint64_t key = hb_hash_text(hb_hash_text(name, device->driver), (const char *)hb_picture_cl);
    key = hb_hash_text(key, (const char *)kernel->opencl.source);
    if (kernel->opencl.prelude)
        key = hb_hash_text(key, (const char *)kernel->opencl.prelude);
    return (hb_cache_entry_t){ .folder = "opencl", .label = kernel->name, .name = name, .key = key };
}

cl_program hb_cl_load_program(const hb_cl_context_t *context, const hb_kernel_t *kernel, const char *options)
{
    const hb_cl_device_t *device = context->device;
    if (!keeps_programs(device))
        return NULL;
    const hb_cache_entry_t entry = entry_for(device, kernel, options);
    size_t size = 0;
    unsigned char *binary = hb_cache_read(&entry, &size, NULL);
    if (!binary)
        return NULL;
    cl_program program = clCreateProgramWithBinary(context->handle, 1, &device->id, &size,
                                                   &(const unsigned char *){ binary }, NULL, NULL);
    free(binary);
    if (program && clBuildProgram(program, 1, &device->id, options, NULL, NULL) != CL_SUCCESS) {
        clReleaseProgram(program);
        return NULL;
    }
    return program;
}

void hb_cl_store_program(const hb_cl_context_t *context, const hb_kernel_t *kernel, const char *options,
                         cl_program program)
{
    hb_cache_entry_t entry = entry_for(context->device, kernel, options);
    hb_destination_t *file = keeps_programs(context->device) ? hb_cache_create(&entry) : NULL;
    size_t size = 0;
    unsigned char *binary = NULL;
    if (file && clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL) == CL_SUCCESS && size > 0)
        binary = malloc(size);
    if (binary && clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL) == CL_SUCCESS)
        hb_cache_fill(file, &entry, binary, size);
    free(binary);
    hb_destination_close(&file);
}
