/* The test ICD (opencl_faults.c), for a program in the build folder's test/unit. */
#ifndef TEST_SUPPORT_ICD_H
#define TEST_SUPPORT_ICD_H

#include <dlfcn.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct {
    /* Contexts, queues, buffers, programs, kernels and events that have not been released. */
    long (*live_objects)(void);
    /* Replaces the plan (fault_plan.h) and its count, between jobs. Returns where the old one struck, or NULL. */
    const char *(*plan)(const char *text);
} icd;

/* Makes it the only driver. Call it before anything lists devices or starts a thread. */
static inline bool icd_install(void)
{
    char folder[PATH_MAX], path[PATH_MAX + 32];
    if (!realpath("/proc/self/exe", folder))
        return false;
    *strrchr(folder, '/') = '\0';
    *strrchr(folder, '/') = '\0';
    snprintf(path, sizeof path, "%s/vendors", folder);
    setenv("OCL_ICD_VENDORS", path, 1);
    unsetenv("OCL_ICD_FILENAMES");
    snprintf(path, sizeof path, "%s/opencl_faults.so", folder);
    void *library = dlopen(path, RTLD_NOW);
    if (!library)
        return false;
    icd.live_objects = (long (*)(void))dlsym(library, "opencl_faults_live_objects");
    icd.plan = (const char *(*)(const char *))dlsym(library, "opencl_faults_plan");
    return true;
}

#endif
