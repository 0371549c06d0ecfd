/* The few lines that tell the user what a job is doing. */
#ifndef HB_ENGINE_SUMMARY_H
#define HB_ENGINE_SUMMARY_H

#include "libhb/engine/context.h"

/* The source and the video; audio and subtitles speak for themselves. */
void hb_log_plan(const hb_context_t *context);

void hb_log_result(const hb_context_t *context, double seconds);

/* In place of that, where the frames were encoded elsewhere. */
void hb_log_joined(const hb_context_t *context, double seconds);

#endif
