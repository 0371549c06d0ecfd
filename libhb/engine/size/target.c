#include "libhb/engine/size/target.h"

#include "libhb/base/byte_size.h"
#include "libhb/base/log.h"
#include "libhb/engine/size/record.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define MIN_KBPS         30
#define MAX_KBPS         2000000
#define MAX_SVT_AV1_KBPS 100000

/* Bits for each pixel of H.264, below which blocks show. The later codecs do with less. */
#define TIGHT_BITS_PER_PIXEL 0.03
#define FAIR_BITS_PER_PIXEL  0.05
#define LATER_CODEC_SAVING   1.5

/* Encoding a source again without visible loss takes a multiple of its rate: the leaner it is, the larger. */
#define AMPLE_BITS_PER_PIXEL 0.3
#define LEAST_MULTIPLE       2
#define MOST_MULTIPLE        6

/* Sound that is a smaller share of the file cannot put it off target, whatever its encoder makes of the bit rate. */
#define SHARE_WORTH_WEIGHING 0.03

static double pixel_rate(const hb_context_t *context)
{
    return (double)context->video.width * context->video.height * av_q2d(context->video.frame_rate);
}

/* What the job would last if its source were whole. The scan of a short file finds the break. */
static int64_t intended_length_us(const hb_context_t *context)
{
    const int64_t end_us = HB_MIN(context->timeline.range.end_us, context->title->stated_end_us);
    return HB_MAX(context->length_us, end_us - context->timeline.range.start_us);
}

/* A part may be twice as busy as the whole, and a very lean source may be given subtitles or grain. */
static int highest_useful_kbps(const hb_context_t *context)
{
    const hb_title_t *title = context->title;
    const int limit = context->job->video.encoder->family->library == HB_VIDEO_SVT_AV1 ? MAX_SVT_AV1_KBPS : MAX_KBPS;
    struct stat source;
    if (stat(title->path, &source) != 0 || title->duration_us <= 0)
        return limit;
    /* Its size says nothing of its rate, and the part that is missing is no reason to spend more on the rest. */
    if (title->cut_short)
        return (int)HB_CLAMP(av_rescale(context->job->video.target_bytes, 8000, intended_length_us(context)), MIN_KBPS,
                             limit);
    const double source_kbps = (double)source.st_size * 8000 / (double)title->duration_us;
    const double growth =
        pixel_rate(context) / ((double)title->video.width * title->video.height * av_q2d(title->video.frame_rate));
    const double own_kbps = source_kbps * fmax(growth, 1) * (context->length_us < title->duration_us / 2 ? 2 : 1);
    const double kbps = HB_CLAMP(pixel_rate(context) * AMPLE_BITS_PER_PIXEL / 1000, LEAST_MULTIPLE * own_kbps,
                                 MOST_MULTIPLE * own_kbps);
    return (int)HB_CLAMP(fmax(kbps, pixel_rate(context) * TIGHT_BITS_PER_PIXEL / 2000), 2 * MIN_KBPS, limit);
}

static hb_status_t check_room(const hb_size_search_t *search, hb_ballast_t ballast, hb_error_t *error)
{
    const int64_t least = search->other_bytes + (int64_t)ceil(MIN_KBPS * 125 * search->seconds);
    if (search->target >= least)
        return HB_OK;
    const char *over = ballast.is_complete ? "" : "over ";
    char tracks[128] = "";
    if (ballast.track_bytes > 0)
        snprintf(tracks, sizeof tracks, ", of which sound and subtitles take %s%s; allow more, or make those smaller",
                 over, hb_byte_size_text(ballast.track_bytes).text);
    return hb_fail(error, HB_ERR_INVALID,
                   "a target size of %s leaves the video under %d kbit/s; the least for these %.1f s is %s%s%s",
                   hb_byte_size_text(search->target).text, MIN_KBPS, search->seconds, over,
                   hb_byte_size_text(least).text, tracks);
}

hb_status_t hb_target_open(hb_context_t *context, hb_size_search_t *search, hb_error_t *error)
{
    hb_job_t *job = context->job;
    struct stat output;
    if (job->destination && stat(job->destination, &output) == 0 && !S_ISREG(output.st_mode) &&
        !S_ISDIR(output.st_mode))
        return hb_fail(error, HB_ERR_INVALID,
                       "a target size needs a file that can be checked and corrected, and %s is a pipe or a device",
                       job->destination);
    if (context->length_us <= 0)
        return hb_fail(error, HB_ERR_INVALID, "a target size needs the length of %s, which is unknown; give a bit rate",
                       job->source);

    const hb_ballast_t ballast = hb_ballast_foresee(context);
    *search = (hb_size_search_t){
        .target = job->video.target_bytes,
        .other_bytes = ballast.track_bytes + ballast.container_bytes,
        .seconds = (double)context->length_us / AV_TIME_BASE,
        .max_kbps = highest_useful_kbps(context),
    };
    job->video.bitrate_kbps = hb_size_search_next(search);
    return check_room(search, ballast, error);
}

bool hb_target_needs_weighing(const hb_size_search_t *search, hb_ballast_t foreseen)
{
    return !foreseen.is_complete || (double)foreseen.track_bytes > SHARE_WORTH_WEIGHING * (double)search->target;
}

static void warn_if_tight(const hb_context_t *context, const hb_size_search_t *search, int kbps)
{
    static const int short_sides[] = { 2160, 1440, 1080, 720, 540, 480, 360, 240, 180, 144, 0 };
    const bool is_h264 = context->job->video.encoder->family->library == HB_VIDEO_X264;
    const double bits_per_pixel = kbps * 1000.0 / pixel_rate(context) * (is_h264 ? 1 : LATER_CODEC_SAVING);
    if (bits_per_pixel >= TIGHT_BITS_PER_PIXEL || kbps == search->max_kbps)
        return;

    const int width = context->video.width, height = context->video.height, own_side = HB_MIN(width, height);
    double side = own_side * sqrt(bits_per_pixel / FAIR_BITS_PER_PIXEL);
    const int *usual = short_sides;
    while (*usual > side)
        usual++;
    side = *usual ? *usual : side;
    hb_log(HB_LOG_WARNING,
           "%s is tight for %dx%d: it leaves the video %d kbit/s; a resolution of %ldx%ld would look better",
           hb_byte_size_text(search->target).text, width, height, kbps, 2 * lround(width * side / own_side / 2),
           2 * lround(height * side / own_side / 2));
}

/* Whoever asks for a size seldom expects the file to grow. */
static void note_growth(const hb_context_t *context, const hb_size_search_t *search, int kbps)
{
    struct stat source;
    if (!context->title->cut_short && stat(context->title->path, &source) == 0 &&
        source.st_size < search->other_bytes + (int64_t)(kbps * 125 * search->seconds))
        hb_log(HB_LOG_INFO, "Size: the source fits already, at %s, and the result may be larger than that",
               hb_byte_size_text(source.st_size).text);
}

hb_status_t hb_target_plan(hb_context_t *context, const hb_destination_t *destination, hb_ballast_t ballast,
                           hb_size_search_t *search, hb_error_t *error)
{
    hb_job_t *job = context->job;
    search->other_bytes = ballast.track_bytes + ballast.container_bytes;
    /* A size that a refusal has named as the least must not be refused in its turn. */
    if (!hb_ballast_foresee(context).is_complete || search->other_bytes >= search->target)
        HB_TRY(check_room(search, ballast, error));

    const int kbps = hb_size_search_next(search);
    hb_log(HB_LOG_INFO, "Size: %d kbit/s for the video%s, and %s for the rest", kbps,
           kbps == search->max_kbps ? ", as the source needs no more" : "",
           hb_byte_size_text(search->other_bytes).text);
    note_growth(context, search, kbps);
    warn_if_tight(context, search, kbps);
    if (job->execution.resume)
        hb_size_record_load(job, destination, search);
    job->video.bitrate_kbps = hb_size_search_next(search);
    if (search->count > 0)
        hb_log(HB_LOG_INFO, "Size: resuming correction %d, at %d kbit/s", search->count, job->video.bitrate_kbps);
    return HB_OK;
}

static hb_status_t fail_writing(const hb_destination_t *destination, hb_error_t *error)
{
    return hb_fail(error, HB_ERR_FAILED, "cannot write %s: %s", destination->name, strerror(errno));
}

hb_status_t hb_target_judge(const hb_destination_t *destination, hb_size_search_t *search, bool *again,
                            hb_error_t *error)
{
    struct stat file;
    if (fstat(destination->fd, &file) != 0)
        return fail_writing(destination, error);
    const hb_size_try_t result = { hb_size_search_next(search), file.st_size };
    search->tries[search->count++] = result;

    const int kbps = hb_size_search_next(search);
    const double percent = 100 * (double)result.bytes / (double)search->target;
    *again = kbps > 0;
    /* A rehearsal has no file to tell of. */
    const hb_log_level_t level = destination->is_scratch ? HB_LOG_VERBOSE : HB_LOG_INFO;
    if (*again)
        hb_log(level, "Size: %.1f%% of the target; correcting the video to %d kbit/s", percent, kbps);
    else if (result.bytes <= search->target)
        hb_log(level, "Size: %" PRId64 " bytes, %.1f%% of the target%s", result.bytes, percent,
               hb_size_is_met(search->target, result.bytes) || result.kbps == search->max_kbps
                   ? ""
                   : "; the encoder comes no nearer");
    else
        return hb_fail(error, HB_ERR_INVALID,
                       "the target size of %s cannot be met: even at %d kbit/s the file takes %s; "
                       "lower the resolution or the frame rate, or allow more",
                       hb_byte_size_text(search->target).text, result.kbps, hb_byte_size_text(result.bytes).text);
    return HB_OK;
}

hb_status_t hb_target_correct(hb_context_t *context, hb_destination_t *destination, const hb_size_search_t *search,
                              hb_error_t *error)
{
    hb_job_t *job = context->job;
    hb_size_record_save(job, destination, search);
    job->video.bitrate_kbps = hb_size_search_next(search);
    /* The first pass in the folder is now this run's own. */
    job->execution.resume = true;
    hb_tally_reset(&context->tally);
    destination->position = 0;
    return TEMP_FAILURE_RETRY(ftruncate(destination->fd, 0)) == 0 ? HB_OK : fail_writing(destination, error);
}
