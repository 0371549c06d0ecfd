/* A title: what a scan found in a source file. It never changes, so any number of threads may read it. */
#ifndef HANDBRAKE_TITLE_H
#define HANDBRAKE_TITLE_H

#include <handbrake/status.h>

#include <stdbool.h>
#include <stdint.h>

typedef struct hb_title hb_title_t;

typedef enum hb_scan_flags {
    HB_SCAN_FIND_CROP = 1 << 0, /* Decode samples of the whole file to find black bars. */
    /* Decode the samples for hb_title_json() now, where that can be canceled. */
    HB_SCAN_DETECT_INTERLACE = 1 << 1,
} hb_scan_flags_t;

/* Reads the local file `path`. `flags` is a sum of hb_scan_flags_t.
 *
 * HB_OK           *title is set; release it with hb_title_close().
 * HB_ERR_INVALID  The file is missing, unreadable or holds no video that can be decoded. */
HB_API hb_status_t hb_title_scan(const char *path, unsigned flags, hb_title_t **title, hb_error_t *error);

/* Start from PARAMS = { .size = sizeof PARAMS }: zeros are the defaults, and later releases may add members. */
typedef struct hb_scan_params {
    uint32_t size;
    unsigned flags;
    int previews; /* How many evenly spaced samples to look at for bars: 10, and at most 1000. */
    /* Auto crop cuts only the bars that all samples share. Setting either of these allows it HandBrake's risk: it cuts
     * the median bars, unless that many samples (4, 6 or 8, by their number) have bars that many pixels (9) thinner. */
    int crop_threshold_pixels, crop_threshold_frames;
    /* Optional. Called on the scanning thread, many times a second; `preview` counts the samples done, from 0 to
     * `preview_count`, and skips those that are not needed. Return false to cancel the scan. */
    bool (*on_progress)(void *opaque, int preview, int preview_count);
    void *opaque;
} hb_scan_params_t;

/* As hb_title_scan(), and HB_ERR_CANCELED if on_progress asked for that. */
HB_API hb_status_t hb_title_scan_with(const char *path, const hb_scan_params_t *params, hb_title_t **title,
                                      hb_error_t *error);

/* The title in the form of an entry of HandBrake's TitleList; NULL if memory ran out. Release it with free().
 * Unless the scan has, it decodes samples of the file for InterlaceDetected, which follows the stream's flags if the
 * file cannot be read. */
HB_API char *hb_title_json(const hb_title_t *title);

/* 0 if the file does not tell. */
HB_API double hb_title_seconds(const hb_title_t *title);

/* Sets *title to NULL. Does nothing if it is NULL already. */
HB_API void hb_title_close(hb_title_t **title);

/* The files to scan for a source: `path` itself or, if it is a folder, those in it that are not hidden, in the order of
 * their names. A title's number is its file's place in the list, from 1, even if some of the files are not videos.
 *
 * HB_OK           *files is set and ends with NULL; release it with hb_title_files_close(), which sets it to NULL.
 * HB_ERR_INVALID  The folder cannot be read, or is a disc's. */
HB_API hb_status_t hb_title_files(const char *path, char ***files, hb_error_t *error);
HB_API void hb_title_files_close(char ***files);

#endif
