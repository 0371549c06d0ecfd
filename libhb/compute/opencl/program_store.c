#include "libhb/compute/opencl/program_store.h"

#include "libhb/base/destination.h"
#include "libhb/base/hash.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define FORMAT_VERSION   1
#define MAX_BINARY_BYTES (64 << 20)

/* A file is this, in the machine's byte order, and then the driver's binary. */
typedef struct header {
    uint64_t version, key, size, checksum;
} header_t;

static uint64_t hash_text(uint64_t previous, const void *text)
{
    return hb_hash(previous, text, strlen(text) + 1);
}

/* The name leaves out what an upgrade changes, so that a new program replaces the stale one. */
static uint64_t name_of(const hb_cl_device_t *device, const hb_kernel_t *kernel, const char *options)
{
    return hash_text(hash_text(hash_text(hash_text(0, device->platform), device->name), kernel->name), options);
}

static uint64_t key_of(const hb_cl_device_t *device, const hb_kernel_t *kernel, const char *options)
{
    const uint64_t name = name_of(device, kernel, options);
    const uint64_t key = hash_text(hash_text(hash_text(name, device->driver), hb_picture_cl), kernel->opencl.source);
    return kernel->opencl.prelude ? hash_text(key, kernel->opencl.prelude) : key;
}

/* False if the program is not one to keep, or there is nowhere to keep it. */
static bool find_path(const hb_cl_device_t *device, const hb_kernel_t *kernel, const char *options, char path[PATH_MAX])
{
    /* PoCL has a cache of its own, and would compile all over again to give a binary. */
    if (device->type == HB_CL_CPU)
        return false;
    const char *cache = secure_getenv("XDG_CACHE_HOME"), *home = secure_getenv("HOME");
    const bool is_named = cache && cache[0] == '/';
    return (is_named || (home && home[0] == '/')) &&
           snprintf(path, PATH_MAX, "%s%s/downshift/opencl/%s-%016" PRIx64, is_named ? cache : home,
                    is_named ? "" : "/.cache", kernel->name, name_of(device, kernel, options)) < PATH_MAX;
}

/* For free(); NULL unless the file is whole and has that key. */
static unsigned char *read_binary(const char *path, uint64_t key, size_t *size)
{
    const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return NULL;
    header_t header = { 0 };
    const bool fits = read(fd, &header, sizeof header) == sizeof header && header.version == FORMAT_VERSION &&
                      header.key == key && header.size > 0 && header.size <= MAX_BINARY_BYTES;
    *size = header.size;
    unsigned char *binary = fits ? malloc(*size) : NULL;
    if (binary && (read(fd, binary, *size) != (ssize_t)*size || hb_hash(0, binary, *size) != header.checksum)) {
        free(binary);
        binary = NULL;
    }
    close(fd);
    return binary;
}

cl_program hb_cl_load_program(const hb_cl_context_t *context, const hb_kernel_t *kernel, const char *options)
{
    const hb_cl_device_t *device = context->device;
    char path[PATH_MAX];
    size_t size = 0;
    unsigned char *binary =
        find_path(device, kernel, options, path) ? read_binary(path, key_of(device, kernel, options), &size) : NULL;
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

static void make_folders_above(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
}

static bool write_binary(int fd, uint64_t key, cl_program program)
{
    size_t size = 0;
    if (clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL) != CL_SUCCESS || size == 0)
        return false;
    unsigned char *binary = malloc(size);
    bool written = binary && clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL) == CL_SUCCESS;
    if (written) {
        const header_t header = { FORMAT_VERSION, key, size, hb_hash(0, binary, size) };
        written = write(fd, &header, sizeof header) == sizeof header && write(fd, binary, size) == (ssize_t)size;
    }
    free(binary);
    return written;
}

void hb_cl_store_program(const hb_cl_context_t *context, const hb_kernel_t *kernel, const char *options,
                         cl_program program)
{
    char path[PATH_MAX];
    if (!find_path(context->device, kernel, options, path))
        return;
    make_folders_above(path);
    hb_destination_t *file = NULL;
    hb_error_t ignored;
    if (hb_destination_open(path, "", &file, &ignored) == HB_OK &&
        write_binary(file->fd, key_of(context->device, kernel, options), program))
        hb_destination_publish(file, &ignored);
    hb_destination_close(&file);
}
