/* Tells a scan's caller how far it is, and hears whether to go on. */
#ifndef HB_ENGINE_SCAN_PROGRESS_H
#define HB_ENGINE_SCAN_PROGRESS_H

#include "libhb/base/error.h"

#include <handbrake/title.h>

static inline hb_status_t hb_scan_report(const hb_scan_params_t *params, int preview, hb_error_t *error)
{
    bool goes_on = !params->on_progress || params->on_progress(params->opaque, preview, params->previews);
    return goes_on ? HB_OK : hb_fail(error, HB_ERR_CANCELED, "canceled");
}

#endif
