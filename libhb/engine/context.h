/* What all the pipelines of one job share. Once it is open, only the members from `compute` on change. */
#ifndef HB_ENGINE_CONTEXT_H
#define HB_ENGINE_CONTEXT_H

#include "libhb/base/interrupt.h"
#include "libhb/buffer/format.h"
#include "libhb/compute/compute.h"
#include "libhb/container/demuxer_pool.h"
#include "libhb/engine/chapters.h"
#include "libhb/engine/video/timeline.h"
#include "libhb/filter/color/cube.h"
#include "libhb/work/tally.h"
#include "libhb/work/team.h"

typedef struct hb_context {
    hb_job_t *job;
    hb_title_t *title;
    hb_title_video_t source; /* The title's, as the rotate filter turns it. */
    bool has_range;          /* The job's, as times. */
    hb_time_range_t range;
    bool has_survey;
    hb_field_survey_t survey;
    hb_field_plan_t fields;
    hb_timeline_t timeline;
    hb_video_format_t video;   /* The output's. */
    int64_t length_us;         /* Of the output, as far as it is known beforehand. */
    struct hb_copy_plan *copy; /* NULL unless the video is copied. */
    hb_chapter_list_t chapters;
    struct hb_subtitles *subtitles; /* NULL if the job has none. */
    hb_cube_t *cube;                /* Likewise. */
    hb_compute_t *compute;
    hb_team_t *team;
    hb_demuxer_pool_t *demuxers; /* Of the video. */
    hb_interrupt_t interrupt;    /* For reading the source outside a pipeline. */
    hb_tally_t tally;
    atomic_bool announced_deinterlacing;
} hb_context_t;

/* Checks the job against its source, which is scanned if `title` is NULL. `self` starts as zeros but for its
 * interrupt, and a range and a survey that are known already; close it whatever the outcome. */
hb_status_t hb_context_open(hb_context_t *self, const hb_job_t *job, const hb_title_t *title, hb_error_t *error);

/* The part of that which sets the members from `source` to `length_us`. A preview repeats it for each job. */
hb_status_t hb_context_plan_video(hb_context_t *self, hb_time_range_t range, hb_error_t *error);

/* A step of its own, since it can be slow: everything that may refuse the job comes first. */
hb_status_t hb_context_start_compute(hb_context_t *self, hb_error_t *error);

void hb_context_close(hb_context_t *self);

#endif
