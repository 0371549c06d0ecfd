/* A folder job as the engine sees it. */
#ifndef HB_JOB_FOLDER_H
#define HB_JOB_FOLDER_H

#include <handbrake/folder.h>
#include <handbrake/title.h>

struct hb_folder {
    char *source, *destination;
    char *preset;          /* JSON. */
    const char *extension; /* Of the outputs, with its dot. */
    uint64_t settings;     /* A hash of the preset's keys that shape an output. */
    hb_scan_params_t scan;
    int min_seconds, max_seconds; /* 0 is no limit. */
};

#endif
