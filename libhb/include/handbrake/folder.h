/* A folder job: one preset for every video in a tree. docs/folders.md has its JSON form and its rules.
 * A folder job never changes, so any number of threads may read it. */
#ifndef HANDBRAKE_FOLDER_H
#define HANDBRAKE_FOLDER_H

#include <handbrake/log.h>
#include <handbrake/status.h>

#include <stdbool.h>
#include <stdint.h>

typedef struct hb_folder hb_folder_t;

/* Checks all that needs no file.
 *
 * HB_OK           *folder is set; release it with hb_folder_close().
 * HB_ERR_INVALID  `error` names the key, or the line and column of broken JSON. */
HB_API hb_status_t hb_folder_parse(const char *json, hb_folder_t **folder, hb_error_t *error);

/* Sets *folder to NULL. Does nothing if it is NULL already. */
HB_API void hb_folder_close(hb_folder_t **folder);

typedef enum hb_folder_outcome {
    HB_FOLDER_CONVERTED,
    HB_FOLDER_ALREADY_DONE,
    HB_FOLDER_PASSED_OVER, /* It is no video, or is outside the durations. */
    HB_FOLDER_FAILED,
    HB_FOLDER_TO_CONVERT, /* Only with `lists_only`. */
} hb_folder_outcome_t;

/* This and the next are owned by libhb, and last for the call; later releases may add members at the end. */
typedef struct hb_folder_file {
    const char *source;      /* A file, or a folder that was not entered. */
    const char *destination; /* NULL if it was given none. */
    hb_folder_outcome_t outcome;
    hb_status_t status;  /* HB_OK unless it failed. */
    const char *message; /* Why it failed or was passed over; otherwise empty. */
} hb_folder_file_t;

typedef struct hb_folder_progress {
    int converted, already_done, passed_over, failed;
    int left, running;   /* Files without an outcome, and those of them that are being encoded. */
    double fraction;     /* Of this run's work, by the sources' sizes. */
    double seconds_left; /* Negative while it is not known. */
} hb_folder_progress_t;

/* Start from PARAMS = { .size = sizeof PARAMS }: later releases may add members, whose default is zero. Each callback
 * is optional. */
typedef struct hb_folder_params {
    uint32_t size;
    bool lists_only; /* Say what would be done, and write nothing. */
    void *opaque;
    /* These three are called on the calling thread: once for each file that has an outcome; a few times a second and
     * once at the end, when the tree has been read; and often. */
    void (*on_file)(void *opaque, const hb_folder_file_t *file);
    void (*on_progress)(void *opaque, const hb_folder_progress_t *progress);
    bool (*is_canceled)(void *opaque);
    /* Gets the messages of each file's job, on the terms of hb_run_params_t's on_log. */
    void (*on_log)(void *opaque, const char *source, hb_log_level_t level, const char *message);
    /* Asked like is_canceled. While it is true the jobs are held, as by hb_run_pause(), and there is no progress. */
    bool (*is_paused)(void *opaque);
} hb_folder_params_t;

/* Converts the tree, several files at once, and returns when that has ended. A file that fails does not stop the rest.
 *
 * HB_OK           Every video has its output.
 * HB_ERR_CANCELED is_canceled() said so. Another run goes on from there.
 * HB_ERR_INVALID  The source is no folder that can be read, or holds no video.
 * HB_ERR_STARTUP  The destination cannot be written, or another run is writing to it.
 *
 * If files failed, the status is that of the first of them in the order of names. */
HB_API hb_status_t hb_folder_run(const hb_folder_t *folder, const hb_folder_params_t *params, hb_error_t *error);

#endif
