#include "libhb/filter/fields/measure.h"

#include <stdlib.h>

#define CHUNK HB_PLANE_CHUNK

#define ZIGZAG_ROWS 5

/* Noise and small letters often alternate over fewer. */
#define COMB_ROWS 7

/* An edge that moves slowly combs only a column of a block. */
#define LIGHT_COMBING_DIVISOR 8

/* A progressive frame has less than this share of the zigzag that a field of another frame gives it, and neither field
 * gives so many times as much as the other. */
#define PROGRESSIVE_ZIGZAG 0.6
#define PROGRESSIVE_SPREAD 1.75

/* In levels. The settings' thresholds count from the first two. */
#define COMB_FLOOR   5
#define MOTION_FLOOR 3
#define NOISE        4

const hb_comb_settings_t hb_usual_comb_settings = {
    .on = true, .motion_thresh = 1, .spatial_thresh = 1, .block_thresh = 40, .block_width = 16, .block_height = 16
};

/* In these forms, compilers keep the arithmetic in bytes. */
static inline uint8_t least(uint8_t a, uint8_t b)
{
    return a < b ? a : b;
}

static inline uint8_t most(uint8_t a, uint8_t b)
{
    return a > b ? a : b;
}

static inline uint8_t excess(uint8_t a, uint8_t b)
{
    return (uint8_t)(most(a, b) - b);
}

static inline uint8_t distance(uint8_t a, uint8_t b)
{
    return (uint8_t)(most(a, b) - least(a, b));
}

typedef struct comb_search {
    const hb_plane_t *before, *plane, *after;
    uint8_t least_zigzag, least_motion, least_streak;
    uint8_t assumed_motion; /* The most there is, if motion is not to matter. */
} comb_search_t;

typedef struct columns {
    uint16_t counts[CHUNK]; /* Of combed samples. */
    uint8_t streaks[CHUNK]; /* Of rows up to this one that have the zigzag. */
} columns_t;

static void count_combed(const comb_search_t *search, int x, int y, columns_t *restrict columns)
{
    const ptrdiff_t row = search->plane->width;
    const uint8_t *at = hb_plane_at(search->plane, x, y);
    const uint8_t *before = hb_plane_at(search->before, x, y), *after = hb_plane_at(search->after, x, y);
    const uint8_t least_zigzag = search->least_zigzag, least_motion = search->least_motion;
    const uint8_t assumed_motion = search->assumed_motion, least_streak = search->least_streak;
    for (int i = 0; i < CHUNK; i++) {
        const uint8_t a = at[i - 2 * row], b = at[i - row], c = at[i], d = at[i + row], e = at[i + 2 * row];
        const uint8_t zigzag = excess(least(least(a, c), e), most(b, d)) | excess(least(b, d), most(most(a, c), e));
        const uint8_t motion = assumed_motion | least(most(distance(c, before[i]), distance(d, before[i + row])),
                                                      most(distance(c, after[i]), distance(d, after[i + row])));
        /* Fields differ by what moves between them, so a zigzag far above the motion is the picture's own. */
        const uint8_t mask = ((zigzag >= least_zigzag) & (motion >= most(least_motion, zigzag >> 1))) ? UINT8_MAX : 0;
        columns->streaks[i] = mask & least((uint8_t)(columns->streaks[i] + 1), least_streak);
        columns->counts[i] += (uint8_t)(columns->streaks[i] == least_streak);
    }
}

static int count_worst_block(const comb_search_t *search, int top, int bottom, const hb_comb_settings_t *settings)
{
    int worst = 0, in_block = 0, columns = 0;
    for (int x = 0; x < search->plane->width; x += CHUNK) {
        columns_t chunk = { 0 };
        /* A streak may begin above the block, but cannot be long enough to count there. */
        for (int y = HB_MAX(top - search->least_streak + 1, ZIGZAG_ROWS / 2); y < bottom; y++)
            count_combed(search, x, y, &chunk);
        for (int i = 0; i < CHUNK; i++) {
            in_block += chunk.counts[i];
            worst = HB_MAX(worst, in_block);
            if (++columns == settings->block_width)
                in_block = columns = 0;
        }
    }
    return worst;
}

int hb_comb_count(const hb_plane_t *before, const hb_plane_t *plane, const hb_plane_t *after,
                  const hb_comb_settings_t *settings, int rows)
{
    const bool has_before = hb_planes_match(plane, before), has_after = hb_planes_match(plane, after);
    const hb_plane_t *either = has_before ? before : has_after ? after : plane;
    const comb_search_t search = {
        .before = either,
        .plane = plane,
        .after = has_after ? after : either,
        .least_zigzag = (uint8_t)HB_MIN(COMB_FLOOR + settings->spatial_thresh, UINT8_MAX),
        .least_motion = (uint8_t)HB_MIN(MOTION_FLOOR + settings->motion_thresh, UINT8_MAX),
        .least_streak = (uint8_t)(rows - ZIGZAG_ROWS + 1),
        .assumed_motion = settings->motion_thresh > 0 ? 0 : UINT8_MAX,
    };
    const int end = plane->height - ZIGZAG_ROWS / 2, step = HB_CLAMP(settings->block_height, 1, UINT16_MAX);
    int worst = 0;
    for (int top = ZIGZAG_ROWS / 2; top < end && worst <= settings->block_thresh; top += step) {
        const int count = count_worst_block(&search, top, HB_MIN(top + step, end), settings);
        worst = HB_MAX(worst, count);
    }
    return worst;
}

bool hb_is_combed(const hb_plane_t *before, const hb_plane_t *plane, const hb_plane_t *after,
                  const hb_comb_settings_t *settings)
{
    const int count = hb_comb_count(before, plane, after, settings, COMB_ROWS);
    return count > settings->block_thresh ||
           (count > settings->block_thresh / LIGHT_COMBING_DIVISOR &&
            !hb_looks_progressive(hb_compare_fields(plane, hb_planes_match(plane, before) ? before : after)));
}

static inline uint8_t sticks_out(uint8_t above, uint8_t sample, uint8_t below)
{
    return excess(sample, most(above, below)) | excess(least(above, below), sample);
}

static void compare_chunk(const uint8_t *own, const uint8_t *other, ptrdiff_t row, int field,
                          hb_field_comparison_t *sums)
{
    uint16_t alone = 0, kept = 0, given = 0;
    for (int i = 0; i < CHUNK; i++) {
        const uint8_t change = distance(own[i], other[i]);
        const uint8_t mask = most(change, distance(own[i + row], other[i + row])) > NOISE ? UINT8_MAX : 0;
        alone += (uint8_t)(mask & sticks_out(own[i - row], own[i], own[i + row]));
        kept += (uint8_t)(mask & sticks_out(other[i - row], own[i], other[i + row]));
        given += (uint8_t)(mask & sticks_out(own[i - row], other[i], own[i + row]));
    }
    sums->own += alone;
    sums->crossed[field] += kept;
    sums->crossed[!field] += given;
}

hb_field_comparison_t hb_compare_fields(const hb_plane_t *plane, const hb_plane_t *other)
{
    hb_field_comparison_t sums = { 0 };
    if (!hb_planes_match(plane, other))
        return sums;
    for (int y = 1; y < plane->height - 1; y++)
        for (int x = 0; x < plane->width; x += CHUNK)
            compare_chunk(hb_plane_at(plane, x, y), hb_plane_at(other, x, y), plane->width, y % 2, &sums);
    return sums;
}

bool hb_looks_progressive(hb_field_comparison_t zigzag)
{
    const double near = (double)HB_MIN(zigzag.crossed[0], zigzag.crossed[1]);
    const double far = (double)HB_MAX(zigzag.crossed[0], zigzag.crossed[1]);
    return (double)zigzag.own < PROGRESSIVE_ZIGZAG * near && far < PROGRESSIVE_SPREAD * near;
}

int hb_field_change(const hb_plane_t *plane, const hb_plane_t *other, int field)
{
    int greatest = 0;
    for (int top = field; top < plane->height; top += 2 * CHUNK) {
        for (int x = 0; x < plane->width; x += CHUNK) {
            int sum = 0;
            for (int y = top; y < HB_MIN(top + 2 * CHUNK, plane->height); y += 2) {
                const uint8_t *a = hb_plane_at(plane, x, y), *b = hb_plane_at(other, x, y);
                for (int i = 0; i < CHUNK; i++)
                    sum += abs(a[i] - b[i]);
            }
            greatest = HB_MAX(greatest, sum);
        }
    }
    return greatest / CHUNK;
}
