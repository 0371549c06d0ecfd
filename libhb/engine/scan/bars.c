#include "libhb/engine/scan/bars.h"

#include "libhb/base/error.h"
#include "libhb/buffer/format.h"
#include "libhb/codec/decoding.h"
#include "libhb/container/demuxer.h"
#include "libhb/engine/scan/median_bars.h"
#include "libhb/filter/convert.h"
#include "libhb/job/geometry.h"

#include <limits.h>

/* Keyframes make cheap samples. Where two samples would fall on the same one, the second lies up to this many frames
 * further on. */
#define MAX_FRAMES_BETWEEN 300

/* In 8-bit limited range: a line is black if its mean is below BLACK_MEAN and no sample is far from the mean. */
#define BLACK_LEVEL  16
#define BLACK_MEAN   32
#define BLACK_SPREAD 16

typedef struct search {
    hb_scan_progress_t *progress;
    const hb_title_video_t *video;
    int width, height; /* As stored, like the bars. */
    hb_crop_t bars;    /* Those that all frames so far share. */
    bool wants_median;
    hb_crop_t samples[HB_MAX_PREVIEWS]; /* Kept for the median only. */
    int sample_count;
    hb_converter_t *converter;
    hb_demuxer_t *demuxer;
    hb_decoding_t decoding;
    int64_t keyframe_position, packets_since_keyframe;
    int frames_to_go;   /* Until the next sample, counting it. */
    bool missed_sample; /* A seek failed, or found no keyframe. */
} search_t;

typedef struct luma {
    const hb_picture_t *picture;
    bool full_range;
} luma_t;

static int level_at(luma_t luma, int x, int y)
{
    const hb_format_t format = luma.picture->shape.format;
    const uint8_t *row = luma.picture->data[0] + y * luma.picture->stride[0];
    int level = format.depth > 8 ? ((const uint16_t *)row)[x] >> (format.depth + format.shift - 8) : row[x];
    return luma.full_range ? BLACK_LEVEL + level * 219 / 255 : HB_MAX(level, BLACK_LEVEL);
}

static bool is_black_line(luma_t luma, bool is_row, int index)
{
    int length = is_row ? luma.picture->shape.width : luma.picture->shape.height;
    int sum = 0, darkest = INT_MAX, lightest = 0;
    for (int i = 0; i < length; i++) {
        int level = is_row ? level_at(luma, i, index) : level_at(luma, index, i);
        sum += level;
        darkest = HB_MIN(darkest, level);
        lightest = HB_MAX(lightest, level);
    }
    int mean = sum / length;
    return mean < BLACK_MEAN && lightest - mean <= BLACK_SPREAD && mean - darkest <= BLACK_SPREAD;
}

static int count_black_lines(luma_t luma, bool rows, int edge, int direction, int limit)
{
    int count = 0;
    while (count < limit && is_black_line(luma, rows, edge + count * direction))
        count++;
    return count;
}

static hb_crop_t widest_bars(const search_t *self)
{
    return (hb_crop_t){ self->height / 4, self->height / 4, self->width / 4, self->width / 4 };
}

/* That much black is a dark scene or a title card rather than bars. */
static bool is_too_dark(const search_t *self, hb_crop_t bars)
{
    const hb_crop_t limit = widest_bars(self);
    return HB_MAX(bars.top, bars.bottom) >= limit.top || HB_MAX(bars.left, bars.right) >= limit.left;
}

static hb_crop_t measure_bars(luma_t luma, hb_crop_t limit)
{
    return (hb_crop_t){
        .top = count_black_lines(luma, true, 0, 1, limit.top),
        .bottom = count_black_lines(luma, true, luma.picture->shape.height - 1, -1, limit.bottom),
        .left = count_black_lines(luma, false, 0, 1, limit.left),
        .right = count_black_lines(luma, false, luma.picture->shape.width - 1, -1, limit.right),
    };
}

static void keep_sample(search_t *self, luma_t luma)
{
    const hb_crop_t bars = measure_bars(luma, widest_bars(self));
    if (!is_too_dark(self, bars) && self->sample_count < HB_MAX_PREVIEWS)
        self->samples[self->sample_count++] = bars;
}

static hb_status_t narrow_bars(search_t *self, const AVFrame *frame, hb_error_t *error)
{
    /* A source that changes size is several films in one, with no bars to rely on. */
    if (frame->width != self->width || frame->height != self->height) {
        self->bars = (hb_crop_t){ 0 };
        self->wants_median = false;
        return HB_OK;
    }

    hb_colorimetry_t color = hb_colorimetry_or(hb_colorimetry_of_frame(frame), self->video->color);
    hb_picture_t picture = hb_picture_from_frame(frame);
    hb_buffer_t *converted = NULL;
    if (!picture.data[0]) {
        HB_TRY(hb_converter_run(self->converter, frame, color, &converted, error));
        picture = converted->picture;
    }

    luma_t luma = { &picture, color.range == AVCOL_RANGE_JPEG };
    self->bars = measure_bars(luma, self->bars);
    if (self->wants_median && self->frames_to_go <= 0)
        keep_sample(self, luma);
    hb_buffer_close(&converted);
    return HB_OK;
}

static bool is_undecided(const search_t *self)
{
    return self->wants_median || self->bars.top || self->bars.bottom || self->bars.left || self->bars.right;
}

static hb_status_t take_frame(void *opaque, AVFrame *frame, hb_error_t *error)
{
    search_t *self = opaque;
    /* Looking costs far less than decoding, so the frames on the way to a sample count too. */
    self->frames_to_go--;
    hb_status_t status = narrow_bars(self, frame, error);
    av_frame_free(&frame);
    return status == HB_OK ? hb_interrupt_check(&self->progress->interrupt, error) : status;
}

/* Sets *packet to the next one to decode for a sample near `time_us`, or to NULL if there is none. */
static hb_status_t approach(search_t *self, int64_t time_us, int frames_between, AVPacket **packet, hb_error_t *error)
{
    *packet = NULL;
    if (hb_demuxer_skim(self->demuxer, time_us))
        HB_TRY(hb_demuxer_read_keyframe(self->demuxer, packet, error));
    self->missed_sample = !*packet;
    if (!*packet)
        return HB_OK;

    if ((*packet)->pos != self->keyframe_position) {
        avcodec_flush_buffers(self->decoding.context);
        self->keyframe_position = (*packet)->pos;
        self->packets_since_keyframe = 0;
        self->frames_to_go = 1;
        return HB_OK;
    }

    self->frames_to_go = frames_between;
    for (int64_t i = 0; *packet && i < self->packets_since_keyframe; i++) {
        av_packet_free(packet);
        HB_TRY(hb_demuxer_read(self->demuxer, packet, error));
    }
    return HB_OK;
}

/* Starts with `packet`, which it consumes. */
static hb_status_t decode_to_sample(search_t *self, AVPacket *packet, hb_error_t *error)
{
    const int most_packets = self->frames_to_go + MAX_FRAMES_BETWEEN;
    for (int fed = 0; packet; fed++) {
        hb_status_t status = hb_decoding_feed(&self->decoding, packet, take_frame, self, error);
        av_packet_free(&packet);
        self->packets_since_keyframe++;
        if (status != HB_OK || self->frames_to_go <= 0 || !is_undecided(self) || fed > most_packets)
            return status;
        HB_TRY(hb_demuxer_read(self->demuxer, &packet, error));
    }
    return hb_decoding_feed(&self->decoding, NULL, take_frame, self, error);
}

static hb_status_t rewind_source(search_t *self, const hb_title_t *title, hb_error_t *error)
{
    hb_demuxer_close(&self->demuxer);
    avcodec_flush_buffers(self->decoding.context);
    const hb_demuxer_params_t params = {
        .path = title->path,
        .stream_index = title->video.track.stream_index,
        .interrupt = hb_interrupt_callback(&self->progress->interrupt),
    };
    return hb_demuxer_open(&params, &self->demuxer, error);
}

/* Reads the source through for keyframes that are at least `spacing` packets apart, and counts them. */
static hb_status_t sample_keyframes(search_t *self, int64_t spacing, int *count, hb_error_t *error)
{
    for (int64_t index = 0, next = 0; is_undecided(self); index++) {
        AVPacket *packet;
        HB_TRY(hb_demuxer_read(self->demuxer, &packet, error));
        if (!packet)
            break;
        bool is_sample = index >= next && (packet->flags & AV_PKT_FLAG_KEY);
        hb_status_t status = is_sample ? hb_decoding_feed(&self->decoding, packet, take_frame, self, error) : HB_OK;
        av_packet_free(&packet);
        HB_TRY(status);
        if (is_sample) {
            HB_TRY(hb_decoding_feed(&self->decoding, NULL, take_frame, self, error));
            next = index + spacing;
            ++*count;
        }
    }
    return HB_OK;
}

/* For a source that cannot be sought in. */
static hb_status_t sample_by_reading(search_t *self, const hb_title_t *title, int64_t frames_between, hb_error_t *error)
{
    int count = 0;
    HB_TRY(rewind_source(self, title, error));
    HB_TRY(sample_keyframes(self, frames_between / 2, &count, error));
    if (count >= self->progress->params.previews || !is_undecided(self))
        return HB_OK;

    AVPacket *packet;
    HB_TRY(rewind_source(self, title, error));
    HB_TRY(hb_demuxer_read(self->demuxer, &packet, error));
    self->frames_to_go = HB_USUAL_PREVIEWS * MAX_FRAMES_BETWEEN;
    return decode_to_sample(self, packet, error);
}

static hb_status_t sample_title(search_t *self, const hb_title_t *title, hb_error_t *error)
{
    HB_TRY(hb_decoding_open(&self->decoding, &(hb_decoding_params_t){ .track = &title->video.track }, error));
    HB_TRY(rewind_source(self, title, error));

    const int previews = self->progress->params.previews;
    int64_t spacing_us = title->duration_us / previews;
    int64_t frames_between = av_rescale_q(spacing_us, AV_TIME_BASE_Q, av_inv_q(title->video.frame_rate));
    self->missed_sample = hb_demuxer_format(self->demuxer)->iformat->flags & AVFMT_NOTIMESTAMPS;
    for (int i = 0; i < previews && is_undecided(self) && !self->missed_sample; i++) {
        AVPacket *packet;
        HB_TRY(approach(self, title->origin_us + spacing_us * i + spacing_us / 2,
                        (int)HB_CLAMP(frames_between, 1, MAX_FRAMES_BETWEEN), &packet, error));
        HB_TRY(decode_to_sample(self, packet, error));
        self->progress->previews_done++;
    }
    return self->missed_sample ? sample_by_reading(self, title, frames_between, error) : HB_OK;
}

/* Gives a line of black back where that spares the picture a resampling to an even size. */
static void leave_even_length(int *before, int *after, int length)
{
    int *side = *before % 2 || *after == 0 ? before : after;
    if ((length - *before - *after) % 2 && *side > 0)
        --*side;
}

static hb_crop_t upright_crop(const search_t *self, hb_crop_t bars)
{
    if (is_too_dark(self, bars))
        return (hb_crop_t){ 0 };

    leave_even_length(&bars.top, &bars.bottom, self->height);
    leave_even_length(&bars.left, &bars.right, self->width);
    return hb_crop_turned(bars, self->video->orientation);
}

hb_status_t hb_find_bars(hb_title_t *title, const AVFrame *first, hb_scan_progress_t *progress, hb_error_t *error)
{
    const hb_scan_params_t *params = &progress->params;
    search_t self = {
        .progress = progress,
        .video = &title->video,
        .width = first->width,
        .height = first->height,
        .wants_median = params->crop_threshold_pixels > 0 || params->crop_threshold_frames > 0,
        .frames_to_go = 1,
        .converter = hb_converter_create(NULL),
        .keyframe_position = INT64_MIN,
    };
    self.bars = widest_bars(&self);
    hb_status_t status = self.converter ? narrow_bars(&self, first, error) : hb_fail_memory(error);
    if (status == HB_OK && is_undecided(&self))
        status = sample_title(&self, title, error);
    title->video.auto_crop = title->video.loose_crop = upright_crop(&self, self.bars);
    hb_crop_t median;
    if (self.wants_median && hb_median_bars(self.samples, self.sample_count, params, &median))
        title->video.auto_crop = upright_crop(&self, median);

    hb_decoding_close(&self.decoding);
    hb_demuxer_close(&self.demuxer);
    hb_converter_close(&self.converter);
    return status;
}
