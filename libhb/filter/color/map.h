/* Conversions between colour spaces, tone mapping and the user's look-up table, as tables for the colour kernel. */
#ifndef HB_FILTER_COLOR_MAP_H
#define HB_FILTER_COLOR_MAP_H

#include "kernels/color/color.h"
#include "libhb/buffer/format.h"
#include "libhb/filter/color/cube.h"
#include "libhb/job/filters.h"

/* A table's key, so it has no padding. */
typedef struct hb_color_map {
    const hb_cube_t *cube; /* NULL if there is none. */
    hb_colorimetry_t from, to;
    hb_color_grid_t grid;
    int depth;     /* Of the output. */
    int peak_nits; /* Of the source. */
    hb_tonemap_t tonemap;
    float param, desat;
} hb_color_map_t;

/* The brightest that an HDR picture gets, in cd/m2. */
int hb_peak_nits(hb_colorimetry_t color, const hb_hdr_t *hdr);

/* What the filter names for the output; the rest is unspecified. */
hb_colorimetry_t hb_colorspace_named(const hb_colorspace_settings_t *settings);

/* `cube` may be NULL. It must outlive the cache that the map's table goes into. */
hb_color_map_t hb_color_map(hb_colorimetry_t from, const hb_hdr_t *hdr, const hb_video_format_t *output,
                            const hb_colorspace_settings_t *settings, const hb_cube_t *cube);

/* Whether the map changes colours. Range and siting, which the scaler converts, do not count. */
bool hb_color_map_is_needed(const hb_color_map_t *map);

/* The result points to `map`. */
hb_color_params_t hb_color_map_params(const hb_color_map_t *map);

#endif
