#include <handbrake/plan.h>

#include "kernels/common.h"
#include "libhb/base/error.h"
#include "libhb/base/shortage.h"
#include "libhb/engine/transcode.h"

#include <string.h>

hb_status_t hb_plan_write(const hb_plan_params_t *params, hb_error_t *error)
{
    hb_plan_params_t known = { 0 };
    memcpy(&known, params, HB_MIN(params->size, sizeof known));
    if (!known.job || !known.path)
        return hb_fail(error, HB_ERR_INVALID, "hb_plan_write() needs the parameters' size, job and path to be set");
    return hb_explain_shortage(hb_transcode_plan(&known, error), HB_ERR_STARTUP, error);
}
