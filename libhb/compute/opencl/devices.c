#include "libhb/compute/opencl/devices.h"

#include "libhb/base/path.h"
#include "libhb/compute/watch.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void note_failure(hb_cl_device_list_t *list, const char *subject, const char *reason)
{
    if (!list->failure[0])
        snprintf(list->failure, sizeof list->failure, "%.127s: %.255s", subject, reason);
}

static void ask(hb_cl_device_list_t *list, const char *verb, int vendor, const hb_cl_device_t *device)
{
    hb_probe_ask(verb, list->vendors.libraries[vendor], device, list->options, &list->report);
    list->has_put_off |= list->report.outcome == HB_PROBE_PUT_OFF;
}

static void add_device(hb_cl_device_list_t *list, const hb_cl_device_t *device, int vendor)
{
    int index = list->count++;
    for (; index > 0 && list->devices[index - 1].type != HB_CL_GPU && device->type == HB_CL_GPU; index--)
        list->devices[index] = list->devices[index - 1];
    list->devices[index] = *device;
    list->devices[index].vendor = vendor;
}

hb_cl_device_list_t *hb_cl_list_devices(hb_probe_options_t options)
{
    hb_cl_device_list_t *list = calloc(1, sizeof *list);
    if (!list)
        return NULL;
    list->options = options;
    hb_cl_find_vendors(&list->vendors);
    const hb_probe_report_t *report = &list->report;
    for (int vendor = 0; vendor < list->vendors.count; vendor++) {
        ask(list, "list", vendor, NULL);
        hb_probe_explain(report, options, list->troubles[vendor], HB_CL_REASON_SIZE);
        if (report->outcome > HB_PROBE_ABSENT)
            note_failure(list, hb_path_name(list->vendors.libraries[vendor]), list->troubles[vendor]);
        for (int i = 0; i < report->listing.count && list->count < HB_CL_MAX_DEVICES; i++)
            add_device(list, &report->listing.devices[i], vendor);
    }
    return list;
}

bool hb_cl_test_device(hb_cl_device_list_t *list, hb_cl_device_t *device)
{
    if (device->defect[0])
        return false;
    ask(list, "test", device->vendor, device);
    if (list->report.outcome == HB_PROBE_PASSED)
        return true;
    hb_probe_explain(&list->report, list->options, device->defect, sizeof device->defect);
    note_failure(list, device->name, device->defect);
    return false;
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

hb_cl_device_t *hb_cl_best_device(hb_cl_device_list_t *list, bool gpu_only)
{
    hb_cl_device_t *best = NULL;
    for (int i = 0; i < list->count; i++) {
        hb_cl_device_t *device = &list->devices[i];
        if (!device->defect[0] && (device->type == HB_CL_GPU || !gpu_only) && (!best || is_better(device, best)))
            best = device;
    }
    return best;
}

hb_cl_device_t *hb_cl_choose_device(hb_cl_device_list_t *list, bool gpu_only)
{
    hb_cl_device_t *device;
    while ((device = hb_cl_best_device(list, gpu_only)) && !hb_cl_test_device(list, device))
        continue;
    return device;
}

bool hb_cl_load_device(hb_cl_device_list_t *list, hb_cl_device_t *device)
{
    const int vendor = device->vendor;
    const char *library = list->vendors.libraries[vendor];
    hb_cl_listing_t *now = &list->report.listing;
    hb_deputy_note_driver();
    hb_cl_driver_list(library, now);
    const hb_cl_device_t *found = device->ordinal < now->count ? &now->devices[device->ordinal] : NULL;
    if (!found || found->defect[0]) {
        snprintf(device->defect, sizeof device->defect, "%s",
                 now->failure[0] ? now->failure
                 : found         ? found->defect
                                 : "its driver no longer lists it");
        note_failure(list, device->name, device->defect);
        return false;
    }

    const bool is_as_tested = strcmp(found->name, device->name) == 0 && strcmp(found->driver, device->driver) == 0;
    *device = *found;
    device->vendor = vendor;
    if (is_as_tested)
        return true;
    /* The driver has changed in a way that its files do not show. */
    const hb_probe_options_t afresh = { .afresh = true, .interrupt = list->options.interrupt };
    hb_probe_ask("list", library, NULL, afresh, &list->report);
    return hb_cl_test_device(list, device);
}

const char *hb_cl_why_no_device(const hb_cl_device_list_t *list)
{
    if (list->failure[0])
        return list->failure;
    if (list->count > 0)
        return "none of the devices can run the kernels";
    return list->vendors.count ? "no installed OpenCL driver has a device" : "no OpenCL driver is installed";
}
