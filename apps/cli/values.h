/* What people type, as JSON for libhb. Each value is a new reference. */
#ifndef CLI_VALUES_H
#define CLI_VALUES_H

#include <handbrake/status.h>

#include <jansson.h>
#include <stdbool.h>

/* An array of `convert` of each item; a backslash keeps a separator in its item. NULL if `convert` gave that. */
json_t *list_json(const char *text, char separator, json_t *(*convert)(const char *item));

/* Every key of a preset, with its default. NULL if memory ran out. */
json_t *known_keys_json(void);

/* Reads lines of NUMBER,NAME into an array, in which a chapter without a line is null. */
hb_status_t chapter_names_json(const char *path, json_t **names, hb_error_t *error);

bool has_target_size(const json_t *settings);

#endif
