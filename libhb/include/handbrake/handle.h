/* HandBrake's own interface, with the names, signatures and layouts of release 1.6.1: a handle scans a source and works
 * through a queue of jobs, each on a thread of its own, while the caller watches its state. docs/api.md has more.
 *
 * Threads: every function but hb_close() may be called from any thread at any time. Handles share only the log, and any
 * number may work at once.
 * Ownership: arguments are copied. A `char *` that comes back is the caller's, to release with free().
 * Failure: the result is NULL or -1, or the state says so. hb_get_error() gives the reason. */
#ifndef HANDBRAKE_HANDLE_H
#define HANDBRAKE_HANDLE_H

#include <handbrake/job.h>
#include <handbrake/status.h>

#include <stdint.h>

typedef struct hb_handle_s hb_handle_t;

/* Life cycle */

/* Both return 0, and need not be called. After the second, the jobs of every handle keep off the GPU unless they name
 * one, until hb_global_close(), which also forgets the logger and the error handler. */
HB_API int hb_global_init(void);
HB_API int hb_global_init_no_hardware(void);
HB_API void hb_global_close(void);

#define HB_DEBUG_NONE 0
#define HB_DEBUG_ALL  1

/* `verbose` is given to hb_log_level_set(). NULL if memory or threads ran out. */
HB_API hb_handle_t *hb_init(int verbose);

/* Stops the scan and the job, waits for them and sets *h to NULL. No other call on the handle may be in progress. */
HB_API void hb_close(hb_handle_t **h);

/* The release of HandBrake whose interface this is: "1.6.1", which is static, and its build number. `h` may be NULL.
 * hb_library_version() gives Downshift's own. */
HB_API const char *hb_get_version(hb_handle_t *h);
HB_API int hb_get_build(hb_handle_t *h);

/* Logging. It is process-wide, as in HandBrake. The callbacks may be NULL. They are called on any thread, one call at
 * a time, and must not call libhb. */

/* Lines come as "[HH:MM:SS] text\n". This and hb_log_set_callback() replace each other. */
HB_API void hb_register_logger(void (*log_cb)(const char *message));

/* Gets the reason for each failure, without a final newline. With no handler, that is logged. */
typedef void hb_error_handler_t(const char *errmsg);
HB_API void hb_register_error_handler(hb_error_handler_t *handler);

/* For hb_register_logger(): 0 gives warnings only, and 1 to 3 more and more. */
HB_API void hb_log_level_set(hb_handle_t *h, int level);

/* State */

#define HB_STATE_IDLE      1
#define HB_STATE_SCANNING  2
#define HB_STATE_SCANDONE  4
#define HB_STATE_WORKING   8
#define HB_STATE_PAUSED    16
#define HB_STATE_WORKDONE  32
#define HB_STATE_MUXING    64  /* These two never come: muxing goes on beside the encoding, */
#define HB_STATE_SEARCHING 128 /* and a start time is sought, not searched for. */

#define HB_PASS_SUBTITLE   (-1)
#define HB_PASS_ENCODE     0
#define HB_PASS_ENCODE_1ST 1
#define HB_PASS_ENCODE_2ND 2

/* The values are those of hb_status_t. */
typedef enum {
    HB_ERROR_NONE = 0,
    HB_ERROR_CANCELED = 1,
    HB_ERROR_WRONG_INPUT = 2,
    HB_ERROR_INIT = 3,
    HB_ERROR_UNKNOWN = 4,
    HB_ERROR_READ = 5,
} hb_error_code;

/* Progress runs from 0 to 1. */
typedef struct hb_state_s {
    int state;       /* HB_STATE_. */
    int sequence_id; /* What hb_add_json() returned for the job. */
    struct {
        struct {
            float progress;
            int preview_cur, preview_count;
            int title_cur, title_count;
        } scanning;
        struct {
            int pass_id;          /* HB_PASS_. */
            int pass, pass_count; /* The pass counts from 1. */
            float progress;
            float rate_cur, rate_avg; /* Frames a second. */
            int64_t eta_seconds;
            int hours, minutes, seconds; /* Of eta_seconds; -1 until that is known. */
            uint64_t paused;             /* For how long this job has been, in milliseconds. */
            hb_error_code error;         /* With HB_STATE_WORKDONE: that of the last job to fail since hb_start(). */
        } working;
        struct {
            float progress;
        } muxing;
    } param;
} hb_state_t;

/* Once hb_get_state() or hb_get_state_json() has given HB_STATE_SCANDONE or HB_STATE_WORKDONE, the state is
 * HB_STATE_IDLE; hb_get_state2() leaves it. While a handle both scans and works, the state is that of the latest news.
 */
HB_API void hb_get_state(hb_handle_t *h, hb_state_t *state);
HB_API void hb_get_state2(hb_handle_t *h, hb_state_t *state);
HB_API char *hb_get_state_json(hb_handle_t *h);

/* Sleeps, as between two looks at the state. */
HB_API void hb_snooze(int milliseconds);

/* Not in HandBrake. How a scan or a job ended; later releases may add members at the end. */
typedef struct hb_outcome {
    hb_error_code code;
    const char *message; /* The reason; empty with HB_ERROR_NONE. */
} hb_outcome_t;

/* Not in HandBrake. Has `callback`, which may be NULL, told of every change of state, and of progress, in order and one
 * at a time, on a thread of the handle's. `outcome` is NULL but with HB_STATE_SCANDONE, with HB_STATE_WORKDONE, and in
 * one call for each job, as it ends. Both pointers last for the call. The callback may call anything but hb_close() and
 * this function. Once this returns, the earlier callback is no longer called. If memory runs out, a later call may
 * take an earlier one's place, but the last HB_STATE_SCANDONE and HB_STATE_WORKDONE always come. */
typedef void (*hb_state_callback_t)(void *opaque, const hb_state_t *state, const hb_outcome_t *outcome);
HB_API void hb_set_state_callback(hb_handle_t *h, hb_state_callback_t callback, void *opaque);

/* Not in HandBrake. The reason for the handle's latest failure; NULL if there has been none. */
HB_API char *hb_get_error(hb_handle_t *h);

/* Not in HandBrake. What an hb_error_code or an hb_status_t means, in a few static words. */
HB_API const char *hb_error_text(int code);

/* Scan */

/* Starts to scan a file, or every file in a folder, in place of any earlier scan and its titles. The state is
 * HB_STATE_SCANNING on return, and HB_STATE_SCANDONE when it has ended, with or without titles.
 *
 * title_index    One title, counted from 1, or 0 for all.
 * preview_count  How many pictures are searched for black bars, and how many hb_get_preview3_json() offers.
 * store_previews Makes no difference: previews are decoded when they are asked for.
 * min_duration   In ticks of 90 kHz. A shorter file of a folder is left out. */
HB_API void hb_scan(hb_handle_t *h, const char *path, int title_index, int preview_count, int store_previews,
                    uint64_t min_duration);

/* The same, with the thresholds of automatic cropping; 0 is the default. */
HB_API void hb_scan2(hb_handle_t *h, const char *path, int title_index, int preview_count, int store_previews,
                     uint64_t min_duration, int crop_threshold_frames, int crop_threshold_pixels);

/* Asks the scan to stop, and returns at once. */
HB_API void hb_scan_stop(hb_handle_t *h);

/* { "MainFeature": 0, "TitleList": [...] }, and one entry of that list. */
HB_API char *hb_get_title_set_json(hb_handle_t *h);
HB_API char *hb_title_to_json(hb_handle_t *h, int title_index);

/* The titles as a list of hb_title_t, whose members are not public. All of it is the handle's, to be read only between
 * the end of one scan and the start of the next. */
typedef struct hb_list_s hb_list_t;

typedef struct hb_title_set_s {
    hb_list_t *list_title;
    int feature; /* Always 0: only a disc has a main feature. */
    const char *path;
} hb_title_set_t;

HB_API hb_title_set_t *hb_get_title_set(hb_handle_t *h);
HB_API hb_list_t *hb_get_titles(hb_handle_t *h);
HB_API int hb_list_count(const hb_list_t *list);
HB_API void *hb_list_item(const hb_list_t *list, int i); /* Counted from 0; NULL if there is none. */

/* Jobs */

/* A job for a scanned title, with the default settings and no sound, or with a preset's. It lacks only
 * Destination.File. */
HB_API char *hb_job_init_json(hb_handle_t *h, int title_index);
HB_API char *hb_preset_job_init_json(hb_handle_t *h, int title_index, const char *json_preset);

/* Queues a job, which needs no scan, and returns its sequence id, from 1. A job that is wrong gives -1 and is not
 * queued; unless another is added after it, the next HB_STATE_WORKDONE has HB_ERROR_WRONG_INPUT too. */
HB_API int hb_add_json(hb_handle_t *h, const char *json_job);

/* The jobs that are waiting, counted from 0. A job is the handle's. It is gone once it has been removed, or when
 * hb_start() sets the handle to work again after it has run. */
HB_API int hb_count(hb_handle_t *h);
HB_API hb_job_t *hb_job(hb_handle_t *h, int i);

/* Does nothing if the job is no longer waiting. */
HB_API void hb_rem(hb_handle_t *h, hb_job_t *job);

/* Control. All four return at once. */

/* Works through the queue, and through what is added meanwhile; a job that fails does not stop it. The state is
 * HB_STATE_WORKING on return, and HB_STATE_WORKDONE after the last job. Does nothing if it is under way. */
HB_API void hb_start(hb_handle_t *h);

HB_API void hb_pause(hb_handle_t *h);
HB_API void hb_resume(hb_handle_t *h);

/* Cancels the job, be it starting, running or paused, which then leaves no output. The waiting ones stay queued. */
HB_API void hb_stop(hb_handle_t *h);

/* Preview. preview.h offers more. */

typedef struct hb_image_s {
    int format; /* FFmpeg's number for bytes in the order blue, green, red, alpha. */
    int max_plane;
    int width, height;
    int color_prim, color_transfer, color_matrix; /* FFmpeg's numbers. */
    uint8_t *data;
    struct image_plane {
        uint8_t *data;
        int width, height;
        int stride, height_stride;
        int size;
    } plane[4];
} hb_image_t;

/* What a job makes of one of the scan's evenly spaced pictures, counted from 0, with every filter and in square pixels.
 * The job's source must be a scanned title. Release the image with hb_image_close(), which sets *image to NULL. */
HB_API hb_image_t *hb_get_preview3_json(hb_handle_t *h, int picture, const char *json_job);
HB_API void hb_image_close(hb_image_t **image);

#endif
