/* The actions that need no source: help, the lists of presets and of encoders' values, and exporting a preset. */
#ifndef CLI_CATALOG_H
#define CLI_CATALOG_H

#include "request.h"

/* Does request->action. The caller flushes stdout. */
hb_status_t catalog_serve(request_t *request, hb_error_t *error);

#endif
