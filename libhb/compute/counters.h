/* What a job's kernels and transfers have done so far. Any thread may add to the counters or read them. */
#ifndef HB_COMPUTE_COUNTERS_H
#define HB_COMPUTE_COUNTERS_H

#include "libhb/compute/registry.h"

#include <jansson.h>
#include <stdatomic.h>

typedef struct hb_kernel_counter {
    _Atomic int64_t frames, ns;
} hb_kernel_counter_t;

typedef struct hb_counters {
    hb_kernel_counter_t cpu[HB_KERNEL_COUNT], opencl[HB_KERNEL_COUNT];
    _Atomic int64_t uploads, upload_commands, upload_bytes, pageable_uploads;
    _Atomic int64_t downloads, download_bytes;
    _Atomic int64_t table_uploads, programs_built, programs_loaded, spot_checks;
    _Atomic int64_t hardware_frames, hardware_downloads;
} hb_counters_t;

/* `cpu_flags` chose the CPU's variants. NULL if memory ran out. */
json_t *hb_counters_json(const hb_counters_t *counters, const char *device, unsigned cpu_flags,
                         hb_table_counts_t tables);

#endif
