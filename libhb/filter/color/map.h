/* Conversions between colour spaces, tone mapping included, as tables for the colour kernel. */
#ifndef HB_FILTER_COLOR_MAP_H
#define HB_FILTER_COLOR_MAP_H

#include "kernels/color/color.h"
#include "libhb/buffer/color.h"

/* A table's key, so it has no padding. */
typedef struct hb_color_map {
    hb_colorimetry_t from, to;
    int peak_nits; /* Of the source. */
    int depth;     /* Of the output. */
} hb_color_map_t;

/* Whether the same samples would show as other colours. Range and siting, which the scaler converts, do not count. */
bool hb_color_map_is_needed(hb_colorimetry_t from, hb_colorimetry_t to);

/* The brightest that an HDR picture gets, in cd/m2. */
int hb_peak_nits(hb_colorimetry_t color, const hb_hdr_t *hdr);

hb_color_map_t hb_color_map(hb_colorimetry_t from, const hb_hdr_t *hdr, hb_colorimetry_t to, int depth);

/* The result points to `map`. */
hb_color_params_t hb_color_map_params(const hb_color_map_t *map);

#endif
