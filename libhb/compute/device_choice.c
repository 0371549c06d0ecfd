/* Which OpenCL device a job takes. */
#include "libhb/base/log.h"
#include "libhb/base/thread.h"
#include "libhb/compute/private.h"

#include <poll.h>
#include <stdlib.h>

#define START_POLL_MS 20

static hb_status_t find_named_device(hb_cl_device_list_t *list, int index, const hb_cl_device_t **found,
                                     hb_error_t *error)
{
    if (list->count == 0)
        return hb_fail(error, HB_ERR_STARTUP, "there is no OpenCL device %d: %s", index, hb_cl_why_no_device(list));
    /* It may be one of a driver that has failed. */
    if (index >= list->count && list->failure[0])
        return hb_fail(error, HB_ERR_STARTUP, "there is no OpenCL device %d: %s", index, list->failure);
    if (index >= list->count)
        return hb_fail(error, HB_ERR_INVALID, "there is no OpenCL device %d: the last is %d", index, list->count - 1);
    hb_cl_device_t *device = &list->devices[index];
    if (!hb_cl_test_device(list, device) || !hb_cl_load_device(list, device))
        return hb_fail(error, HB_ERR_STARTUP, "OpenCL device %d, %s, cannot be used: %s", index, device->name,
                       device->defect);
    *found = device;
    return HB_OK;
}

static const hb_cl_device_t *load_best_device(hb_cl_device_list_t *list, bool gpu_only)
{
    hb_cl_device_t *device;
    while ((device = hb_cl_choose_device(list, gpu_only)) && !hb_cl_load_device(list, device))
        continue;
    if (device && list->failure[0])
        hb_log(HB_LOG_INFO, "OpenCL: passing over %s", list->failure);
    return device;
}

static hb_status_t load_required_device(hb_compute_t *compute, int index, hb_error_t *error)
{
    const hb_backend_t backend = compute->backend;
    hb_interrupt_t *interrupt = &compute->closing;
    hb_cl_device_list_t *list = compute->devices = hb_cl_list_devices((hb_probe_options_t){ .interrupt = interrupt });
    if (!list)
        return hb_fail_memory(error);

    if (index >= 0 && (backend != HB_BACKEND_PREFER_OPENCL || hb_cl_best_device(list, false)))
        HB_TRY(find_named_device(list, index, &compute->device, error));
    else
        compute->device = load_best_device(list, false);
    compute->named_device = compute->device;
    HB_TRY(hb_interrupt_overrule(interrupt, HB_OK, error));

    if (backend == HB_BACKEND_PREFER_OPENCL) {
        compute->backend = compute->device ? HB_BACKEND_OPENCL : HB_BACKEND_SIMD;
        if (!compute->device && list->failure[0])
            hb_cl_warn(compute->watch, NULL, list->failure, NULL);
    } else if (!compute->device) {
        return hb_fail(error, HB_ERR_STARTUP, "there is no OpenCL device: %s", hb_cl_why_no_device(list));
    }
    return HB_OK;
}

static void search(void *opaque)
{
    hb_compute_t *compute = opaque;
    compute->search.status = load_required_device(compute, compute->search.index, &compute->search.error);
    hb_deputy_note_progress();
    if (compute->search.status == HB_OK && compute->backend == HB_BACKEND_OPENCL)
        hb_compute_start_device(compute);
}

/* The caller's interrupt belongs to the caller's thread, so the deputy hears of it through another. */
static void ask_caller(void *opaque)
{
    hb_compute_t *compute = opaque;
    if (hb_interrupt_check(compute->search.interrupt, &(hb_error_t){ 0 }) != HB_OK)
        hb_compute_hurry(compute);
}

hb_status_t hb_compute_find_required_device(hb_compute_t *compute, int index, hb_interrupt_t *interrupt,
                                            hb_error_t *error)
{
    const hb_backend_t backend = compute->backend;
    if (backend == HB_BACKEND_C || backend == HB_BACKEND_SIMD || (backend == HB_BACKEND_AUTO && index < 0))
        return HB_OK;
    hb_deputy_t *deputy = hb_deputy_start(compute->watch, "OpenCL", "opencl-start");
    if (!deputy) {
        compute->backend = HB_BACKEND_SIMD;
        return HB_OK;
    }
    compute->search.errand = (hb_errand_t){ .run = search, .opaque = compute };
    compute->search.index = index;
    compute->search.interrupt = interrupt;
    const int64_t ticket = hb_deputy_post(deputy, &compute->search.errand);
    const bool has_ended = hb_deputy_await_asking(deputy, ticket, "starting", ask_caller, compute);
    hb_deputy_dismiss(&deputy);
    if (has_ended && compute->search.status != HB_OK) {
        *error = compute->search.error;
        return compute->search.status;
    }
    return hb_interrupt_overrule(interrupt, HB_OK, error);
}

/* With the trials made that choosing a GPU needs. */
static hb_cl_device_list_t *list_gpus(hb_compute_t *compute, bool is_impatient)
{
    hb_cl_device_list_t *list =
        hb_cl_list_devices((hb_probe_options_t){ .is_impatient = is_impatient, .interrupt = &compute->closing });
    if (list)
        hb_cl_choose_device(list, true);
    return list;
}

/* A driver that was slow before is waited for only if there is no other GPU. */
static hb_cl_device_list_t *list_gpus_soon(hb_compute_t *compute)
{
    hb_cl_device_list_t *list = list_gpus(compute, true);
    if (!list || !list->has_put_off || hb_cl_best_device(list, true))
        return list;
    free(list);
    return list_gpus(compute, false);
}

const hb_cl_device_t *hb_compute_find_gpu(hb_compute_t *compute)
{
    hb_cl_device_list_t *list = compute->devices = list_gpus_soon(compute);
    const hb_cl_device_t *gpu = list ? load_best_device(list, true) : NULL;
    if (gpu || compute->closing.has_fired)
        return gpu;
    if (!list || list->failure[0])
        hb_cl_warn(compute->watch, NULL, list ? list->failure : "out of memory", NULL);
    else
        hb_log(HB_LOG_VERBOSE, "OpenCL: no GPU, so the kernels stay on the CPU");
    return NULL;
}

/* For the jobs to come. Not before this one's driver has started, which may change the environment that trials read. */
static void make_trials_put_off(hb_compute_t *compute)
{
    while (!compute->start_tried && !compute->closing.has_fired)
        poll(NULL, 0, START_POLL_MS);
    if (!compute->closing.has_fired)
        free(list_gpus(compute, false));
}

static void *gather_verdicts(void *argument)
{
    hb_compute_t *compute = argument;
    hb_cl_device_list_t *list = list_gpus_soon(compute);
    compute->has_verdicts = true;
    if (list && list->has_put_off)
        make_trials_put_off(compute);
    free(list);
    return NULL;
}

bool hb_compute_has_verdicts(hb_compute_t *compute)
{
    if (compute->named_device || compute->start_tried)
        return true;
    hb_error_t ignored;
    if (!atomic_exchange(&compute->prober_tried, true))
        compute->has_prober =
            hb_thread_start(&compute->prober, "opencl-probe", gather_verdicts, compute, &ignored) == HB_OK;
    return compute->has_verdicts;
}
