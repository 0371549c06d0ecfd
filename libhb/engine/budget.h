/* Shares a machine among the pipelines of a job. */
#ifndef HB_ENGINE_BUDGET_H
#define HB_ENGINE_BUDGET_H

#include "libhb/base/resources.h"

#include <stdbool.h>

typedef struct hb_workload {
    int64_t source_bytes; /* Of a decoded picture. */
    int64_t output_bytes; /* Of an encoded one's luma. */
    int output_height;
    int lookahead, references; /* Pictures that x264 holds. */
    int width_in_x264s;        /* How many times as many cores the encoder keeps busy; 0 counts as 1. */
    int other_tracks;          /* Of sound and subtitles. */
    int segments;              /* An estimate. */
    int parallel;              /* The user's choice, or 0. */
    bool runs_alone;           /* Its encoder does, whatever the user chose. */
} hb_workload_t;

typedef struct hb_budget {
    int parallel;
    int encoder_threads, decoder_threads; /* Of each pipeline. */
} hb_budget_t;

hb_budget_t hb_budget_for(int parallel, int cores);

/* About how many bytes its pictures take. */
int64_t hb_budget_memory(const hb_workload_t *work, hb_budget_t budget);

/* Lowers a budget until it is within the limits, or is one pipeline with a thread each to decode and encode. */
hb_budget_t hb_fit_budget(const hb_workload_t *work, hb_limits_t limits, hb_budget_t budget);

/* Fits the number of pipelines to the cores, the memory and the number of segments. */
hb_budget_t hb_choose_budget(const hb_workload_t *work, hb_limits_t limits);

#endif
