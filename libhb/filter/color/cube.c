#include "libhb/filter/color/cube.h"

#include "kernels/common.h"

#include <math.h>

/* How far into the table the slope is taken that carries it on beyond its edge. */
#define SLOPE_REACH 0.25F

typedef struct place {
    int node;
    float fraction;
} place_t;

static inline place_t place_of(const hb_cube_table_t *table, hb_triple_t rgb, int channel)
{
    const float low = table->low.v[channel], share = (rgb.v[channel] - low) / (table->high.v[channel] - low);
    const float position = HB_CLAMP(share, 0.0F, 1.0F) * (float)(table->size - 1);
    const int node = HB_MIN((int)position, table->size - 2);
    return (place_t){ node, position - (float)node };
}

static inline hb_triple_t through_curves(const hb_cube_table_t *table, hb_triple_t rgb)
{
    for (int i = 0; i < 3; i++) {
        const place_t at = place_of(table, rgb, i);
        const float below = table->nodes[at.node].v[i], above = table->nodes[at.node + 1].v[i];
        rgb.v[i] = below + (above - below) * at.fraction;
    }
    return rgb;
}

/* Tetrahedral: from the cell's first corner to its last, along the axes in the order of their fractions. */
static inline hb_triple_t through_lattice(const hb_cube_table_t *table, hb_triple_t rgb)
{
    const place_t r = place_of(table, rgb, 0), g = place_of(table, rgb, 1), b = place_of(table, rgb, 2);
    const int next_g = table->size, next_b = next_g * next_g, diagonal = 1 + next_g + next_b;
    const float most = HB_MAX(HB_MAX(r.fraction, g.fraction), b.fraction);
    const float least = HB_MIN(HB_MIN(r.fraction, g.fraction), b.fraction);
    const float middle = r.fraction + g.fraction + b.fraction - most - least;
    const int first_step = r.fraction == most ? 1 : g.fraction == most ? next_g : next_b;
    const int last_step = b.fraction == least ? next_b : g.fraction == least ? next_g : 1;

    const hb_triple_t *corner = &table->nodes[r.node + g.node * next_g + b.node * next_b];
    for (int i = 0; i < 3; i++)
        rgb.v[i] = corner[0].v[i] * (1 - most) + corner[first_step].v[i] * (most - middle) +
                   corner[diagonal - last_step].v[i] * (middle - least) + corner[diagonal].v[i] * least;
    return rgb;
}

static hb_triple_t look_up(const hb_cube_t *cube, hb_triple_t rgb)
{
    if (cube->curves.size)
        rgb = through_curves(&cube->curves, rgb);
    return cube->lattice.size ? through_lattice(&cube->lattice, rgb) : rgb;
}

/* Y'CbCr holds colours that R'G'B' of 0 to 1 does not. Clipping them would put a crease in the colour kernel's table,
 * which would bend the colours next to it, white for one. So they follow the slope at the edge. */
hb_triple_t hb_cube_apply(const hb_cube_t *cube, hb_triple_t rgb)
{
    const hb_cube_table_t *first = cube->curves.size ? &cube->curves : &cube->lattice;
    hb_triple_t edge;
    float beyond = 0;
    for (int i = 0; i < 3; i++) {
        edge.v[i] = HB_CLAMP(rgb.v[i], HB_MIN(first->low.v[i], 0.0F), HB_MAX(first->high.v[i], 1.0F));
        beyond = HB_MAX(beyond, fabsf(rgb.v[i] - edge.v[i]));
    }
    hb_triple_t result = look_up(cube, edge);
    if (beyond == 0)
        return result;

    const float times = HB_MAX(beyond / SLOPE_REACH, 1.0F);
    hb_triple_t inside;
    for (int i = 0; i < 3; i++)
        inside.v[i] = edge.v[i] - (rgb.v[i] - edge.v[i]) / times;
    inside = look_up(cube, inside);
    for (int i = 0; i < 3; i++)
        result.v[i] += (result.v[i] - inside.v[i]) * times;
    return result;
}
