#include "kernels/scale/weights.h"

#include <math.h>

_Static_assert(sizeof(hb_scale_geometry_t) == 32, "a table key must have no padding");

/* Keys' cubic with a = -0.5. */
static double bicubic(double x)
{
    return x < 1 ? (1.5 * x - 2.5) * x * x + 1 : ((-0.5 * x + 2.5) * x - 4) * x + 2;
}

static double lanczos(double x)
{
    const double angle = M_PI * x;
    return x < 1e-9 ? 1 : 3 * sin(angle) * sin(angle / 3) / (angle * angle);
}

static double spline36(double x)
{
    const double t = x - floor(x);
    if (x < 1)
        return ((13.0 / 11 * t - 453.0 / 209) * t - 3.0 / 209) * t + 1;
    const double lobe = ((-6.0 / 11 * t + 270.0 / 209) * t - 156.0 / 209) * t;
    return x < 2 ? lobe : lobe / -6;
}

static double bilinear(double x)
{
    return 1 - x;
}

static const struct {
    double (*at)(double distance); /* From 0 up to the radius. */
    int radius;
} shapes[] = {
    [HB_SCALER_BICUBIC] = { bicubic, 2 },
    [HB_SCALER_LANCZOS] = { lanczos, 3 },
    [HB_SCALER_SPLINE36] = { spline36, 3 },
    [HB_SCALER_BILINEAR] = { bilinear, 1 },
};

/* A reduction widens the shape, or it would alias. */
static double stretch(const hb_scale_geometry_t *geometry)
{
    return fmax(geometry->step, 1);
}

/* The source positions under the shape, counting those beyond the edges. */
static int footprint(const hb_scale_geometry_t *geometry)
{
    if (geometry->step == 1 && geometry->origin == floor(geometry->origin))
        return 1; /* Every shape is zero at the other whole distances. */
    return (int)ceil(2 * shapes[geometry->scaler].radius * stretch(geometry));
}

static int tap_count(const hb_scale_geometry_t *geometry)
{
    return HB_MIN(footprint(geometry), geometry->highest - geometry->lowest + 1);
}

static double weight_at(const hb_scale_geometry_t *geometry, double offset)
{
    const double distance = fabs(offset) / stretch(geometry);
    return distance < shapes[geometry->scaler].radius ? shapes[geometry->scaler].at(distance) : 0;
}

/* Adds one output's weights to zeros, and returns its first source sample. */
static int fill_output(const hb_scale_geometry_t *geometry, int output, int16_t *weights)
{
    const double centre = geometry->origin + output * geometry->step;
    const int count = footprint(geometry);
    const int start = count == 1 ? (int)centre : (int)floor(centre - count / 2.0) + 1;
    const int first = HB_CLAMP(start, geometry->lowest, geometry->highest + 1 - tap_count(geometry));

    double sum = 0;
    for (int i = start; i < start + count; i++)
        sum += weight_at(geometry, i - centre);

    /* Rounding the running sum, not each weight, makes the total exact and keeps errors from adding up. */
    double running = 0;
    long given = 0;
    for (int i = start; i < start + count; i++) {
        running += weight_at(geometry, i - centre);
        const long due = lrint(running / sum * geometry->total);
        int16_t *weight = &weights[HB_CLAMP(i, geometry->lowest, geometry->highest) - first];
        *weight = (int16_t)(*weight + due - given);
        given = due;
    }
    return first;
}

static bool fill_table(const void *key, void *data)
{
    const hb_scale_geometry_t *geometry = key;
    const size_t taps = tap_count(geometry);
    int32_t *first = data;
    int16_t *weights = (int16_t *)(first + geometry->outputs);
    for (int i = 0; i < geometry->outputs; i++)
        first[i] = fill_output(geometry, i, weights + i * taps);
    return true;
}

bool hb_scale_axis_get(hb_table_cache_t *tables, const hb_scale_geometry_t *geometry, hb_scale_axis_t *axis)
{
    axis->outputs = geometry->outputs;
    axis->taps = tap_count(geometry);
    const size_t size = axis->outputs * (sizeof *axis->first + axis->taps * sizeof *axis->weights);
    axis->table = hb_table_get(tables, fill_table, geometry, sizeof *geometry, size);
    if (!axis->table)
        return false;
    axis->first = axis->table->data;
    axis->weights = (const int16_t *)(axis->first + axis->outputs);
    return true;
}
