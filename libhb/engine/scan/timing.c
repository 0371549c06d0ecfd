#include "libhb/engine/scan/timing.h"

#include "libhb/base/error.h"
#include "libhb/base/limits.h"
#include "libhb/container/demuxer.h"

#include <libavutil/avstring.h>

#include <math.h>
#include <stdlib.h>

#define MAX_REORDER      16
#define MAX_SURVEY_BYTES (32 << 20)

/* The length of a transport stream is a guess from the clock at its two ends, which a jump spoils. One up to this size
 * is read through; a longer one only if the guess is far from what its bit rate suggests. */
#define READ_THROUGH_BYTES (128 << 20)

/* Sound that starts no more than this before the picture is an encoder's run-up, not content. */
#define MAX_PRIMING_US 50000

void hb_timing_survey_add(hb_timing_survey_t *survey, const AVPacket *packet)
{
    survey->bytes += packet->size;
    if (packet->flags & AV_PKT_FLAG_DISCARD)
        return;
    survey->even_duration = survey->packets++ == 0 || packet->duration == survey->even_duration ? packet->duration : 0;

    int64_t time = hb_packet_time(packet);
    if (time == AV_NOPTS_VALUE)
        return;
    if (survey->time_count == 0 || time + packet->duration > survey->end)
        survey->end = time + packet->duration;
    if (survey->time_count < HB_TIMING_PACKETS)
        survey->times[survey->time_count++] = time;
}

/* FFmpeg states this many frames in an AVI file that it writes to a pipe. */
static bool is_open_ended(const AVStream *stream)
{
    return stream->nb_frames == 1 << 30;
}

static bool stated_length_holds(const hb_timing_survey_t *survey, const AVFormatContext *format, const AVStream *stream)
{
    if (format->duration <= 0 || format->duration_estimation_method == AVFMT_DURATION_FROM_BITRATE ||
        is_open_ended(stream))
        return false;
    /* With a clock that starts late, there is no telling whether the file states its length or its end. */
    if (!(format->iformat->flags & AVFMT_TS_DISCONT) || !format->pb)
        return stream->duration > 0 || format->start_time < AV_TIME_BASE;

    int64_t size = avio_size(format->pb);
    if (size <= READ_THROUGH_BYTES || survey->time_count == 0)
        return false;
    double seconds_read = (double)(survey->end - survey->times[0]) * av_q2d(stream->time_base);
    double expected = seconds_read * (double)size / (double)avio_tell(format->pb);
    double stated = (double)format->duration / AV_TIME_BASE;
    return stated > expected / 4 && stated < expected * 4;
}

bool hb_timing_survey_suffices(const hb_timing_survey_t *survey, const AVFormatContext *format, const AVStream *stream)
{
    bool knows_rate =
        survey->packets >= HB_TIMING_PACKETS || (survey->bytes > MAX_SURVEY_BYTES && survey->packets > MAX_REORDER + 2);
    return knows_rate && stated_length_holds(survey, format, stream);
}

static int compare_times(const void *a, const void *b)
{
    int64_t first = *(const int64_t *)a, second = *(const int64_t *)b;
    return (first > second) - (first < second);
}

static bool is_plausible(AVRational rate)
{
    return rate.num > 0 && rate.den > 0 && av_q2d(rate) <= HB_MAX_FRAME_RATE;
}

static bool is_exact(AVRational rate, AVRational time_base)
{
    return av_div_q(av_inv_q(rate), time_base).den == 1;
}

/* Some headers round a rate, such as 60000/1001 to 59.94 or 959/16. */
static AVRational unrounded(AVRational rate, AVRational time_base)
{
    if (!is_plausible(rate) || is_exact(rate, time_base))
        return rate;
    const AVRational ntsc = { (int)lround(av_q2d(rate)) * 1000, 1001 };
    return fabs(av_q2d(ntsc) / av_q2d(rate) - 1) < 1e-4 ? ntsc : rate;
}

/* Whether every `step`th time is where `rate` puts it, give or take the rounding to a time base that cannot do better.
 */
static bool keeps_rate(const int64_t *times, int count, int step, AVRational time_base, AVRational rate)
{
    int tolerance = !is_exact(rate, time_base);
    for (int i = 0; i < count; i += step) {
        if (llabs(times[i] - times[0] - av_rescale_q(i / step, av_inv_q(rate), time_base)) > tolerance)
            return false;
    }
    return true;
}

/* By the frames' own times, as headers often state their clock for a rate. A few may crowd together in any file. */
static hb_status_t check_rate(const char *path, const int64_t *times, int count, AVRational time_base,
                              hb_error_t *error)
{
    if (count <= MAX_REORDER || times[count - 1] == times[0])
        return HB_OK;
    const double ticks = (double)times[count - 1] - (double)times[0], frames_a_tick = (count - 1) / (ticks + 1);
    if (frames_a_tick / av_q2d(time_base) <= HB_MAX_FRAME_RATE)
        return HB_OK;
    return hb_fail(error, HB_ERR_INVALID, "%s has %.0f frames a second; the limit is %d", path,
                   (count - 1) / ticks / av_q2d(time_base), HB_MAX_FRAME_RATE);
}

static hb_status_t find_rate(hb_timing_survey_t *survey, const AVStream *stream, hb_title_t *title, hb_error_t *error)
{
    hb_title_video_t *video = &title->video;
    qsort(survey->times, survey->time_count, sizeof survey->times[0], compare_times);
    /* Frames that belong among the last few may be still to come, and an open GOP's first ones are never shown. */
    int count = survey->time_count, first = 0;
    if (!survey->saw_all || survey->packets > count)
        count = HB_MAX(count - MAX_REORDER, HB_MIN(count, 1));
    while (first < count && survey->times[first] < video->first_pts)
        first++;
    const int64_t *times = survey->times + first;
    count -= first;

    /* A raw stream's packets have only durations. Newer FFmpeg states 25 a second for it, or the rate of fields. */
    const int64_t duration = survey->time_count == 0 ? av_clip64(survey->even_duration, 0, INT32_MAX) : 0;
    const int64_t paced[] = { 0, duration, 2 * duration };
    if (duration) {
        times = paced;
        count = HB_COUNT(paced);
    }

    bool may_be_fields = stream->codecpar->field_order > AV_FIELD_PROGRESSIVE;
    /* The average may be rounded, so a rate that the time base holds exactly is tried before it. */
    const AVRational exact = is_exact(stream->r_frame_rate, stream->time_base) && !may_be_fields
                                 ? stream->r_frame_rate
                                 : stream->avg_frame_rate;
    const AVRational stated[] = { unrounded(exact, stream->time_base), stream->avg_frame_rate, stream->r_frame_rate,
                                  av_inv_q(av_mul_q(stream->time_base, (AVRational){ (int)duration, 1 })) };
    for (size_t i = 0; i < HB_COUNT(stated); i++) {
        if (is_plausible(stated[i]) && (keeps_rate(times, count, 1, stream->time_base, stated[i]) ||
                                        (may_be_fields && keeps_rate(times, count, 2, stream->time_base, stated[i])))) {
            video->frame_rate = stated[i];
            video->constant_rate = true;
            return HB_OK;
        }
    }

    AVRational rate = is_plausible(stream->avg_frame_rate) ? stream->avg_frame_rate : stream->r_frame_rate;
    if (!is_plausible(rate) && count > 1 && times[count - 1] > times[0])
        rate = av_d2q((count - 1) / ((double)(times[count - 1] - times[0]) * av_q2d(stream->time_base)), 100000);
    video->frame_rate = is_plausible(rate) ? rate : (AVRational){ 25, 1 };
    /* A capture may open with a burst of frames that had been buffered. */
    return is_plausible(stream->avg_frame_rate) ? HB_OK
                                                : check_rate(title->path, times, count, stream->time_base, error);
}

static int64_t find_origin(const AVFormatContext *format, const hb_title_t *title, int64_t video_start_us)
{
    int64_t origin = video_start_us;
    for (int i = 0; i < title->audio_count; i++) {
        const AVStream *stream = format->streams[title->audio[i].stream_index];
        if (stream->start_time == AV_NOPTS_VALUE)
            continue;
        int64_t start = av_rescale_q(stream->start_time, stream->time_base, AV_TIME_BASE_Q);
        if (start < video_start_us - MAX_PRIMING_US)
            origin = HB_MIN(origin, start);
    }
    return origin;
}

/* Most files state when they end; a few, how long they last. */
static int64_t stated_file_end(const AVFormatContext *format, int64_t video_start_us)
{
    return format->duration > video_start_us ? format->duration : video_start_us + format->duration;
}

static int64_t find_end(const hb_timing_survey_t *survey, const AVFormatContext *format, const hb_title_video_t *video,
                        int64_t video_start_us)
{
    const AVStream *stream = format->streams[video->track.stream_index];
    if (survey->saw_all && survey->time_count > 0)
        return av_rescale_q(survey->end, stream->time_base, AV_TIME_BASE_Q);
    if (survey->saw_all)
        return video_start_us + av_rescale_q(survey->packets, av_inv_q(video->frame_rate), AV_TIME_BASE_Q);
    if (stream->duration > 0)
        return video_start_us + av_rescale_q(stream->duration, stream->time_base, AV_TIME_BASE_Q);
    return stated_file_end(format, video_start_us);
}

/* 0 where the length is only libavformat's estimate. */
static int64_t find_stated_length(const AVFormatContext *format, const hb_title_t *title, int64_t video_start_us)
{
    const AVStream *stream = format->streams[title->video.track.stream_index];
    if (is_open_ended(stream))
        return 0;
    /* libavformat scales the length of a truncated AVI file down to what is left of it. */
    if (av_match_name("avi", format->iformat->name) && stream->nb_frames > 0)
        return av_rescale_q(stream->nb_frames, stream->time_base, AV_TIME_BASE_Q);
    if (format->duration <= 0 || format->duration_estimation_method != AVFMT_DURATION_FROM_STREAM)
        return 0;
    return HB_MAX(0, stated_file_end(format, video_start_us) - title->origin_us);
}

hb_status_t hb_timing_survey_conclude(hb_timing_survey_t *survey, const AVFormatContext *format, hb_title_t *title,
                                      hb_error_t *error)
{
    hb_title_video_t *video = &title->video;
    HB_TRY(find_rate(survey, format->streams[video->track.stream_index], title, error));

    int64_t video_start_us = av_rescale_q(video->first_pts, video->track.time_base, AV_TIME_BASE_Q);
    title->origin_us = find_origin(format, title, video_start_us);
    title->duration_us = HB_MAX(0, find_end(survey, format, video, video_start_us) - title->origin_us);
    title->stated_end_us = find_stated_length(format, title, video_start_us);
    return HB_OK;
}
