/* A plan as the engine sees it, and its file. docs/cluster.md gives the format. */
#ifndef HB_ENGINE_STEPS_PLAN_H
#define HB_ENGINE_STEPS_PLAN_H

#include "libhb/codec/releases.h"
#include "libhb/engine/segment/planner.h"

#include <handbrake/plan.h>

#include <jansson.h>

struct hb_job_plan {
    uint64_t id; /* A hash of the whole file. */
    hb_job_t *job;
    char *folder;
    uint64_t key;
    int encoder_threads;

    int64_t source_size;
    uint64_t source_hash;
    uint64_t side_files_hash; /* Of the subtitle files and the LUT. */
    uint64_t font_hash;       /* 0 unless text is burned in. */
    hb_releases_t encoders;

    hb_time_range_t range;
    hb_field_survey_t survey;
    hb_landmarks_t *landmarks;
    int64_t length; /* On the output's timeline, as far as it is known beforehand. */
    int64_t frames; /* Likewise. */

    hb_segment_t *segments; /* None if the job is one task. */
    int segment_count;
    int *shares; /* The first segment of each task of a pass. */
    int share_count;
    int sounds[HB_MAX_OUTPUT_TRACKS]; /* The job's audio tracks that are tasks. */
    int sound_count;
};

typedef enum hb_task_kind {
    HB_TASK_WHOLE_JOB,
    HB_TASK_SOUND,
    HB_TASK_FIRST_PASS,
    HB_TASK_FINAL_PASS,
} hb_task_kind_t;

typedef struct hb_task {
    hb_task_kind_t kind;
    int first, end; /* Segments; for sound, `first` is the job's audio track. */
} hb_task_t;

/* `number` is one of the plan's. */
hb_task_t hb_plan_task(const hb_job_plan_t *plan, int number);

/* Where a segment starts, or for the one after the last, the length. */
int64_t hb_plan_time_of(const hb_job_plan_t *plan, int segment);

/* NULL if memory ran out. */
json_t *hb_plan_json(const hb_job_plan_t *plan);

/* `name` is for messages. */
hb_status_t hb_plan_from_json(json_t *root, const char *name, hb_job_plan_t **plan, hb_error_t *error);

#endif
