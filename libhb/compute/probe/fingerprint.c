#include "libhb/compute/probe/fingerprint.h"

#include "kernels/common.h"
#include "libhb/base/hash.h"

#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

static bool is_a_drivers_setting(const char *variable)
{
    static const char *const prefixes[] = {
        "OCL_", "CUDA_", "NVIDIA_", "AMD_", "GPU_",  "HIP_",  "HSA_",     "ROCR_",
        "IGC_", "NEO",   "ZE_",     "DRI_", "MESA_", "POCL_", "RUSTICL_", "LD_PRELOAD=",
    };
    for (size_t i = 0; i < HB_COUNT(prefixes); i++)
        if (strncmp(variable, prefixes[i], strlen(prefixes[i])) == 0)
            return true;
    return false;
}

static uint64_t hash_device_nodes(uint64_t hash)
{
    /* Not nvidia-uvm, which the driver makes when it is first used. */
    static const char *const patterns[] = { "/dev/nvidia[0-9]*", "/dev/dri/renderD*", "/dev/kfd", "/dev/dxg" };
    for (size_t i = 0; i < HB_COUNT(patterns); i++) {
        glob_t nodes = { 0 };
        if (glob(patterns[i], 0, NULL, &nodes) == 0)
            for (size_t node = 0; node < nodes.gl_pathc; node++)
                if (access(nodes.gl_pathv[node], R_OK | W_OK) == 0)
                    hash = hb_hash_text(hash, nodes.gl_pathv[node]);
        globfree(&nodes);
    }
    return hash;
}

/* A driver that dies of one process's limits says nothing about the next. Ample limits are all alike. */
static uint64_t hash_limits(uint64_t hash)
{
    static const struct {
        int resource;
        rlim_t ample;
    } limits[] = {
        { RLIMIT_AS, RLIM_INFINITY }, { RLIMIT_DATA, RLIM_INFINITY }, { RLIMIT_FSIZE, 1 << 30 },
        { RLIMIT_NOFILE, 1024 },      { RLIMIT_NPROC, 4096 },
    };
    for (size_t i = 0; i < HB_COUNT(limits); i++) {
        struct rlimit limit = { 0 };
        getrlimit(limits[i].resource, &limit);
        hash = hb_hash_number(hash, (int64_t)HB_MIN(limit.rlim_cur, limits[i].ample));
    }
    return hash;
}

uint64_t hb_fingerprint_surroundings(uint64_t previous)
{
    /* A sum, as their order means nothing. */
    uint64_t settings = 0;
    for (char **variable = environ; variable && *variable; variable++)
        if (is_a_drivers_setting(*variable))
            settings += hb_hash_text(0, *variable);
    return hash_limits(hash_device_nodes(hb_hash_number(previous, (int64_t)settings)));
}

/* A file that is not there changes nothing. */
static uint64_t hash_stamp(uint64_t hash, const char *path)
{
    struct stat about;
    if (stat(path, &about) != 0)
        return hash;
    const int64_t stamp[] = { about.st_size, about.st_mtim.tv_sec, about.st_mtim.tv_nsec, (int64_t)about.st_ino };
    return hb_hash(hash, stamp, sizeof stamp);
}

static uint64_t hash_stamps_in(uint64_t hash, const char *folders, const char *name)
{
    for (; folders && *folders; folders += *folders == ':') {
        const int length = (int)strcspn(folders, ":");
        char path[PATH_MAX];
        if (snprintf(path, sizeof path, "%.*s/%s", length, folders, name) < PATH_MAX)
            hash = hash_stamp(hash, path);
        folders += length;
    }
    return hash;
}

static uint64_t hash_start_of(uint64_t hash, const char *path)
{
    const int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return hash;
    char text[256];
    const ssize_t size = read(fd, text, sizeof text);
    close(fd);
    return hb_hash(hash, text, HB_MAX(size, 0));
}

uint64_t hb_fingerprint_driver(uint64_t previous, const char *library)
{
    /* ldconfig writes this whenever a package brings a library: the driver itself, or its compiler. */
    uint64_t hash = hash_stamp(previous, "/etc/ld.so.cache");
    hash = strchr(library, '/') ? hash_stamp(hash, library) : hash_stamps_in(hash, getenv("LD_LIBRARY_PATH"), library);

    struct utsname system = { 0 };
    uname(&system);
    hash = hb_hash_text(hb_hash_text(hash, system.release), system.version);
    return hash_start_of(hash_start_of(hash, "/proc/driver/nvidia/version"), "/sys/module/amdgpu/version");
}
