#include "apps/common/estimate_text.h"

#include <math.h>
#include <stdio.h>

static estimate_text_t spell(hb_estimate_range_t range, double unit, const char *name, int decimals)
{
    const double steps = pow(10, decimals);
    estimate_text_t result;
    snprintf(result.text, sizeof result.text, "%.*f to %.*f %s", decimals, floor(range.low * steps / unit) / steps,
             decimals, ceil(range.high * steps / unit) / steps, name);
    return result;
}

estimate_text_t estimate_size_text(hb_estimate_range_t bytes)
{
    static const char *const names[] = { "kB", "MB", "GB", "TB" };
    size_t index = 0;
    double unit = 1000;
    for (; index + 1 < sizeof names / sizeof *names && bytes.high >= 1000 * unit; index++)
        unit *= 1000;
    return spell(bytes, unit, names[index], bytes.high < 10 * unit ? 2 : bytes.high < 100 * unit);
}

estimate_text_t estimate_time_text(hb_estimate_range_t seconds)
{
    const double minute = 60, hour = 3600;
    if (seconds.high < 3 * minute)
        return spell(seconds, 1, "s", seconds.high < 10);
    if (seconds.high < 3 * hour)
        return spell(seconds, minute, "min", seconds.high < 10 * minute);
    return spell(seconds, hour, "h", 1);
}
