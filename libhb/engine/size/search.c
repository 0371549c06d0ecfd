#include "libhb/engine/size/search.h"

#include "kernels/common.h"

#include <math.h>
#include <stddef.h>

#define LEAST_SHARE 0.93

/* Two passes seldom miss by much, so the first try aims high. One that has missed aims at the middle. */
#define FIRST_AIM 0.98
#define LATER_AIM 0.965

/* The tries after these are kept for getting under the size. */
#define TRIES_TO_FILL 6

/* An encoder whose output follows less than this share of a change in its rate has reached its limit. */
#define LEAST_RESPONSE 0.05

#define MAX_STEP 4.0

bool hb_size_is_met(int64_t target, int64_t bytes)
{
    return bytes <= target && (double)bytes >= LEAST_SHARE * (double)target;
}

static double video_bytes(const hb_size_search_t *self, double file_bytes)
{
    return fmax(file_bytes - (double)self->other_bytes, 1);
}

static int allowed_rate(const hb_size_search_t *self, double kbps)
{
    return (int)HB_CLAMP(kbps, 1, self->max_kbps);
}

/* Beside much sound, a share of the video is too fine a margin, and a share of the whole could be most of the video. */
static int first_rate(const hb_size_search_t *self)
{
    const double room = video_bytes(self, (double)self->target);
    const double margin = HB_CLAMP(0.01 * (double)self->target, (1 - FIRST_AIM) * room, 0.1 * room);
    return allowed_rate(self, (room - margin) / 125 / self->seconds);
}

/* Small changes prove nothing: a short clip's size moves in steps. */
static bool has_stalled(const hb_size_search_t *self)
{
    const hb_size_try_t *last = &self->tries[self->count - 1], *before = self->count > 1 ? last - 1 : last;
    const double asked = log((double)last->kbps / before->kbps);
    const double got = log(video_bytes(self, (double)last->bytes) / video_bytes(self, (double)before->bytes));
    return fabs(asked) > log(2) && got / asked < LEAST_RESPONSE;
}

/* While every try has missed on the same side. Each miss makes the next step bolder. */
static int extrapolate(const hb_size_search_t *self)
{
    const hb_size_try_t *last = &self->tries[self->count - 1];
    const double ratio = video_bytes(self, LATER_AIM * (double)self->target) / video_bytes(self, (double)last->bytes);
    const double kbps = last->kbps * HB_CLAMP(pow(ratio, pow(1.6, self->count - 1)), 1 / MAX_STEP, MAX_STEP);
    const int next = allowed_rate(self, ratio > 1 ? ceil(kbps) : floor(kbps));
    return next == last->kbps || has_stalled(self) ? 0 : next;
}

static int interpolate(const hb_size_search_t *self, const hb_size_try_t *under, const hb_size_try_t *over)
{
    const double place =
        (LATER_AIM * (double)self->target - (double)under->bytes) / (double)(over->bytes - under->bytes);
    const int kbps = under->kbps + (int)lround(HB_CLAMP(place, 0.2, 0.8) * (over->kbps - under->kbps));
    return HB_CLAMP(kbps, under->kbps + 1, over->kbps - 1);
}

int hb_size_search_next(const hb_size_search_t *self)
{
    if (self->count == 0)
        return first_rate(self);
    const hb_size_try_t *last = &self->tries[self->count - 1], *under = NULL, *over = NULL, *best = NULL;
    if (hb_size_is_met(self->target, last->bytes) || self->count == HB_MAX_SIZE_TRIES)
        return 0;

    for (const hb_size_try_t *tried = self->tries; tried <= last; tried++) {
        *(tried->bytes > self->target ? &over : &under) = tried;
        if (tried == under && (!best || tried->bytes >= best->bytes))
            best = tried;
    }
    if (!under || (!over && self->count < TRIES_TO_FILL))
        return extrapolate(self);
    if (over && self->count < TRIES_TO_FILL && over->kbps - under->kbps > 1)
        return interpolate(self, under, over);
    if (last == under)
        return 0;
    /* Back to what fitted; or below it, if the encoder does not repeat itself. */
    return last->kbps == best->kbps ? extrapolate(self) : best->kbps;
}
