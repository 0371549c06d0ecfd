/* The few lines that tell the user what a job is doing. */
#ifndef HB_ENGINE_SUMMARY_H
#define HB_ENGINE_SUMMARY_H

#include "libhb/engine/context.h"

/* `tracks` are the output's, the video first. */
void hb_log_plan(const hb_context_t *context, const hb_track_t *tracks, int track_count);

void hb_log_result(const hb_context_t *context, double seconds);

#endif
