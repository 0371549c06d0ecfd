/* What a flag would have to say to ask for a preset's settings. */
#ifndef CLI_FLAG_VALUES_H
#define CLI_FLAG_VALUES_H

#include "options.h"

/* A new string, which need not be UTF-8, and is empty for a flag without a value. NULL if the flag does not describe
 * these settings, or if memory ran out. */
json_t *flag_value(const option_spec_t *option, const json_t *settings);

#endif
