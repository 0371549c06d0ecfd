/* What the flags in the table of options do, where that is more than setting one preset key. */
#ifndef CLI_OPTION_ACTIONS_H
#define CLI_OPTION_ACTIONS_H

#include "options.h"

#define ONE_SOURCE_ADVICE "to convert several files, give -i their folder"

option_apply_t set_switch, set_count, set_text, set_note; /* Only a note may be empty. */
option_apply_t set_source, set_path, set_verbosity, set_stats, set_crop, set_pixel_aspect;
option_apply_t set_paths, set_any_key, set_chapter_names, add_preset_file;
option_apply_t accept_first_angle, refuse;

/* The keys of set_crop() and set_pixel_aspect(), in the order of the value's parts. Each list ends with NULL. */
extern const char *const crop_keys[], *const pixel_aspect_keys[];

/* Does all that the table says of a flag. */
option_apply_t option_apply;

/* Sets a key of the preset, and notes that `flag` did. */
hb_status_t set_key(request_t *request, const char *flag, const char *key, const char *value, hb_error_t *error);

#endif
