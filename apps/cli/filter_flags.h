/* The flags of filters: --NAME[=SETTINGS], --NAME-tune and --no-NAME. */
#ifndef CLI_FILTER_FLAGS_H
#define CLI_FILTER_FLAGS_H

#include "options.h"

option_apply_t set_filter, set_filter_tune, unset_filter;

/* Turns what those have noted into preset keys, and takes from `base`, the chosen preset, what they outdate. */
hb_status_t filter_flags_finish(request_t *request, json_t *base, hb_error_t *error);

/* The value that one of those flags needs to describe `settings`: "" for --no-NAME, and NULL if it cannot. */
const char *filter_flags_value(const option_spec_t *option, const json_t *settings);

#endif
