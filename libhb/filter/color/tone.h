/* Tone curves, which bring HDR's light into SDR's. Light is in the units of transfer.h. */
#ifndef HB_FILTER_COLOR_TONE_H
#define HB_FILTER_COLOR_TONE_H

#include "libhb/job/filters.h"

/* FFmpeg's curves, their parameters and `desat` count light in this many cd/m2. */
#define HB_TONEMAP_UNIT_NITS 100.0

/* Brings light of 0 to `peak` into 0 to 1, except that HB_TONEMAP_NONE has no top. A `param` of 0 takes the curve's
 * own; for Reinhard and Mobius it is below 1. */
double hb_tone_curve(hb_tonemap_t curve, double param, double light, double peak);

#endif
