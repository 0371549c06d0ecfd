#include "libhb/engine/estimate/forecast.h"

#include "libhb/base/resources.h"
#include "libhb/base/thread.h"
#include "libhb/engine/estimate/tracks.h"
#include "libhb/engine/estimate/video.h"
#include "libhb/engine/size/target.h"

#define CONTAINER_DOUBT  0.6
#define SOUND_TIME_DOUBT 0.25
#define USUAL_WAITING    0.3

/* How near the encoders come to a bit rate. */
#define TWO_PASS_DOUBT      0.03
#define ONE_PASS_DOUBT      0.04
#define OTHER_ENCODER_DOUBT 0.1

/* One pass lags behind the pictures by up to this many seconds' worth of bits, times the root of the seconds so far. */
#define ONE_PASS_LAG 2.0

/* Samples settle on a bit rate only roughly. Beyond these factors, the encoder cannot reach it on these pictures. */
#define OUT_OF_REACH          2.0
#define TWO_PASS_OUT_OF_REACH 1.2

/* Of a target size: what the first try aims at, and the least that is let stand. */
#define USUAL_FILL 0.98
#define LEAST_FILL 0.93

/* The destination is not tried. In bytes a second: a hard disk or a network, and a usual disk. */
#define SLOW_DISK  80e6
#define USUAL_DISK 800e6

/* A process has to start and to scan, and to wait for its file to reach the disk. */
#define START_SECONDS 0.5

/* Encoders with threads need not repeat themselves to the byte, and a short time is easily upset. */
#define REHEARSAL_BYTES_DOUBT 0.005
#define REHEARSAL_TIME_DOUBT  0.2

typedef struct parts {
    const hb_context_t *context;
    hb_tracks_forecast_t tracks;
    hb_video_forecast_t video;
    hb_guess_t other_bytes;
} parts_t;

static hb_estimate_range_t range_of(hb_guess_t guess)
{
    const double spread = hb_guess_spread(guess);
    return (hb_estimate_range_t){ guess.value / spread, guess.value, guess.value * spread };
}

static hb_estimate_range_t plus(hb_estimate_range_t a, hb_estimate_range_t b)
{
    return (hb_estimate_range_t){ a.low + b.low, a.likely + b.likely, a.high + b.high };
}

static hb_estimate_range_t times(hb_estimate_range_t range, double factor)
{
    return (hb_estimate_range_t){ range.low * factor, range.likely * factor, range.high * factor };
}

static hb_estimate_range_t larger(hb_estimate_range_t a, hb_estimate_range_t b)
{
    return (hb_estimate_range_t){ fmax(a.low, b.low), fmax(a.likely, b.likely), fmax(a.high, b.high) };
}

static double rate_doubt(const hb_context_t *context)
{
    const bool is_x264 = context->job->video.encoder->family->library == HB_VIDEO_X264;
    if (hb_is_two_pass(context->job))
        return is_x264 ? TWO_PASS_DOUBT : OTHER_ENCODER_DOUBT;
    return hypot(is_x264 ? ONE_PASS_DOUBT : OTHER_ENCODER_DOUBT,
                 ONE_PASS_LAG / sqrt((double)context->length_us / AV_TIME_BASE));
}

static double asked_bytes(const hb_context_t *context)
{
    return context->job->video.bitrate_kbps * 125.0 * (double)context->length_us / AV_TIME_BASE;
}

static bool misses_rate(const parts_t *parts)
{
    const double sampled = parts->video.bytes.value;
    return sampled > 0 && fabs(log(sampled / asked_bytes(parts->context))) >
                              log(hb_is_two_pass(parts->context->job) ? TWO_PASS_OUT_OF_REACH : OUT_OF_REACH);
}

static hb_estimate_range_t bytes_at_rate(const parts_t *parts)
{
    const hb_guess_t asked = { .value = asked_bytes(parts->context) };
    const hb_estimate_range_t met =
        range_of(hb_guess_sum(hb_guess_doubted(asked, rate_doubt(parts->context)), parts->other_bytes));
    if (!misses_rate(parts))
        return met;
    const hb_estimate_range_t missed = range_of(hb_guess_sum(parts->video.bytes, parts->other_bytes));
    return (hb_estimate_range_t){ fmin(met.low, missed.low), missed.likely, fmax(met.high, missed.high) };
}

static hb_estimate_range_t foresee_bytes(const parts_t *parts, const hb_size_search_t *search)
{
    const hb_job_video_t *video = &parts->context->job->video;
    if (parts->context->copy)
        return range_of(hb_guess_sum(parts->tracks.copied_bytes, parts->other_bytes));
    if (video->bitrate_kbps == 0)
        return range_of(hb_guess_sum(parts->video.bytes, parts->other_bytes));
    const hb_estimate_range_t range = bytes_at_rate(parts);
    if (!search->target)
        return range;

    const double target = (double)search->target;
    if (video->bitrate_kbps < search->max_kbps && !misses_rate(parts))
        return (hb_estimate_range_t){ LEAST_FILL * target, USUAL_FILL * target, target };
    return (hb_estimate_range_t){ fmin(range.low, LEAST_FILL * target), fmin(range.likely, USUAL_FILL * target),
                                  fmin(range.high, target) };
}

/* Sound and video are written in step, so where they take about as long, each waits for the other at times. */
static hb_estimate_range_t side_by_side(hb_estimate_range_t a, hb_estimate_range_t b)
{
    const double shorter = fmin(a.likely, b.likely);
    const double waits = shorter > 0 ? shorter * shorter / fmax(a.likely, b.likely) : 0;
    return plus(larger(a, b), (hb_estimate_range_t){ 0, USUAL_WAITING * waits, 2 * USUAL_WAITING * waits });
}

/* The sound is made beside the last pass, and the file is written meanwhile. */
static hb_estimate_range_t foresee_seconds(const parts_t *parts, const hb_size_search_t *search,
                                           hb_estimate_range_t bytes)
{
    const hb_tracks_forecast_t *tracks = &parts->tracks;
    const hb_estimate_range_t sound =
        range_of((hb_guess_t){ tracks->sound_seconds, SOUND_TIME_DOUBT * tracks->sound_seconds });
    const hb_estimate_range_t disk = { 0, bytes.likely / USUAL_DISK, bytes.high / SLOW_DISK };
    if (parts->context->copy)
        return larger(plus(range_of((hb_guess_t){ 2 * tracks->reading_seconds, 2 * tracks->reading_seconds }), disk),
                      sound);

    /* It costs the video nothing if there are cores to spare. */
    const double crowding = tracks->sound_cpu_seconds / hb_process_limits().cores;
    const hb_estimate_range_t video = range_of(parts->video.seconds);
    const hb_estimate_range_t last_pass = side_by_side(
        plus(times(video, parts->video.last_pass_share), (hb_estimate_range_t){ crowding / 2, crowding, crowding }),
        larger(sound, disk));
    hb_estimate_range_t all = plus(times(video, 1 - parts->video.last_pass_share), last_pass);
    if (search->target && hb_target_needs_weighing(search, hb_ballast_foresee(parts->context)))
        all = plus(all, sound);
    /* One correction. */
    all.high += search->target ? last_pass.likely : 0;
    return all;
}

static hb_estimate_t finish(const hb_context_t *context, hb_estimate_range_t bytes, hb_estimate_range_t seconds)
{
    return (hb_estimate_t){
        .size = sizeof(hb_estimate_t),
        .bytes = { floor(bytes.low), round(bytes.likely), ceil(bytes.high) },
        .seconds = plus(seconds, (hb_estimate_range_t){ .high = START_SECONDS }),
        .video_seconds = (double)context->length_us / AV_TIME_BASE,
    };
}

hb_status_t hb_forecast(hb_context_t *context, const hb_profile_t *profile, hb_size_search_t *search, int64_t start_ns,
                        hb_estimate_t *estimate, hb_error_t *error)
{
    const double opening = (double)(hb_team_clock_ns(context->team) - start_ns) / HB_NS_PER_SECOND;
    parts_t parts = { .context = context };
    HB_TRY(hb_tracks_forecast(context, profile, &parts.tracks, error));
    hb_ballast_t ballast = hb_ballast_foresee(context);
    const double container = (double)ballast.container_bytes;
    parts.other_bytes = hb_guess_sum(parts.tracks.bytes, (hb_guess_t){ container, CONTAINER_DOUBT * container });
    if (search->target) {
        ballast.track_bytes = llround(parts.tracks.bytes.value);
        ballast.is_complete = true;
        HB_TRY(hb_target_plan(context, NULL, ballast, search, error));
    }
    if (!context->copy)
        HB_TRY(hb_video_forecast(context, profile, start_ns, &parts.video, error));

    const hb_estimate_range_t bytes = foresee_bytes(&parts, search);
    *estimate = finish(context, bytes,
                       plus(foresee_seconds(&parts, search, bytes), (hb_estimate_range_t){ 0, opening, opening }));
    estimate->samples = parts.video.samples;
    estimate->sampled_seconds = (double)parts.video.sampled_us / AV_TIME_BASE;
    return HB_OK;
}

hb_estimate_t hb_forecast_from_rehearsal(const hb_context_t *context, int64_t bytes, double seconds)
{
    hb_estimate_range_t size = range_of((hb_guess_t){ (double)bytes, REHEARSAL_BYTES_DOUBT * (double)bytes });
    if (context->job->video.target_bytes)
        size.high = fmin(size.high, (double)context->job->video.target_bytes);
    hb_estimate_t estimate = finish(context, size, range_of((hb_guess_t){ seconds, REHEARSAL_TIME_DOUBT * seconds }));
    estimate.samples = 1;
    estimate.sampled_seconds = estimate.video_seconds;
    return estimate;
}
