/* Makes a title. What it says of the picture comes from a decoded frame, since headers leave much out. */
#include "libhb/base/ffmpeg.h"
#include "libhb/base/log.h"
#include "libhb/base/shortage.h"
#include "libhb/codec/decoding.h"
#include "libhb/container/demuxer.h"
#include "libhb/container/file_size.h"
#include "libhb/container/stream_holes.h"
#include "libhb/engine/scan/bars.h"
#include "libhb/engine/scan/combing.h"
#include "libhb/engine/scan/progress.h"
#include "libhb/engine/scan/subtitles.h"
#include "libhb/engine/scan/tags.h"
#include "libhb/engine/scan/timing.h"
#include "libhb/engine/scan/tracks.h"

#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>

#include <stdlib.h>
#include <string.h>

typedef struct scan {
    hb_scan_progress_t progress;
    hb_title_t *title;
    hb_demuxer_t *demuxer;
    hb_decoding_t decoding;
    hb_timing_survey_t survey;
    AVFrame *first_frame;
    int64_t opening_bytes; /* Up to the last packet that it took to decode that. */
} scan_t;

static bool report_progress(void *opaque)
{
    const hb_scan_progress_t *progress = opaque;
    const hb_scan_params_t *params = &progress->params;
    return params->on_progress && !params->on_progress(params->opaque, progress->previews_done, params->previews);
}

static hb_status_t keep_first_frame(void *opaque, AVFrame *frame, hb_error_t *error)
{
    (void)error;
    scan_t *self = opaque;
    if (self->first_frame)
        av_frame_free(&frame);
    else
        self->first_frame = frame;
    return HB_OK;
}

static hb_status_t read_opening(scan_t *self, hb_error_t *error)
{
    const AVFormatContext *format = hb_demuxer_format(self->demuxer);
    const AVStream *stream = format->streams[self->title->video.track.stream_index];

    while (!self->survey.saw_all && !(self->first_frame && hb_timing_survey_suffices(&self->survey, format, stream))) {
        AVPacket *packet;
        HB_TRY(hb_demuxer_read(self->demuxer, &packet, error));
        bool is_video = packet && packet->stream_index == stream->index;
        if (is_video)
            hb_timing_survey_add(&self->survey, packet);
        self->survey.saw_all = !packet;

        if (is_video && !self->first_frame)
            self->opening_bytes = HB_MAX(self->opening_bytes, packet->pos);
        hb_status_t status = HB_OK;
        if (!self->first_frame && (is_video || !packet))
            status = hb_decoding_feed(&self->decoding, packet, keep_first_frame, self, error);
        av_packet_free(&packet);
        HB_TRY(status);
    }
    return self->first_frame
               ? HB_OK
               : hb_fail(error, HB_ERR_INVALID, "%s has no picture that can be decoded", self->title->path);
}

/* The display matrix takes a stored (x, y) to (m[0] x + m[3] y, m[1] x + m[4] y). */
static hb_orientation_t find_orientation(const AVStream *stream, const AVFrame *frame)
{
    const size_t size = 9 * sizeof(int32_t);
    const int32_t *m = hb_av_stream_side_data(stream, AV_PKT_DATA_DISPLAYMATRIX, size);
    const AVFrameSideData *in_frame = av_frame_get_side_data(frame, AV_FRAME_DATA_DISPLAYMATRIX);
    if (!m && in_frame && in_frame->size >= size)
        m = (const int32_t *)in_frame->data;
    if (!m)
        return (hb_orientation_t){ 0 };

    if (llabs(m[1]) + llabs(m[3]) > llabs(m[0]) + llabs(m[4]))
        return (hb_orientation_t){ .transpose = true, .flip_x = m[3] < 0, .flip_y = m[1] < 0 };
    return (hb_orientation_t){ .flip_x = m[0] < 0, .flip_y = m[4] < 0 };
}

/* The container overrules the stream, as in players. */
static AVRational find_pixel_aspect(const AVStream *stream, const AVFrame *frame)
{
    const AVRational stated[] = { stream->sample_aspect_ratio, frame->sample_aspect_ratio,
                                  stream->codecpar->sample_aspect_ratio };
    AVRational sar = { 1, 1 };
    for (size_t i = 0; i < HB_COUNT(stated); i++) {
        if (stated[i].num > 0 && stated[i].den > 0) {
            av_reduce(&sar.num, &sar.den, stated[i].num, stated[i].den, INT32_MAX);
            break;
        }
    }
    return sar;
}

/* From the stream, or else from the container. */
static void find_hdr_data(const AVStream *stream, const AVFrame *frame, enum AVFrameSideDataType frame_type,
                          enum AVPacketSideDataType stream_type, void *data, size_t size)
{
    const AVFrameSideData *in_frame = av_frame_get_side_data(frame, frame_type);
    const void *found =
        in_frame && in_frame->size >= size ? in_frame->data : hb_av_stream_side_data(stream, stream_type, size);
    if (found)
        memcpy(data, found, size);
}

static void describe_picture(const AVStream *stream, const AVFrame *frame, hb_title_video_t *video)
{
    video->orientation = find_orientation(stream, frame);
    bool transposed = video->orientation.transpose;
    AVRational sar = find_pixel_aspect(stream, frame);
    video->width = transposed ? frame->height : frame->width;
    video->height = transposed ? frame->width : frame->height;
    video->sar = transposed ? av_inv_q(sar) : sar;
    video->pixel_format = frame->format;
    video->first_pts = frame->pts == AV_NOPTS_VALUE ? 0 : frame->pts;

    video->interlace = hb_interlace_of_frame(frame);
    find_hdr_data(stream, frame, AV_FRAME_DATA_MASTERING_DISPLAY_METADATA, AV_PKT_DATA_MASTERING_DISPLAY_METADATA,
                  &video->hdr.display, sizeof video->hdr.display);
    find_hdr_data(stream, frame, AV_FRAME_DATA_CONTENT_LIGHT_LEVEL, AV_PKT_DATA_CONTENT_LIGHT_LEVEL, &video->hdr.light,
                  sizeof video->hdr.light);
    hb_hdr_drop_impossible(&video->hdr);

    if (av_frame_get_side_data(frame, AV_FRAME_DATA_DYNAMIC_HDR_PLUS))
        video->dynamic_hdr |= HB_DYNAMIC_HDR10_PLUS;
    if (hb_av_stream_side_data(stream, AV_PKT_DATA_DOVI_CONF, 1))
        video->dynamic_hdr |= HB_DYNAMIC_DOLBY_VISION;

    hb_colorimetry_t tags = hb_colorimetry_of_frame(frame);
    video->color = hb_colorimetry_guess(tags, frame->width, frame->height);
    video->color_guessed = tags.matrix != video->color.matrix || tags.primaries != video->color.primaries ||
                           tags.transfer != video->color.transfer;
}

/* A broadcast may start anywhere, but other files do not open with pictures that the decoder refuses. */
static bool opening_is_lost(const scan_t *self, const AVFormatContext *format)
{
    if (format->iformat->flags & AVFMT_TS_DISCONT)
        return hb_stream_has_hole(format, self->title->path, self->opening_bytes);
    return self->decoding.glitches > 0 && self->survey.time_count > 0 &&
           self->survey.times[0] < self->title->video.first_pts;
}

static hb_status_t fill_title(scan_t *self, hb_error_t *error)
{
    hb_title_t *title = self->title;
    hb_scan_progress_t *progress = &self->progress;
    const hb_demuxer_params_t source = {
        .path = title->path,
        .stream_index = HB_ALL_STREAMS,
        .interrupt = hb_interrupt_callback(&progress->interrupt),
    };
    HB_TRY(hb_demuxer_open(&source, &self->demuxer, error));
    const AVFormatContext *format = hb_demuxer_format(self->demuxer);
    title->container = format->iformat->name;
    HB_TRY(hb_list_tracks(format, title, error));
    title->video.track.path = title->path;

    hb_status_t status =
        hb_decoding_open(&self->decoding, &(hb_decoding_params_t){ .track = &title->video.track }, error);
    if (status != HB_OK)
        return hb_error_prefix(error, status, "%s", title->path);
    HB_TRY(read_opening(self, error));
    HB_TRY(hb_interrupt_check(&progress->interrupt, error));
    int64_t x264_build;
    if (av_opt_get_int(self->decoding.context, "x264_build", AV_OPT_SEARCH_CHILDREN, &x264_build) >= 0)
        title->video.track.x264_build = (int)HB_MAX(x264_build, 0);

    describe_picture(format->streams[title->video.track.stream_index], self->first_frame, &title->video);
    title->has_lost_part |= opening_is_lost(self, format);
    HB_TRY(hb_timing_survey_conclude(&self->survey, format, title, error));
    title->cut_short = hb_file_is_cut_short(format, title->path);
    HB_TRY(hb_read_tags(format, title, error));
    HB_TRY(hb_list_subtitles(format, self->first_frame, title, error));
    if (progress->params.flags & HB_SCAN_FIND_CROP)
        HB_TRY(hb_find_bars(title, self->first_frame, progress, error));
    if (progress->params.flags & HB_SCAN_DETECT_INTERLACE) {
        title->video.interlace_detected = hb_detect_interlace(title, &progress->interrupt);
        title->video.detection_is_done = true;
    }
    progress->previews_done = progress->params.previews;
    return hb_interrupt_check(&progress->interrupt, error);
}

hb_status_t hb_title_scan_with(const char *path, const hb_scan_params_t *params, hb_title_t **title, hb_error_t *error)
{
    if (params->size == 0)
        return hb_fail(error, HB_ERR_INVALID, "hb_title_scan_with() needs the parameters' size to be set");
    scan_t self = { .title = calloc(1, sizeof *self.title) };
    hb_scan_params_t *known = &self.progress.params;
    memcpy(known, params, HB_MIN(params->size, sizeof *known));
    known->previews = known->previews > 0 ? HB_MIN(known->previews, HB_MAX_PREVIEWS) : HB_USUAL_PREVIEWS;
    self.progress.interrupt = (hb_interrupt_t){ .is_canceled = report_progress, .opaque = &self.progress };
    if (!self.title)
        return hb_fail_memory(error);
    atomic_init(&self.title->references, 1);
    self.title->path = strdup(path);

    const hb_memory_watch_t watch = hb_watch_memory();
    hb_status_t status = self.title->path ? fill_title(&self, error) : hb_fail_memory(error);
    status = hb_memory_overrule(watch, status, error);
    status = hb_interrupt_overrule(&self.progress.interrupt, status, error);
    av_frame_free(&self.first_frame);
    hb_decoding_close(&self.decoding);
    hb_demuxer_close(&self.demuxer);
    if (status != HB_OK)
        hb_title_close(&self.title);
    *title = self.title;
    return hb_explain_shortage(status, HB_ERR_STARTUP, error);
}

hb_status_t hb_title_scan(const char *path, unsigned flags, hb_title_t **title, hb_error_t *error)
{
    const hb_scan_params_t params = { .size = sizeof params, .flags = flags };
    return hb_title_scan_with(path, &params, title, error);
}
