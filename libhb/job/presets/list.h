#ifndef HB_JOB_PRESETS_LIST_H
#define HB_JOB_PRESETS_LIST_H

#include <handbrake/presets.h>

#include <jansson.h>

#include <stdbool.h>

/* Two trees (tree.h). */
struct hb_preset_list {
    json_t *builtin; /* NULL until they are added. */
    json_t *own;     /* What was imported or put. */
    bool has_imported;
};

#endif
