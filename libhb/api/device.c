#include <handbrake/device.h>

#include "kernels/cpu.h"
#include "libhb/base/thread.h"
#include "libhb/compute/crash_note.h"
#include "libhb/compute/cuda/nvdec.h"
#include "libhb/compute/opencl/devices.h"
#include "libhb/compute/registry.h"
#include "libhb/job/json.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

static const char *const type_names[] = { [HB_CL_CPU] = "cpu", [HB_CL_OTHER] = "other", [HB_CL_GPU] = "gpu" };

static const char *reason_for(const hb_cl_device_t *device, const hb_cl_device_t *automatic)
{
    if (device->defect[0])
        return device->defect;
    if (device == automatic)
        return "it is the best GPU, and starts once a job is long enough to gain";
    if (device->type == HB_CL_GPU)
        return "another GPU is preferred";
    if (device->type == HB_CL_CPU)
        return "it runs on the CPU, where the built-in kernels are faster";
    return "it is not a GPU";
}

/* A reason may quote a path or the system's own message, and be cut inside a character. */
static json_t *label(const char *text)
{
    return hb_json_label(text, strlen(text));
}

static json_t *device_list_json(hb_cl_device_list_t *list)
{
    const hb_cl_device_t *automatic = hb_cl_best_device(list, true);
    json_t *array = json_array();
    for (int i = 0; i < list->count; i++) {
        const hb_cl_device_t *device = &list->devices[i];
        json_t *entry = json_pack("{si ss ss ss ss sI sb sb so}", "Index", i, "Name", device->name, "Platform",
                                  device->platform, "Driver", device->driver, "Type", type_names[device->type],
                                  "MemoryBytes", (json_int_t)device->memory_bytes, "Usable", !device->defect[0],
                                  "Automatic", device == automatic, "Reason", label(reason_for(device, automatic)));
        if (json_array_append_new(array, entry) != 0) {
            json_decref(array);
            return NULL;
        }
    }
    return array;
}

static json_t *troubles_json(const hb_cl_device_list_t *list)
{
    json_t *array = json_array();
    for (int i = 0; i < list->vendors.count; i++)
        if (list->troubles[i][0])
            array = hb_json_append(array, json_pack("{so so}", "Library", label(list->vendors.libraries[i]), "Reason",
                                                    label(list->troubles[i])));
    return array;
}

static json_t *nvdec_json(hb_probe_options_t options)
{
    hb_error_t reason;
    const bool starts = hb_nvdec_probe(options, &reason) == HB_PROBE_PASSED;
    return json_pack("{sb so}", "Usable", starts, "Reason", label(starts ? "its driver starts" : reason.message));
}

char *hb_devices_json(void)
{
    const hb_probe_options_t options = { .afresh = true, .interrupt = &(hb_interrupt_t){ 0 } };
    hb_cl_device_list_t *list = hb_cl_list_devices(options);
    if (!list)
        return NULL;
    for (int i = 0; i < list->count; i++)
        hb_cl_test_device(list, &list->devices[i]);
    json_t *root = json_pack(
        "{s{si ss} so* so so so}", "CPU", "Threads", hb_core_count(), "Vectors", hb_cpu_vectors(hb_cpu_flags()), "Note",
        list->count ? NULL : label(hb_cl_why_no_device(list)), "DeviceList", device_list_json(list),
        "DriverTroubleList", troubles_json(list), "NVDEC", nvdec_json(options));
    free(list);
    char *text = root ? json_dumps(root, JSON_INDENT(2)) : NULL;
    json_decref(root);
    return text;
}

void hb_note_crash(int signal_number)
{
    hb_crash_note_write_all(signal_number);
}

bool hb_driver_was_used(void)
{
    return hb_driver_was_entered();
}
