#include "libhb/engine/segment/cut.h"

#include <math.h>

#define MAX_UNIT_SECONDS 60
#define USUAL_MAX_UNITS  6

/* Segments shrink towards the end so that about this many always remain, and the last ones finish together. */
#define SEGMENTS_AHEAD 12

/* What misplaced cuts may add to the file's size. */
#define SIZE_ALLOWANCE 0.015

/* No segment is shorter than this share of a unit. */
#define TAIL_DIVISOR 8

hb_cut_rules_t hb_cut_rules(int keyint, int min_keyint, bool finds_scenes, double frame_rate)
{
    int per_second = HB_MAX(1, (int)lround(frame_rate));
    hb_cut_rules_t rules = {
        .min_keyint = min_keyint, .finds_scenes = finds_scenes, .min_units = 1, .max_units = USUAL_MAX_UNITS
    };
    rules.keyint = HB_MIN(keyint, MAX_UNIT_SECONDS * per_second);
    rules.unit = HB_ROUND_UP(HB_CUT_UNIT_SECONDS * per_second, rules.keyint);
    return rules;
}

/* The share of a unit's bytes that its IDR picture takes. */
static double keyframe_share(const hb_cut_rules_t *rules, const hb_cut_frame_t *frames, int count)
{
    double key_bytes = 0, other_bytes = 0;
    int keyframes = 0, largest = 0;
    for (int i = 0; i < count; i++) {
        largest = HB_MAX(largest, frames[i].size);
        keyframes += frames[i].is_keyframe;
        *(frames[i].is_keyframe ? &key_bytes : &other_bytes) += frames[i].size;
    }
    /* Where every picture stands alone, each one that is new counts as change. */
    if (keyframes > count / 2)
        return largest / HB_MAX(1, largest + (key_bytes + other_bytes - largest) * rules->unit / count);
    double keyframe = keyframes > 0 ? key_bytes / keyframes : largest;
    return keyframe / HB_MAX(1, keyframe + other_bytes * rules->unit / count);
}

static int least_units(const hb_cut_rules_t *rules, const hb_cut_frame_t *frames, int count)
{
    if (!rules->finds_scenes)
        return rules->min_units;
    /* The stiller the picture, the more an IDR costs and the less the packets tell of its changes. */
    double share = keyframe_share(rules, frames, count), miss_rate = 0.3 + 0.7 * share;
    return HB_MAX(rules->min_units, (int)(share * miss_rate / SIZE_ALLOWANCE));
}

typedef struct scene_finder {
    int longest_gop;
    int keyframe, keyframe_size; /* The latest; -1 before the first. */
    bool changed_since_keyframe;
    double usual_size;
} scene_finder_t;

static scene_finder_t start_finding_scenes(const hb_cut_frame_t *frames, int count)
{
    scene_finder_t finder = { .keyframe = -1 };
    for (int i = 0, previous = 0; i <= count; i++) {
        if (i == count || frames[i].is_keyframe) {
            finder.longest_gop = HB_MAX(finder.longest_gop, i - previous);
            previous = i;
        }
    }
    return finder;
}

/* An encoder answers a new scene with an early keyframe, or if it may not, with a frame nearly as large as one. */
static bool opens_scene(scene_finder_t *finder, const hb_cut_frame_t *frame, int index)
{
    const double size = frame->size;
    bool opens = false;
    if (frame->is_keyframe) {
        if (finder->keyframe >= 0)
            opens =
                index - finder->keyframe < finder->longest_gop * 0.9 ||
                (!finder->changed_since_keyframe && fabs(size - finder->keyframe_size) > 0.25 * finder->keyframe_size);
        finder->keyframe = index;
        finder->keyframe_size = frame->size;
        finder->changed_since_keyframe = false;
    } else {
        opens = finder->keyframe >= 0 && size > 0.5 * finder->keyframe_size && size > 5 * finder->usual_size &&
                finder->usual_size > 0;
        finder->changed_since_keyframe |= opens;
        finder->usual_size += (size - finder->usual_size) / (finder->usual_size > 0 ? 16 : 1);
    }
    return opens;
}

/* The latest foretold IDR up to `target`, a source keyframe by preference; failing that, the first one after. */
static int cut_near(const hb_cut_rules_t *rules, const hb_cut_frame_t *frames, int count, int target)
{
    scene_finder_t finder = start_finding_scenes(frames, count);
    int best = 0;
    for (int i = 0, last_idr = 0; i < count && (i <= target || best == 0); i++) {
        bool is_scene = opens_scene(&finder, &frames[i], i) && rules->finds_scenes && i - last_idr >= rules->min_keyint;
        if (!is_scene && !frames[i].is_marked && i - last_idr < rules->keyint)
            continue;
        last_idr = i;
        if (i >= target * 3 / 5 && (best == 0 || frames[i].is_keyframe || !frames[best].is_keyframe))
            best = i;
    }
    return best > 0 ? best : count;
}

/* Frames that the next segment decodes only to reach its start. */
static int run_up(const hb_cut_frame_t *frames, int cut)
{
    int keyframe = cut;
    while (keyframe > 0 && !frames[keyframe].is_keyframe)
        keyframe--;
    return cut - keyframe;
}

/* A lead-in before a source's keyframe means decoding from the keyframe before that. Where that is far, the cut moves
 * on until the lead-in starts at the nearer one. */
static int make_room_for_lead_in(const hb_cut_rules_t *rules, const hb_cut_frame_t *frames, int cut)
{
    const int missing = rules->lead_in - run_up(frames, cut);
    return missing > 0 && run_up(frames, HB_MAX(cut - rules->lead_in, 0)) > cut / 3 ? cut + missing : cut;
}

int hb_choose_cut(const hb_cut_rules_t *rules, const hb_cut_frame_t *frames, int count, int64_t remaining)
{
    const int tail = HB_MAX(2, rules->unit / TAIL_DIVISOR);
    if (count < rules->unit + tail)
        return rules->unit + tail;

    int units = (int)HB_CLAMP(remaining / rules->unit / SEGMENTS_AHEAD, 1, rules->max_units);
    for (units = HB_MAX(units, least_units(rules, frames, count));; units++) {
        const int target = units * rules->unit;
        if (count < target + tail)
            return target + tail;
        int cut = cut_near(rules, frames, count, target);
        if (cut < count)
            cut = make_room_for_lead_in(rules, frames, cut);
        if (count < cut + tail)
            return cut + tail;
        if (units >= rules->max_units || run_up(frames, cut) <= cut / 3)
            return cut;
    }
}
