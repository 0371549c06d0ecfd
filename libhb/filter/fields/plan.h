/* What a job does about fields, given its settings and what the source's pictures show. */
#ifndef HB_FILTER_FIELDS_PLAN_H
#define HB_FILTER_FIELDS_PLAN_H

#include "libhb/job/job.h"

/* Pulldown makes five frames of every four. */
#define HB_PULLDOWN_FRAMES 5
#define HB_FILM_FRAMES     4

typedef enum hb_combing {
    HB_COMBING_UNKNOWN, /* Too little moves; the flags have to do. */
    HB_COMBING_NONE,
    HB_COMBING_FOUND,
} hb_combing_t;

typedef enum hb_pulldown {
    HB_PULLDOWN_NONE,
    HB_PULLDOWN_SOFT, /* Whole frames, with flags that have every other one shown for three fields. */
    HB_PULLDOWN_HARD, /* The repeated fields are in the pictures. */
} hb_pulldown_t;

typedef struct hb_field_survey {
    hb_combing_t combing;
    hb_interlace_t order; /* Set if combing was found. */
    hb_pulldown_t pulldown;
} hb_field_survey_t;

typedef struct hb_field_plan {
    bool matches_fields;    /* The detelecine filter runs. */
    hb_pulldown_t pulldown; /* The kind that is undone. */

    hb_frame_choice_t frames; /* Those that the deinterlacer looks at. */
    hb_comb_settings_t comb;  /* If on, it changes only those of them that are combed. */
    const char *filter;       /* libavfilter's name. */
    bool skips_spatial_check;
    bool bobs;                    /* Every frame becomes two. */
    hb_interlace_t forced_order;  /* HB_PROGRESSIVE follows the flags. */
    hb_interlace_t assumed_order; /* Of a frame without a flag. */

    bool leaves_fields; /* Nobody asked for anything that would make interlaced frames whole. */
} hb_field_plan_t;

/* If not, the survey may be zeros. */
bool hb_field_plan_needs_survey(const hb_job_picture_t *picture, const hb_title_video_t *source);

/* Also tells the user. */
hb_field_plan_t hb_field_plan_for(const hb_job_picture_t *picture, const hb_title_video_t *source,
                                  hb_field_survey_t survey);

/* Whether hb_field_plan_for() has said that frames are deinterlaced; if not, say so at the first, with the second. */
bool hb_deinterlacing_is_foreseen(const hb_field_plan_t *plan, const hb_title_video_t *source);
void hb_log_deinterlacing(const hb_field_plan_t *plan, hb_interlace_t flagged);

/* The order in which the fields of a frame with this flag are taken to be shown. */
hb_interlace_t hb_field_order(const hb_field_plan_t *plan, hb_interlace_t flagged);

/* A filter that puts frames between the source's times counts in finer ticks than its input: this many to one. */
static inline int hb_detelecine_subticks(const hb_field_plan_t *plan)
{
    return plan->pulldown == HB_PULLDOWN_HARD ? HB_FILM_FRAMES : 1;
}

static inline int hb_deinterlacer_subticks(const hb_field_plan_t *plan)
{
    return plan->bobs ? 2 : 1;
}

/* Leaves room for sums, whatever a damaged file says. */
static inline int64_t hb_in_subticks(int64_t ticks, int subticks)
{
    return ticks == AV_NOPTS_VALUE ? ticks : HB_CLAMP(ticks, INT64_MIN / 64, INT64_MAX / 64) * subticks;
}

/* Evenly spaced times, in ticks. */
typedef struct hb_frame_grid {
    int64_t first;
    double period;
} hb_frame_grid_t;

hb_frame_grid_t hb_source_grid(const hb_title_video_t *source);

/* The number of the nearest time. */
int64_t hb_grid_index(hb_frame_grid_t grid, int64_t pts);

/* When the frame of film with that number is shown, in the detelecine filter's subticks. */
int64_t hb_film_pts(hb_frame_grid_t source, int64_t number);

#endif
