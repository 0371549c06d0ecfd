/* Puts what the samples say together: the size of a job's file, and its time. docs/size.md has the method. */
#ifndef HB_ENGINE_ESTIMATE_FORECAST_H
#define HB_ENGINE_ESTIMATE_FORECAST_H

#include "libhb/engine/estimate/profile.h"
#include "libhb/engine/size/search.h"

#include <handbrake/estimate.h>

/* `search` is from hb_target_open(), or zeros. `start_ns`, by the team's clock, is when the job was first looked at. */
hb_status_t hb_forecast(hb_context_t *context, const hb_profile_t *profile, hb_size_search_t *search, int64_t start_ns,
                        hb_estimate_t *estimate, hb_error_t *error);

/* For a job that was run whole. */
hb_estimate_t hb_forecast_from_rehearsal(const hb_context_t *context, int64_t bytes, double seconds);

#endif
