/* What a command line asks for. */
#ifndef CLI_REQUEST_H
#define CLI_REQUEST_H

#include <handbrake/handbrake.h>

#include <jansson.h>
#include <stdbool.h>

typedef enum action {
    ACTION_TRANSCODE,
    ACTION_VERSION,
    ACTION_LIST_DEVICES,
    /* catalog_serve() does the rest. */
    ACTION_HELP,
    ACTION_LIST_PRESETS,
    ACTION_EXPORT_PRESET,
    ACTION_LIST_SPEEDS, /* This and the next three are of `listed_encoder`. */
    ACTION_LIST_TUNES,
    ACTION_LIST_PROFILES,
    ACTION_LIST_LEVELS,
} action_t;

typedef enum stats_form {
    STATS_NONE,
    STATS_TABLE,
    STATS_JSON,
} stats_form_t;

#define FILTER_FLAG_COUNT 14
#define TITLE_NOT_GIVEN   (-1)
#define NO_TASK           (-1)

/* What the flags say of one filter. */
typedef struct filter_flag {
    const struct option_spec *on, *off, *tuned; /* Each is NULL unless that flag was given. */
    const char *settings, *tune;
} filter_flag_t;

typedef struct request {
    action_t action;
    const char *input, *output; /* Each of these files is NULL unless given. */
    const char *queue_file;
    bool json, dry_run, estimates;
    bool scan;                      /* --scan or -t 0: describe the source, and encode nothing. */
    int title;                      /* From 1; 0 is all of them. */
    bool is_folder_job;             /* The output is a folder. */
    bool main_feature;              /* Chooses in place of `title`. */
    int min_duration, max_duration; /* In seconds; 0 is no limit. */

    const char *plan, *new_plan; /* To work from, and to write. */
    int task, plan_tasks;
    bool joins;
    const char *cluster, *cluster_worker;
    bool trusts_queue;

    const char *preset_choice;
    const char **preset_files;
    int preset_file_count;
    bool imports_gui_presets;
    const char *export_name, *export_file, *export_description;
    const char *listed_encoder;

    json_t *preset;    /* The preset keys that flags have set; compose_settings() adds the chosen preset's. */
    json_t *flags;     /* For each key that a flag set, that flag. */
    json_t *last_keys; /* Those of --set. */
    filter_flag_t filters[FILTER_FLAG_COUNT];
    const char *chapter_file;
    bool loose_crop;
    json_t *warnings; /* Texts, held back until the command line is known to be usable. */
    hb_log_level_t log_level;
    stats_form_t stats;

    /* From compose_settings(). */
    const char *preset_name;
    bool has_preset; /* One was chosen or imported. */
    hb_scan_params_t scan_params;
} request_t;

/* The one makes a request without flags, and the other keeps pointers into `argv`. Whatever the outcome, release
 * `request` with request_clear(). */
hb_status_t request_init(request_t *request, hb_error_t *error);
hb_status_t request_parse(int argc, char **argv, request_t *request, hb_error_t *error);
void request_clear(request_t *request);

/* Holds back a warning, which is lost if memory runs out. request_warn() prints those held. */
void request_note(request_t *request, const char *format, ...) __attribute__((format(printf, 2, 3)));
void request_warn(request_t *request);

/* The flag that set a key of the preset; NULL if none did. */
const char *request_flag(const request_t *request, const char *key);

/* Whether a key of the preset has the value that this text spells, in any case. */
bool request_has(const request_t *request, const char *key, const char *text);

/* If libhb's message is about a key, makes it name the flag that set it, or else the preset, or a flag that would. */
void request_blame_flag(const request_t *request, hb_error_t *error);

#endif
