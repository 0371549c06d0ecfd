#include "libhb/filter/color/tone.h"

#include "libhb/filter/color/transfer.h"

#include <math.h>

/* Below this the gamma curve is a straight line. */
#define GAMMA_TOE 0.05

static double to_pq(double light)
{
    return hb_transfer_to_signal(AVCOL_TRC_SMPTE2084, light);
}

/* Unchanged up to a knee, then rolled off. */
static double bt2390(double light, double peak)
{
    if (light >= peak || peak <= 1)
        return light;
    const double top = to_pq(peak), white = to_pq(1), signal = to_pq(light);
    const double knee = 1.5 * white - 0.5 * top;
    if (signal <= knee)
        return light;

    /* With this knee, the standard's Hermite spline is a plain cubic. */
    const double left = (top - signal) / (top - knee);
    return hb_transfer_to_light(AVCOL_TRC_SMPTE2084, white - (white - knee) * left * left * left);
}

/* John Hable's filmic curve, with his constants multiplied out. */
static double hable(double x)
{
    return (x * (0.15 * x + 0.05) + 0.004) / (x * (0.15 * x + 0.5) + 0.06) - 0.004 / 0.06;
}

static double reinhard(double x, double peak, double contrast)
{
    const double offset = (1 - contrast) / contrast;
    return x / (x + offset) * (peak + offset) / peak;
}

/* Beyond the knee, the one Mobius transformation that starts with slope 1 and takes the peak to 1. */
static double mobius(double x, double peak, double knee)
{
    const double bend = 1 / (1 - knee) - 1 / (peak - knee);
    return x <= knee ? x : knee + (x - knee) / (1 + bend * (x - knee));
}

static double or_else(double param, double usual)
{
    return param > 0 ? param : usual;
}

double hb_tone_curve(hb_tonemap_t curve, double param, double light, double peak)
{
    const double x = light * HB_WHITE_NITS / HB_TONEMAP_UNIT_NITS, top = peak * HB_WHITE_NITS / HB_TONEMAP_UNIT_NITS;
    switch (curve) {
    case HB_TONEMAP_NONE:
        return x;
    case HB_TONEMAP_CLIP:
        return fmin(x * or_else(param, 1), 1);
    case HB_TONEMAP_LINEAR:
        return fmin(x * or_else(param, 1) / top, 1);
    case HB_TONEMAP_GAMMA:
        return fmin(pow(fmax(x, GAMMA_TOE) / top, 1 / or_else(param, 1.8)) * fmin(x / GAMMA_TOE, 1), 1);
    case HB_TONEMAP_REINHARD:
        return fmin(reinhard(x, top, or_else(param, 0.5)), 1);
    case HB_TONEMAP_HABLE:
        return fmin(hable(x) / hable(top), 1);
    case HB_TONEMAP_MOBIUS:
        return fmin(mobius(x, top, or_else(param, 0.3)), 1);
    default:
        return fmin(bt2390(light, peak), 1);
    }
}
