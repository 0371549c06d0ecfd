/* Decides whether a job that ran to its end has all that the source should have held. */
#ifndef HB_ENGINE_VERDICT_H
#define HB_ENGINE_VERDICT_H

#include "libhb/engine/context.h"

/* HB_ERR_INCOMPLETE, with the reason, if the source is truncated, or damaged in a strict job. */
hb_status_t hb_judge_completeness(hb_context_t *context, hb_error_t *error);

#endif
