/* The one table of options, from which the parser and the help are made. */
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
    const char *heading; /* Starts a group in the help. */
    const char *name;
    const char *value; /* What the help calls the flag's value; NULL if it takes none. */
    const char *help;
    const char *key;       /* The preset key that the flag sets, */
    const char *setting;   /* and what to, if not to the flag's value. */
    const char *path_key;  /* In place of `key`, for a file name, which need not be UTF-8. */
    const char *bare;      /* What an optional value is when it is left out. */
    option_apply_t *apply; /* For a flag that does more than set its key. */
    action_t action;       /* For one that replaces the transcode. */
    size_t field;          /* The offset in request_t of what set_switch(), set_count() or set_file() sets. */
    char letter;
    char separator; /* Splits the value into a list. */
    bool optional;  /* The value may be left out, so it needs "=". */
};

typedef struct option_alias {
    const char *name, *means;
} option_alias_t;

/* Each ends with a NULL name. */
extern const option_spec_t options[];
extern const option_alias_t option_aliases[];

/* "-q/--quality" */
typedef struct option_label {
    char text[48];
} option_label_t;

option_label_t option_label(const option_spec_t *option);

hb_status_t option_apply(request_t *request, const option_spec_t *option, const char *value, hb_error_t *error);

/* Sets what follows from several flags together, once all are applied. */
hb_status_t options_finish(request_t *request, hb_error_t *error);

#endif
