/* The one table of options, from which the parser, the help, the manual page and the completions are made. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "request.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct option_spec option_spec_t;

/* `value` is NULL if the flag has none. The caller puts the flag's name before any error. */
typedef hb_status_t option_apply_t(request_t *request, const option_spec_t *option, const char *value,
                                   hb_error_t *error);

struct option_spec {
    const char *name;
    const char *value;     /* What the help calls the flag's value; NULL if it takes none. */
    const char *choices;   /* The values to offer, between spaces. libhb judges what is given. */
    const char *help;      /* For a refused flag, the reason. */
    const char *key;       /* The preset key that the flag sets, */
    const char *setting;   /* and what to, if not to the flag's value. */
    const char *path_key;  /* In place of `key`, for a file name, which need not be UTF-8. */
    const char *bare;      /* What an optional value is when it is left out. */
    option_apply_t *apply; /* For a flag that does more than set its key. */
    size_t field;          /* The offset in request_t of what set_switch() and its kin set. */
    action_t action;       /* For one that replaces the transcode. */
    char letter;
    char separator;  /* Splits the value into a list. */
    bool optional;   /* The value may be left out, so it needs "=". */
    bool repeats;    /* The words up to the next flag are values too. */
    bool added;      /* HandBrakeCLI 1.6 lacks it, so it leaves a shared prefix to that release's flags. */
    bool with_queue; /* It keeps its meaning when a queue is run. */
};

typedef struct option_group {
    const char *heading;
    const char *note;             /* May be NULL. */
    const option_spec_t *options; /* Ends with a NULL name. */
    bool unlisted;                /* Its flags are named, but neither described nor completed. */
} option_group_t;

typedef struct option_alias {
    const char *name, *means;
    bool added;
} option_alias_t;

/* Each ends with a zeroed entry. */
extern const option_group_t option_groups[];
extern const option_alias_t option_aliases[];

#define COMMAND_SUMMARY "transcode video, with HandBrakeCLI's flags and presets"
#define EXIT_STATUSES                                                                                                  \
    "0 done, 1 interrupted, 2 bad option or source, 3 could not start, 4 failed later, 5 source cut short or damaged."

/* "-q/--quality" */
typedef struct option_label {
    char text[48];
} option_label_t;

option_label_t option_label(const option_spec_t *option);

/* The help, followed by the choices and the other spellings. */
typedef struct option_description {
    char text[512];
} option_description_t;

option_description_t option_describe(const option_spec_t *option);

#endif
