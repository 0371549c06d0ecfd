/* Gives each video of a tree an output of its own, finds what is done, and guards what is not ours. */
#ifndef HB_ENGINE_FOLDER_PLAN_H
#define HB_ENGINE_FOLDER_PLAN_H

#include "libhb/engine/folder/ledger.h"
#include "libhb/engine/folder/tree.h"

#include <jansson.h>
#include <locale.h>

typedef struct hb_folder_plan {
    const hb_folder_t *folder;
    hb_tree_t tree;
    hb_ledger_t ledger;
    int outdated_count; /* Of outputs that were made with other settings. */
    json_t *taken;      /* Its keys are the names given out, in lower case. */
    locale_t locale;    /* For that; 0 if only ASCII can be folded. */
} hb_folder_plan_t;

/* Whatever the outcome, clear the plan. */
hb_status_t hb_folder_plan_make(hb_folder_plan_t *self, const hb_folder_t *folder, bool writes,
                                hb_interrupt_t *interrupt, hb_error_t *error);
void hb_folder_plan_clear(hb_folder_plan_t *self);

/* Records that the file open as `fd` is about to become `path`: the output of `file`, or its incomplete form. Fails if
 * that would replace anything but an earlier output of the same source. Thread-safe. */
hb_status_t hb_folder_plan_record(const hb_folder_plan_t *self, const hb_tree_file_t *file, const char *path, int fd,
                                  hb_error_t *error);

#endif
