#include "libhb/job/range_rules.h"

#include "libhb/base/log.h"
#include "libhb/job/json.h"

#include <libavutil/avutil.h>

#include <inttypes.h>
#include <math.h>

#define START_KEY    "DownshiftStartAt"
#define PREVIEW_KEY  "DownshiftStartAtPreview"
#define LENGTH_KEY   "DownshiftStopAt"
#define CHAPTERS_KEY "DownshiftChapters"

enum {
    MAX_SECONDS = 10000000,
    MAX_FRAMES = 1000000000,
    MAX_CHAPTER = 9999
};

/* From a list of a unit and a number. */
static hb_amount_t read_amount(const hb_fields_t *fields, const char *key)
{
    enum {
        SECONDS,
        FRAMES,
        TICKS
    };
    static const hb_choice_t units[] = { { "seconds", SECONDS },
                                         { "frames", FRAMES },
                                         { "pts", TICKS },
                                         { "second", SECONDS },
                                         { "duration", SECONDS },
                                         { "frame", FRAMES },
                                         { 0 } };

    if (!hb_field_present(fields, key))
        return (hb_amount_t){ 0 };
    hb_fields_t unit = hb_fields_at(fields, 0), number = hb_fields_at(fields, 1);
    if (hb_field_length(fields, key) != 2 || !hb_field_present(&unit, key) || !hb_field_present(&number, key))
        hb_field_reject(fields, key, "give a unit and a number, such as seconds:90, frames:250 or pts:90000");
    switch (hb_field_choice(&unit, key, units, SECONDS)) {
    case FRAMES:
        return (hb_amount_t){ .frames = hb_field_int(&number, key, 0, MAX_FRAMES, 0) };
    case TICKS:
        return (hb_amount_t){ .us = hb_ticks_to_us(
                                  hb_field_int64(&number, key, 0, (int64_t)MAX_SECONDS * HB_TICKS_PER_SECOND, 0)) };
    default:
        return (hb_amount_t){ .us = llround(hb_field_real(&number, key, 0, MAX_SECONDS, 0) * AV_TIME_BASE) };
    }
}

static hb_count_range_t read_chapters(const hb_fields_t *fields)
{
    int length = hb_field_length(fields, CHAPTERS_KEY);
    hb_fields_t first = hb_fields_at(fields, 0), last = hb_fields_at(fields, length > 1);
    if (length > 2 || (length > 0 && !hb_field_present(&first, CHAPTERS_KEY)))
        hb_field_reject(fields, CHAPTERS_KEY, "give one chapter, or the first and the last, such as 3 or 2-5");

    hb_count_range_t range = { .first = hb_field_int(&first, CHAPTERS_KEY, 1, MAX_CHAPTER, 0) };
    range.last = hb_field_int(&last, CHAPTERS_KEY, (int)range.first, MAX_CHAPTER, 0);
    return range;
}

void hb_range_rules_read(const hb_fields_t *fields, int previews, hb_range_rules_t *rules)
{
    rules->start = read_amount(fields, START_KEY);
    rules->length = read_amount(fields, LENGTH_KEY);
    rules->chapters = read_chapters(fields);
    /* HandBrakeCLI takes one off, though its jobs count from 1 too; scripts get the same part from us. */
    rules->preview =
        (hb_preview_range_t){ .start = hb_field_int(fields, PREVIEW_KEY, 0, previews, 0) - 1, .count = previews };
    if (rules->preview.start >= 0 && (rules->chapters.first || hb_field_present(fields, START_KEY)))
        hb_field_reject(fields, PREVIEW_KEY, "a preview excludes any other start; choose one");

    bool stops = hb_field_present(fields, LENGTH_KEY);
    if (stops && !rules->length.frames && !hb_ticks_from_us(rules->length.us))
        hb_field_reject(fields, LENGTH_KEY, "a length of 0 leaves nothing to encode");
    if (rules->chapters.first && (stops || hb_field_present(fields, START_KEY)))
        hb_field_reject(fields, CHAPTERS_KEY, "chapters exclude a start or a stop by time or frame; choose one");
}

static hb_status_t apply_chapters(hb_count_range_t asked, const hb_title_t *title, hb_job_t *job, hb_error_t *error)
{
    int count = HB_MAX(title->chapter_count, 1);
    if (asked.first > count)
        return hb_fail(error, HB_ERR_INVALID, CHAPTERS_KEY ": the source has no chapter %" PRId64 "; its last is %d",
                       asked.first, count);
    if (asked.last > count)
        hb_log(HB_LOG_WARNING, "the source has no chapter %" PRId64 "; stopping after its last, %d", asked.last, count);
    job->chapters = (hb_count_range_t){ asked.first > 1 ? asked.first : 0, asked.last < count ? asked.last : 0 };
    return HB_OK;
}

/* A job has one unit. Where frames are evenly spaced, a time converts exactly; elsewhere frames convert roughly. */
static void unify(hb_amount_t *start, hb_amount_t *length, const hb_title_video_t *video)
{
    AVRational period = av_inv_q(video->frame_rate);
    if (video->constant_rate && start->us) {
        *start = (hb_amount_t){ .frames = 1 + av_rescale_q_rnd(start->us, AV_TIME_BASE_Q, period, AV_ROUND_UP) };
    } else if (video->constant_rate) {
        *length = (hb_amount_t){ .frames = av_rescale_q_rnd(length->us, AV_TIME_BASE_Q, period, AV_ROUND_UP) };
    } else {
        hb_log(HB_LOG_WARNING, "the source's frame rate varies, so frames are counted at its average rate; "
                               "one unit for both start and stop is exact");
        if (start->frames)
            *start = (hb_amount_t){ .us = av_rescale_q(start->frames - 1, period, AV_TIME_BASE_Q) };
        else
            *length = (hb_amount_t){ .us = av_rescale_q(length->frames, period, AV_TIME_BASE_Q) };
    }
}

hb_status_t hb_preview_start(hb_preview_range_t preview, const hb_title_t *title, int64_t *start_us, hb_error_t *error)
{
    if (title->duration_us <= 0 && preview.start > 1)
        return hb_fail(error, HB_ERR_INVALID, "cannot start at a preview: the length of %s is unknown", title->path);
    *start_us = av_rescale(title->duration_us, HB_MAX(preview.start - 1, 0), preview.count + 1);
    return HB_OK;
}

hb_status_t hb_range_rules_apply(const hb_range_rules_t *rules, const hb_title_t *title, hb_job_t *job,
                                 hb_error_t *error)
{
    if (rules->chapters.first)
        return apply_chapters(rules->chapters, title, job, error);

    hb_amount_t start = rules->start, length = rules->length;
    if (rules->preview.start > 0)
        HB_TRY(hb_preview_start(rules->preview, title, &start.us, error));
    if (title->duration_us > 0 && start.us >= title->duration_us)
        return hb_fail(error, HB_ERR_INVALID, START_KEY ": %.3f s is past the end of the %s, at %.3f s",
                       (double)start.us / AV_TIME_BASE, hb_title_noun(title),
                       (double)title->duration_us / AV_TIME_BASE);
    if (start.frames == 1)
        start.frames = 0;
    if ((start.frames && length.us) || (start.us && length.frames))
        unify(&start, &length, &title->video);

    job->frames.first = start.frames;
    job->frames.last = length.frames ? HB_MAX(start.frames, 1) + length.frames - 1 : 0;
    job->range = (hb_time_range_t){ start.us, length.us ? start.us + length.us : HB_TIME_END };
    return HB_OK;
}
