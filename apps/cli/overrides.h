/* How flags act together, and on the chosen preset. */
#ifndef CLI_OVERRIDES_H
#define CLI_OVERRIDES_H

#include "request.h"

/* Completes request->preset from `base`, the chosen preset, which it changes. */
hb_status_t overrides_apply(request_t *request, json_t *base, hb_error_t *error);

/* Moves the items of the audio flags' lists into the entries of request->preset's AudioList, where HandBrake has them:
 * item N changes entry N alone. Does nothing if tracks are chosen by number. */
hb_status_t overrides_merge_audio(request_t *request, hb_error_t *error);

#endif
