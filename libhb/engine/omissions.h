/* Tells the user what of the source will not be in the output, and what will be that they may not want. */
#ifndef HB_ENGINE_OMISSIONS_H
#define HB_ENGINE_OMISSIONS_H

#include "libhb/engine/context.h"

void hb_log_omissions(const hb_context_t *context);

#endif
