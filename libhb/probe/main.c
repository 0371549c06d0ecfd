/* downshift-probe: loads one driver, so that this process crashes or hangs instead of a job's. compute/probe/report.h
 * has the questions. It takes from libhb.a only what needs no FFmpeg, whose libraries are slow to load. */
#include "libhb/base/log.h"
#include "libhb/compute/cuda/driver.h"
#include "libhb/probe/self_test.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

static hb_probe_report_t report = { .version = HB_PROBE_VERSION };

/* What a failing context says of itself: "OpenCL on DEVICE: CAUSE; the CPU takes over". */
static char first_warning[512];

static void keep_first_warning(void *opaque, hb_log_level_t level, const char *message)
{
    (void)opaque, (void)level;
    if (!first_warning[0])
        snprintf(first_warning, sizeof first_warning, "%s", message);
}

static void answer(hb_probe_outcome_t outcome, const char *reason)
{
    report.outcome = outcome;
    snprintf(report.reason, sizeof report.reason, "%s", reason);
}

static void list(const char *library)
{
    const hb_cl_listing_t *listing = &report.listing;
    hb_cl_driver_list(library, &report.listing);
    if (listing->failure[0])
        answer(HB_PROBE_FAILED, listing->failure);
    else if (listing->count == 0)
        answer(HB_PROBE_ABSENT, listing->absence);
    /* One that is not available now may be later. */
    for (int i = 0; i < listing->count && report.outcome == HB_PROBE_PASSED; i++)
        if (listing->devices[i].defect[0])
            report.outcome = HB_PROBE_ABSENT;
}

static void test(const char *library, long ordinal)
{
    list(library);
    if (ordinal < 0 || ordinal >= report.listing.count) {
        answer(HB_PROBE_FAILED, "its driver no longer lists it");
        return;
    }
    const hb_cl_device_t *device = &report.listing.devices[ordinal];
    hb_log_set_callback(keep_first_warning, NULL, HB_LOG_WARNING);
    const hb_probe_outcome_t outcome = hb_self_test(device);
    answer(outcome, outcome == HB_PROBE_WRONG ? "it computed wrong pixels in a self-test" : "");
    if (outcome == HB_PROBE_FAILED) {
        const char *name = strstr(first_warning, device->name);
        const char *cause = name ? name + strlen(device->name) + strlen(": ") : "memory ran out";
        snprintf(report.reason, sizeof report.reason, "in a self-test, %.*s", (int)strcspn(cause, ";\n"), cause);
    }
}

static void start_nvdec(void)
{
    hb_cu_driver_t driver;
    const char *defect = hb_cu_driver_load(&driver);
    if (defect) {
        answer(HB_PROBE_ABSENT, defect);
        return;
    }
    CUdevice device = 0;
    CUcontext context = NULL;
    CUresult code = driver.cuInit(0);
    if (code == CUDA_SUCCESS)
        code = driver.cuDeviceGet(&device, 0);
    if (code == CUDA_SUCCESS)
        code = driver.cuCtxCreate(&context, CU_CTX_SCHED_BLOCKING_SYNC, device);
    if (code == CUDA_SUCCESS)
        code = driver.cuCtxDestroy(context);
    if (code != CUDA_SUCCESS) {
        report.outcome = HB_PROBE_FAILED;
        snprintf(report.reason, sizeof report.reason, "the NVIDIA driver does not start (%s)",
                 hb_cu_error_name(&driver, code));
    }
}

/* It outlives no job, leaves no core file, and holds none of the host program's files open. */
static void leave_no_trace(void)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){ 0 });
#ifdef SYS_close_range
    syscall(SYS_close_range, HB_PROBE_FD + 1, ~0U, 0);
#endif
}

int main(int argc, char **argv)
{
    if (argc != 4 || fcntl(HB_PROBE_FD, F_SETFD, FD_CLOEXEC) != 0) {
        fputs("This is a part of Downshift. `downshift --list-devices` shows what it finds.\n", stderr);
        return 2;
    }
    leave_no_trace();
    /* Without a reader, the job was gone before the signal could be asked for. */
    struct pollfd reader = { .fd = HB_PROBE_FD };
    if (poll(&reader, 1, 0) != 0)
        return 1;

    if (strcmp(argv[1], "list") == 0)
        list(argv[2]);
    else if (strcmp(argv[1], "test") == 0)
        test(argv[2], strtol(argv[3], NULL, 10));
    else
        start_nvdec();
    /* A driver's exit handlers have nothing to add. */
    _exit(write(HB_PROBE_FD, &report, sizeof report) != sizeof report);
}
