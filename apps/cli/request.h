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
} action_t;

typedef enum stats_form {
    STATS_NONE,
    STATS_TABLE,
    STATS_JSON,
} stats_form_t;

#define FILTER_FLAG_COUNT 14

/* What the flags say of one filter. */
typedef struct filter_flag {
    const struct option_spec *on, *off, *tuned; /* Each is NULL unless that flag was given. */
    const char *settings, *tune;
} filter_flag_t;

typedef struct request {
    action_t action;
    const char *input, *output; /* Each of these files is NULL unless given. */
    const char *queue_file;
    bool json, dry_run;
    bool scan;                      /* --scan or -t 0: describe the source, and encode nothing. */
    int title;                      /* From 1, the default; 0 is all of them. */
    bool main_feature;              /* Chooses in place of `title`. */
    int min_duration, max_duration; /* In seconds; 0 is no limit. */
    int previews;                   /* This and the two thresholds are 0 unless given. */
    int crop_threshold_pixels, crop_threshold_frames;

    json_t *preset; /* The preset keys that flags have set. libhb checks the values. */
    json_t *flags;  /* For each of those keys, the flag that set it. */
    filter_flag_t filters[FILTER_FLAG_COUNT];
    const char *chapter_file;
    const char *stray; /* The first word that belongs to no flag, */
    int stray_count;   /* and how many there are. */
    hb_log_level_t log_level;
    stats_form_t stats;

    /* From compose_settings(). */
    const char *preset_name;
    unsigned scan_flags;
} request_t;

/* Keeps pointers into `argv`. Whatever the outcome, release `request` with request_clear(). */
hb_status_t request_parse(int argc, char **argv, request_t *request, hb_error_t *error);
void request_clear(request_t *request);

/* Warns of what the command line says to no effect. */
void request_warn(const request_t *request);

/* If libhb's message is about a key that a flag set, makes it name the flag. */
void request_blame_flag(const request_t *request, hb_error_t *error);

#endif
