/* The presets that a command line can choose from. */
#ifndef CLI_PRESET_SOURCES_H
#define CLI_PRESET_SOURCES_H

#include "request.h"

/* The built-in presets and the imported ones. Whatever the outcome, close *list, which must start as NULL. */
hb_status_t preset_sources_load(const request_t *request, hb_preset_list_t **list, hb_error_t *error);

#endif
