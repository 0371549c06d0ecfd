/* Shorthand for the files that describe filters. */
#ifndef HB_JOB_FILTER_TABLES_H
#define HB_JOB_FILTER_TABLES_H

#include "libhb/job/filter/spec.h"

#define FILTER(label, number, member) .name = (label), .id = (number), .offset = offsetof(hb_filters_t, member)

#define KEY(label, kind, settings, member)                                                                             \
    .name = (label), .type = HB_KEY_##kind, .offset = offsetof(hb_##settings##_settings_t, member)

/* For a member of component[]. */
#define COMPONENT_KEY(label, kind, settings, member)                                                                   \
    KEY(label, kind, settings, component[0].member), .stride = sizeof((hb_##settings##_settings_t *)NULL)->component[0]

#define RANGE(least, most, usual) .low = (least), .high = (most), .fallback = (usual)

enum {
    ULTRALIGHT,
    LIGHT,
    MEDIUM,
    STRONG,
    STRONGER,
    VERYSTRONG,
    LEVEL_COUNT
};

extern const hb_choice_t hb_filter_levels[], hb_filter_only_default[];

#endif
