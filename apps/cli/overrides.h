/* How flags act together, and on the chosen preset. */
#ifndef CLI_OVERRIDES_H
#define CLI_OVERRIDES_H

#include "request.h"

/* Completes request->preset from `base`, the chosen preset, which it changes. */
hb_status_t overrides_apply(request_t *request, json_t *base, hb_error_t *error);

/* Applies --set, which beats every flag and rule. */
hb_status_t overrides_apply_last(request_t *request, hb_error_t *error);

#endif
