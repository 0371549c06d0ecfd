#include "libhb/engine/progress.h"

#include "kernels/common.h"
#include "libhb/base/thread.h"

static double seconds_between(hb_meter_reading_t earlier, hb_meter_reading_t later)
{
    return (double)(later.clock_ns - earlier.clock_ns) / HB_NS_PER_SECOND;
}

hb_progress_t hb_meter_update(hb_meter_t *meter, hb_meter_reading_t now)
{
    hb_progress_t progress = {
        .pass = now.pass, .pass_count = now.pass_count, .frames = now.frames, .seconds_left = -1
    };
    if (meter->length_us > 0)
        progress.fraction = HB_MIN(1, (double)now.encoded_us / (double)meter->length_us);

    /* A segment that starts again takes back what it had counted. */
    if (now.pass == meter->latest.pass) {
        progress.fraction = HB_MAX(progress.fraction, meter->latest.fraction);
        progress.frames = HB_MAX(progress.frames, meter->latest.frames);
    }
    meter->latest = progress;

    /* The rates are of this run's work alone. */
    const int64_t left_us = HB_MAX(0, meter->length_us - now.encoded_us);
    now.frames -= now.resumed_frames;
    now.encoded_us -= now.resumed_us;
    if (now.frames == 0)
        return progress;

    if (meter->count == 0 || now.pass != meter->first.pass) {
        meter->first = now;
        meter->count = 0;
    }
    hb_meter_reading_t *slot = &meter->recent[meter->count % HB_METER_WINDOW];
    const hb_meter_reading_t first = meter->first, recent = meter->count < HB_METER_WINDOW ? first : *slot;
    *slot = now;
    meter->count++;

    if (now.encoded_us > first.encoded_us && now.clock_ns > recent.clock_ns) {
        progress.rate = (double)HB_MAX(0, now.frames - recent.frames) / seconds_between(recent, now);
        progress.average_rate = (double)(now.frames - first.frames) / seconds_between(first, now);
        progress.seconds_left =
            seconds_between(first, now) * (double)left_us / (double)(now.encoded_us - first.encoded_us);
    }
    return progress;
}
