/* What the kinds of transcode share. Each kind is a mode in a file of its own, made of the parts below. */
#ifndef HB_ENGINE_TRANSCODE_PRIVATE_H
#define HB_ENGINE_TRANSCODE_PRIVATE_H

#include "libhb/compute/crash_note.h"
#include "libhb/engine/progress.h"
#include "libhb/engine/segment/segments.h"
#include "libhb/engine/size/search.h"
#include "libhb/engine/transcode.h"

typedef struct hb_transcode_mode {
    hb_status_t (*prepare)(hb_transcode_t *self, const hb_run_params_t *params, hb_error_t *error);
    hb_status_t (*run)(hb_transcode_t *self, hb_error_t *error);
    hb_meter_reading_t (*take_reading)(hb_transcode_t *self);        /* Without its clock. */
    json_t *(*add_stats)(const hb_transcode_t *self, json_t *stats); /* Optional; as hb_json_with(). */
} hb_transcode_mode_t;

extern const hb_transcode_mode_t hb_plain_mode, hb_sized_mode, hb_step_mode, hb_estimate_mode;

struct hb_transcode {
    const hb_transcode_mode_t *mode;
    hb_context_t context;
    hb_destination_t *destination; /* NULL if this run does not write the output. */
    hb_segments_t *segments;       /* NULL if the video is one pass of one piece. */
    hb_runner_t *runner;
    hb_crash_note_t *crash_note;
    hb_meter_t meter;
    int64_t start_ns;
    double seconds;
    atomic_bool has_result;
    bool has_turn; /* See turn.h. */

    void (*on_progress)(void *opaque, const hb_progress_t *progress);
    bool (*may_publish)(void *opaque, const char *path);
    bool (*is_canceled)(void *opaque); /* NULL once it is open. */
    void *opaque;

    /* Each is one mode's own. */
    struct hb_step *step;
    bool only_joins;
    hb_size_search_t size;
    enum {
        HB_WEIGHING_NONE,
        HB_WEIGHING_NOW,
        HB_WEIGHING_DONE
    } weighing;
    int corrections;
    int64_t opened_ns;
    hb_estimate_t estimate; /* Its size is 0 until it is made. */
};

/* stages.c */

typedef hb_status_t hb_add_tracks_t(hb_transcode_t *self, hb_outputs_t *outputs, hb_error_t *error);

/* Makes the runner: the video, the sound, the subtitles and the muxer. */
hb_status_t hb_transcode_assemble(hb_transcode_t *self, hb_add_tracks_t *add_video, hb_add_tracks_t *add_audio,
                                  hb_error_t *error);

/* Starts the clock, for work on that much of the video. */
void hb_transcode_begin(hb_transcode_t *self, int64_t length_us);

/* Runs the runner to its end, reporting progress. */
hb_status_t hb_transcode_run_stages(hb_transcode_t *self, hb_error_t *error);

/* The last progress, and the log's last line. */
void hb_transcode_report_success(hb_transcode_t *self);

/* publish.c */

/* Stops the clock. Takes the stages' outcome and gives the job's, having named the output if there is a result. */
hb_status_t hb_transcode_deliver(hb_transcode_t *self, hb_status_t status, hb_error_t *error);

/* plain.c, for the modes that build on it. */

hb_status_t hb_plain_open_source(hb_transcode_t *self, const hb_run_params_t *params, hb_error_t *error);
hb_status_t hb_plain_open_output(hb_transcode_t *self, hb_error_t *error);
hb_status_t hb_plain_start_up(hb_transcode_t *self, hb_error_t *error); /* The part of that which writes nothing. */
hb_status_t hb_plain_search_subtitles(hb_transcode_t *self, hb_error_t *error);
hb_status_t hb_plain_assemble(hb_transcode_t *self, hb_error_t *error);
hb_meter_reading_t hb_plain_reading(hb_transcode_t *self);

/* Does what preparing left for later, if anything. */
hb_status_t hb_plain_make_ready(hb_transcode_t *self, hb_error_t *error);

/* Delivers, and keeps the segments of a job that failed unless it `is_hopeless`: another run would end the same way. */
hb_status_t hb_plain_conclude(hb_transcode_t *self, hb_status_t status, bool is_hopeless, hb_error_t *error);

#endif
