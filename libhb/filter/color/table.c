/* Makes a map's table. */
#include "libhb/filter/color/map.h"

#include "libhb/filter/color/space.h"
#include "libhb/filter/color/tone.h"
#include "libhb/filter/color/transfer.h"

#include <math.h>
#include <stdlib.h>

/* The table has 300,000 nodes: too many to call pow() for each, so every curve is sampled first. Those of light are
 * sampled evenly in its fourth root, which follows their steep start. */
#define CURVE_STEPS 1024
#define MAX_LIGHT   64.0F

/* A primary that is negative by less than this share of the luminance is just clipped. The nodes next to the gamut's
 * edge would otherwise be paler, and tint the colours inside it. */
#define GAMUT_MARGIN 0.1F

typedef struct curve {
    float at[CURVE_STEPS + 2];
} curve_t;

/* How one side's codes stand for Y' and chroma. */
typedef struct coding {
    float black, grey, luma_extent, chroma_extent;
} coding_t;

typedef struct converter {
    hb_color_grid_t grid;
    const hb_cube_t *cube;
    coding_t in, out;
    hb_matrix_t to_rgb, to_primaries, to_ycbcr;
    hb_triple_t luminance_in, luminance_out;
    bool through_light, from_hlg, to_hlg, tone_maps;
    float desaturate_from;                              /* A luminance; infinite for never. */
    curve_t to_light;                                   /* Of the signal. */
    curve_t to_signal, tone_gain, hlg_gain, hlg_ungain; /* Of light. */
} converter_t;

static inline float curve_at(const curve_t *curve, float x)
{
    const float position = HB_CLAMP(x, 0.0F, 1.0F) * CURVE_STEPS;
    const int step = (int)position;
    return curve->at[step] + (curve->at[step + 1] - curve->at[step]) * (position - (float)step);
}

static inline float curve_at_light(const curve_t *curve, float light)
{
    return light > 0 ? curve_at(curve, sqrtf(sqrtf(light * (1 / MAX_LIGHT)))) : curve->at[0];
}

static void sample_curves(converter_t *self, const hb_color_map_t *map)
{
    const double hlg_peak = HB_HLG_NITS / HB_WHITE_NITS, peak = map->peak_nits / HB_WHITE_NITS;
    const double top = self->tone_maps && map->tonemap == HB_TONEMAP_NONE ? 1 : MAX_LIGHT;
    for (int i = 0; i <= CURVE_STEPS; i++) {
        const double x = (double)i / CURVE_STEPS, light = x * x * x * x * MAX_LIGHT;
        self->to_light.at[i] = (float)hb_transfer_to_light(map->from.transfer, x);
        self->to_signal.at[i] = (float)hb_transfer_to_signal(map->to.transfer, fmin(light, top));
        self->tone_gain.at[i] = i ? (float)(hb_tone_curve(map->tonemap, map->param, light, peak) / light) : 0;
        self->hlg_gain.at[i] = (float)(hlg_peak * pow(light, HB_HLG_SYSTEM_GAMMA - 1));
        self->hlg_ungain.at[i] = i ? (float)(pow(light / hlg_peak, 1 / HB_HLG_SYSTEM_GAMMA) / light) : 0;
    }
}

/* In codes of `bits` bits, for samples of `depth`. */
static coding_t coding_of(enum AVColorRange range, int depth, int bits)
{
    const float code_8_bit = (float)(1 << (bits - 8)), full = (float)(((1 << depth) - 1) << (bits - depth));
    if (range == AVCOL_RANGE_JPEG)
        return (coding_t){ 0, 128 * code_8_bit, full, full };
    return (coding_t){ 16 * code_8_bit, 128 * code_8_bit, 219 * code_8_bit, 224 * code_8_bit };
}

static void prepare(converter_t *self, const hb_color_map_t *map)
{
    const hb_colorimetry_t from = map->from, to = map->to;
    self->grid = map->grid;
    self->cube = map->cube;
    self->in = coding_of(from.range, HB_COLOR_INPUT_DEPTH, HB_COLOR_INPUT_DEPTH);
    self->out = coding_of(to.range, map->depth, HB_COLOR_VALUE_BITS);
    self->to_rgb = hb_matrix_inverse(hb_ycbcr_matrix(from.matrix, from.primaries));
    self->to_primaries = hb_primaries_matrix(from.primaries, to.primaries);
    self->to_ycbcr = hb_ycbcr_matrix(to.matrix, to.primaries);
    self->luminance_in = hb_luminance_weights(from.primaries);
    self->luminance_out = hb_luminance_weights(to.primaries);
    self->through_light = from.primaries != to.primaries || from.transfer != to.transfer;
    self->from_hlg = from.transfer == AVCOL_TRC_ARIB_STD_B67;
    self->to_hlg = to.transfer == AVCOL_TRC_ARIB_STD_B67;
    self->tone_maps = hb_colorimetry_is_hdr(from) && !hb_colorimetry_is_hdr(to);
    self->desaturate_from = map->desat > 0 ? (float)(map->desat * HB_TONEMAP_UNIT_NITS / HB_WHITE_NITS) : INFINITY;
    sample_curves(self, map);
}

static inline hb_triple_t mix(hb_triple_t rgb, float gain, float grey)
{
    return (hb_triple_t){ { rgb.v[0] * gain + grey, rgb.v[1] * gain + grey, rgb.v[2] * gain + grey } };
}

/* Clipping the negative primary would shift the hue. This moves towards the grey of the same luminance instead. */
static inline hb_triple_t into_gamut(hb_triple_t rgb, hb_triple_t weights)
{
    const float least = HB_MIN(HB_MIN(rgb.v[0], rgb.v[1]), rgb.v[2]);
    const float grey = HB_MAX(hb_triple_dot(rgb, weights), 0.0F), allowed = -GAMUT_MARGIN * grey;
    if (least >= allowed)
        return rgb;
    const float kept = (grey - allowed) / (grey - least);
    return mix(rgb, kept, grey * (1 - kept));
}

static inline hb_triple_t tone_map(const converter_t *self, hb_triple_t rgb)
{
    const float grey = hb_triple_dot(rgb, self->luminance_out);
    if (grey > self->desaturate_from)
        rgb = mix(rgb, self->desaturate_from / grey, grey - self->desaturate_from);

    /* One gain for all three, from the largest: the hue holds, and none is left to clip. */
    return mix(rgb, curve_at_light(&self->tone_gain, HB_MAX(HB_MAX(rgb.v[0], rgb.v[1]), rgb.v[2])), 0);
}

static inline hb_triple_t convert_light(const converter_t *self, hb_triple_t rgb)
{
    if (self->from_hlg)
        rgb = mix(rgb, curve_at_light(&self->hlg_gain, hb_triple_dot(rgb, self->luminance_in)), 0);
    rgb = into_gamut(hb_matrix_apply(&self->to_primaries, rgb), self->luminance_out);
    if (self->tone_maps)
        rgb = tone_map(self, rgb);
    if (self->to_hlg)
        rgb = mix(rgb, curve_at_light(&self->hlg_ungain, hb_triple_dot(rgb, self->luminance_out)), 0);
    return rgb;
}

/* Converts one column of the table. A stage at a time, so that the processor can overlap the nodes. */
static void convert_column(const converter_t *self, hb_triple_t rgb[HB_COLOR_LUMA_NODES])
{
    for (int y = 0; y < HB_COLOR_LUMA_NODES; y++)
        for (int i = 0; i < 3; i++)
            rgb[y].v[i] = curve_at(&self->to_light, rgb[y].v[i]);
    for (int y = 0; y < HB_COLOR_LUMA_NODES; y++)
        rgb[y] = convert_light(self, rgb[y]);
    for (int y = 0; y < HB_COLOR_LUMA_NODES; y++)
        for (int i = 0; i < 3; i++)
            rgb[y].v[i] = curve_at_light(&self->to_signal, rgb[y].v[i]);
}

static inline float signal_of(int code, float zero, float extent)
{
    return ((float)code - zero) / extent;
}

static inline int16_t table_value(float value, float zero, float extent)
{
    const float code = zero + value * extent + 0.5F;
    return (int16_t)HB_CLAMP(code, INT16_MIN, INT16_MAX);
}

static void fill_column(const converter_t *self, hb_color_table_t *table, int cb, int cr)
{
    const coding_t in = self->in, out = self->out;
    const hb_triple_t chroma = { { 0, signal_of(hb_color_chroma_at(self->grid, cb), in.grey, in.chroma_extent),
                                   signal_of(hb_color_chroma_at(self->grid, cr), in.grey, in.chroma_extent) } };
    const hb_triple_t tint = hb_matrix_apply(&self->to_rgb, chroma);

    hb_triple_t rgb[HB_COLOR_LUMA_NODES];
    for (int y = 0; y < HB_COLOR_LUMA_NODES; y++)
        rgb[y] = mix(tint, 1, signal_of(hb_color_luma_at(y), in.black, in.luma_extent));
    if (self->through_light)
        convert_column(self, rgb);
    for (int y = 0; self->cube && y < HB_COLOR_LUMA_NODES; y++)
        rgb[y] = hb_cube_apply(self->cube, rgb[y]);

    for (int y = 0; y < HB_COLOR_LUMA_NODES; y++) {
        const hb_triple_t result = hb_matrix_apply(&self->to_ycbcr, rgb[y]);
        table->value[0][cr][cb][y] = table_value(result.v[0], out.black, out.luma_extent);
        table->value[1][cr][cb][y] = table_value(result.v[1], out.grey, out.chroma_extent);
        table->value[2][cr][cb][y] = table_value(result.v[2], out.grey, out.chroma_extent);
    }
}

static bool fill_table(const void *key, void *data)
{
    converter_t *converter = calloc(1, sizeof *converter);
    if (!converter)
        return false;
    prepare(converter, key);
    for (int cr = 0; cr < HB_COLOR_CHROMA_NODES; cr++)
        for (int cb = 0; cb < HB_COLOR_CHROMA_NODES; cb++)
            fill_column(converter, data, cb, cr);
    free(converter);
    return true;
}

hb_color_params_t hb_color_map_params(const hb_color_map_t *map)
{
    return (hb_color_params_t){ map->depth, map->grid, fill_table, map, sizeof *map };
}
