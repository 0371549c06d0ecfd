/* What a job's chains share. Private to this folder. */
#ifndef HB_COMPUTE_PRIVATE_H
#define HB_COMPUTE_PRIVATE_H

#include "libhb/compute/bands.h"
#include "libhb/compute/compute.h"
#include "libhb/compute/counters.h"

struct hb_compute {
    unsigned cpu_flags;
    char cpu_description[64];
    hb_bands_t *bands;
    hb_table_cache_t *tables;
    hb_counters_t counters;
};

#endif
