/* Chooses where a segment ends.
 *
 * Every segment opens with an IDR picture, so a cut is free only where x264 would have put one anyway: at a change of
 * scene, or one keyframe interval after its last. This foretells those places from the sizes of the source's packets.
 * Where a wrong guess would cost much, as on a slide show, it makes the segments longer. */
#ifndef HB_ENGINE_SEGMENT_CUT_H
#define HB_ENGINE_SEGMENT_CUT_H

#include "kernels/common.h"

/* A job no longer than this is never cut. */
#define HB_CUT_UNIT_SECONDS 10

/* One frame of the output, and what it came from. */
typedef struct hb_cut_frame {
    int size;         /* Of the source's packets; 0 for a repeated picture. */
    bool is_keyframe; /* In the source. */
    bool is_marked;   /* A chapter starts here. */
} hb_cut_frame_t;

/* All counts are frames of the output. */
typedef struct hb_cut_rules {
    int keyint, min_keyint; /* x264's. */
    bool finds_scenes;
    int unit;      /* The shortest usual segment: a multiple of keyint, unless that is very long. */
    int min_units; /* Above 1 where rate control needs time to settle. */
    int max_units; /* Still pictures and `min_units` may overrule it. */
    int lead_in;   /* What temporal filters need from before a segment. */
} hb_cut_rules_t;

hb_cut_rules_t hb_cut_rules(int keyint, int min_keyint, bool finds_scenes, double frame_rate);

/* Where the segment that starts with frames[0] ends. `remaining` estimates the frames from there to the job's end.
 *
 * An answer of `count` or more means that the frames given do not tell: ask again with more than that many, or, if
 * there are no more, make this the last segment. */
int hb_choose_cut(const hb_cut_rules_t *rules, const hb_cut_frame_t *frames, int count, int64_t remaining);

#endif
