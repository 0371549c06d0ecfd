#include "libhb/compute/counters.h"

#include "libhb/base/thread.h"

static bool append_kernel(json_t *list, const char *name, const char *backend, const hb_kernel_counter_t *counter)
{
    const json_int_t frames = counter->frames;
    return frames == 0 ||
           json_array_append_new(list, json_pack("{ss ss sI sf}", "Name", name, "Backend", backend, "Frames", frames,
                                                 "Seconds", (double)counter->ns / HB_NS_PER_SECOND)) == 0;
}

static json_t *kernels_json(const hb_counters_t *counters, unsigned cpu_flags)
{
    json_t *list = json_array();
    for (hb_kernel_id_t id = 0; id < HB_KERNEL_COUNT; id++) {
        const hb_kernel_t *kernel = hb_kernel_get(id);
        if (!append_kernel(list, kernel->name, hb_kernel_variant(kernel, cpu_flags)->name, &counters->cpu[id]) ||
            !append_kernel(list, kernel->name, "opencl", &counters->opencl[id])) {
            json_decref(list);
            return NULL;
        }
    }
    return list;
}

json_t *hb_counters_json(const hb_counters_t *counters, const char *device, unsigned cpu_flags,
                         hb_table_counts_t tables)
{
    const struct {
        const char *key;
        json_int_t value;
    } counts[] = {
        { "Uploads", counters->uploads },
        { "Downloads", counters->downloads },
        { "UploadBytes", counters->upload_bytes },
        { "DownloadBytes", counters->download_bytes },
        { "PageableUploads", counters->pageable_uploads },
        { "UploadCommands", counters->upload_commands },
        { "TableHits", (json_int_t)tables.hits },
        { "TableMisses", (json_int_t)tables.misses },
        { "TableUploads", counters->table_uploads },
        { "ProgramsBuilt", counters->programs_built },
        { "ProgramsLoaded", counters->programs_loaded },
        { "SpotChecks", counters->spot_checks },
        { "HardwareFrames", counters->hardware_frames },
        { "HardwareDownloads", counters->hardware_downloads },
    };

    json_t *stats = json_pack("{ss? so}", "Device", device, "Kernels", kernels_json(counters, cpu_flags));
    for (size_t i = 0; i < HB_COUNT(counts); i++) {
        if (json_object_set_new(stats, counts[i].key, json_integer(counts[i].value)) != 0) {
            json_decref(stats);
            return NULL;
        }
    }
    return stats;
}
