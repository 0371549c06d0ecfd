#include <handbrake/device.h>

#include "kernels/cpu.h"
#include "libhb/base/thread.h"
#include "libhb/compute/opencl/devices.h"
#include "libhb/compute/registry.h"

#include <jansson.h>

static const char *const type_names[] = { [HB_CL_CPU] = "cpu", [HB_CL_OTHER] = "other", [HB_CL_GPU] = "gpu" };

static const char *reason_for(const hb_cl_device_t *device, const hb_cl_device_t *automatic)
{
    if (device->defect)
        return device->defect;
    if (device == automatic)
        return "it is the best GPU, and starts once a job is long enough to gain";
    if (device->type == HB_CL_GPU)
        return "another GPU is preferred";
    if (device->type == HB_CL_CPU)
        return "it runs on the CPU, where the built-in kernels are faster";
    return "it is not a GPU";
}

static json_t *device_list_json(const hb_cl_device_list_t *list)
{
    const hb_cl_device_t *automatic = hb_cl_best_device(list, true);
    json_t *array = json_array();
    for (int i = 0; i < list->count; i++) {
        const hb_cl_device_t *device = &list->devices[i];
        json_t *entry = json_pack("{si ss ss ss ss sI sb sb ss}", "Index", i, "Name", device->name, "Platform",
                                  device->platform, "Driver", device->driver, "Type", type_names[device->type],
                                  "MemoryBytes", (json_int_t)device->memory_bytes, "Usable", !device->defect,
                                  "Automatic", device == automatic, "Reason", reason_for(device, automatic));
        if (json_array_append_new(array, entry) != 0) {
            json_decref(array);
            return NULL;
        }
    }
    return array;
}

char *hb_devices_json(void)
{
    const hb_cl_device_list_t *list = hb_cl_devices();
    json_t *root =
        json_pack("{s{si ss} ss* so}", "CPU", "Threads", hb_core_count(), "Vectors", hb_cpu_vectors(hb_cpu_flags()),
                  "Note", list->count ? NULL : hb_cl_why_no_device(list), "DeviceList", device_list_json(list));
    char *text = root ? json_dumps(root, JSON_INDENT(2)) : NULL;
    json_decref(root);
    return text;
}
