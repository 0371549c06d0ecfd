/* Measures of how a frame's two fields belong together. Field 0 is the top one. */
#ifndef HB_FILTER_FIELDS_MEASURE_H
#define HB_FILTER_FIELDS_MEASURE_H

#include "libhb/filter/fields/plane.h"
#include "libhb/job/filters.h"

extern const hb_comb_settings_t hb_usual_comb_settings;

/* Counts the samples where `rows` rows (5 or more) alternate between light and dark, and which differ from both
 * neighbouring frames. Gives the count of the worst block, or any that is above the settings' threshold. A neighbour
 * that does not match the plane is left out; with neither, nothing has moved. */
int hb_comb_count(const hb_plane_t *before, const hb_plane_t *plane, const hb_plane_t *after,
                  const hb_comb_settings_t *settings, int rows);

/* Whether that count is above the threshold; or above an eighth of it, unless the frame looks progressive as a whole.
 */
bool hb_is_combed(const hb_plane_t *before, const hb_plane_t *plane, const hb_plane_t *after,
                  const hb_comb_settings_t *settings);

/* A picture's zigzag is the sum of how far samples stick out from those above and below. It is taken only where the two
 * frames differ, so that still detail does not drown it. */
typedef struct hb_field_comparison {
    int64_t own;        /* The frame's zigzag. */
    int64_t crossed[2]; /* The zigzag if that field is kept, and the other frame gives the rest. */
} hb_field_comparison_t;

/* Zeros unless the planes match. */
hb_field_comparison_t hb_compare_fields(const hb_plane_t *plane, const hb_plane_t *other);

/* Whether the frame's own fields fit each other much better than the other frame's, which fit about equally. */
bool hb_looks_progressive(hb_field_comparison_t zigzag);

/* The mean difference within one field, in sixteenths of a level, of the block where it is greatest. The planes must
 * match. */
int hb_field_change(const hb_plane_t *plane, const hb_plane_t *other, int field);

#endif
