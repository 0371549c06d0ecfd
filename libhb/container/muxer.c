#include "libhb/container/muxer.h"

#include "libhb/base/ffmpeg.h"
#include "libhb/base/isolation.h"
#include "libhb/base/shortage.h"
#include "libhb/container/file_tags.h"
#include "libhb/container/mp4_edit.h"
#include "libhb/container/output_io.h"

typedef struct muxer {
    hb_work_t work;
    const hb_job_t *job;
    AVFormatContext *format;
    hb_destination_t *destination;
    bool has_video;
    int64_t first_pts, earliest_pts; /* Of the video: of its first packet, and of all. */

    /* Chapters that are written last, when it is known how much of the source could be read. */
    const hb_chapter_t *late_chapters;
    int late_chapter_count;
    int64_t length_us, end_us; /* As planned, and as written so far. */
} muxer_t;

/* libavformat does not check every write or allocation, so the records of their failures count too. */
static hb_status_t check_write(const muxer_t *self, hb_memory_watch_t watch, int code, hb_error_t *error)
{
    if (hb_memory_ran_out(watch))
        code = AVERROR(ENOMEM);
    if (self->format->pb->error < 0)
        code = self->format->pb->error;
    return code >= 0 ? HB_OK
                     : hb_fail(error, HB_ERR_FAILED, "cannot write %s: %s", self->job->destination, av_err2str(code));
}

/* A packet that carries only side data, such as FLAC's final header, may have no time. */
static int64_t decoding_time_us(const hb_buffer_t *input)
{
    const AVPacket *packet = input->packet;
    return packet->dts == AV_NOPTS_VALUE ? INT64_MIN : av_rescale_q(packet->dts, packet->time_base, AV_TIME_BASE_Q);
}

/* Where the file cannot say that a packet is only an encoder's run-up, keeping it would delay every stream. */
static bool is_unstorable_priming(const muxer_t *self, const AVStream *stream, const AVPacket *packet)
{
    return self->job->mux != HB_MUX_MP4 && !HB_MATROSKA_KEEPS_DELAY && packet->size > 0 && packet->pts < 0 &&
           stream->codecpar->codec_id != AV_CODEC_ID_OPUS;
}

/* MP4 has 32 bits for how long a picture lasts, and for how long after its decoding it is shown. */
static bool is_too_long_for_mp4(const AVPacket *packet)
{
    return packet->duration > INT32_MAX || packet->pts - packet->dts > INT32_MAX;
}

static void note_picture(muxer_t *self, int64_t pts)
{
    if (!self->has_video)
        self->first_pts = self->earliest_pts = pts;
    self->earliest_pts = HB_MIN(self->earliest_pts, HB_MAX(pts, 0));
    self->has_video = true;
}

static hb_status_t write_packet(hb_work_t *work, hb_buffer_t *input, hb_error_t *error)
{
    muxer_t *self = (muxer_t *)work;
    AVPacket *packet = input->packet;
    const AVStream *stream = self->format->streams[hb_work_input_index(work)];
    if (is_unstorable_priming(self, stream, packet))
        return HB_OK;

    if (packet->pts != AV_NOPTS_VALUE && stream->codecpar->codec_type != AVMEDIA_TYPE_SUBTITLE)
        self->end_us =
            HB_MAX(self->end_us, av_rescale_q(packet->pts + packet->duration, packet->time_base, AV_TIME_BASE_Q));
    packet->stream_index = stream->index;
    av_packet_rescale_ts(packet, packet->time_base, stream->time_base);
    packet->time_base = stream->time_base;
    if (stream->index == 0)
        note_picture(self, packet->pts);
    if (self->job->mux == HB_MUX_MP4 && stream->index == 0 && is_too_long_for_mp4(packet))
        return hb_fail(
            error, HB_ERR_INVALID,
            "near %.0f s the source has too few pictures for MP4, which at its clock cannot span over %.0f s; "
            "write MKV, or use --cfr",
            (double)packet->pts * av_q2d(packet->time_base), INT32_MAX * av_q2d(packet->time_base));
    const hb_memory_watch_t watch = hb_watch_memory();
    return check_write(self, watch, av_write_frame(self->format, packet), error);
}

static hb_status_t write_trailer(hb_work_t *work, hb_error_t *error)
{
    muxer_t *self = (muxer_t *)work;
    if (!self->has_video)
        return hb_fail(error, HB_ERR_INVALID, "%s has no picture in the part that was to be encoded",
                       self->job->source);
    const hb_memory_watch_t watch = hb_watch_memory();
    int code = hb_tag_chapters(self->format, self->job->mux, self->late_chapters, self->late_chapter_count,
                               HB_MIN(self->length_us, self->end_us));
    if (code >= 0)
        code = av_write_trailer(self->format);
    avio_flush(self->format->pb);
    if (code >= 0 && self->job->mux == HB_MUX_MP4 && !self->destination->direct && self->earliest_pts < self->first_pts)
        code = hb_mp4_start_earlier(self->destination, self->first_pts, self->earliest_pts,
                                    self->format->streams[0]->time_base);
    return check_write(self, watch, code, error);
}

static void close_muxer(hb_work_t *work)
{
    muxer_t *self = (muxer_t *)work;
    if (self->format)
        hb_output_io_detach(self->format);
    avformat_free_context(self->format);
}

static int add_stream(AVFormatContext *format, const hb_job_t *job, const hb_track_t *track)
{
    AVStream *stream = avformat_new_stream(format, NULL);
    if (!stream)
        return AVERROR(ENOMEM);
    stream->time_base = track->time_base;
    stream->sample_aspect_ratio = track->codec->sample_aspect_ratio;
    stream->disposition = track->disposition;

    int code = avcodec_parameters_copy(stream->codecpar, track->codec);
    /* Apple's players take H.265 under no other tag, but it rules out parameter sets in the stream. */
    if (job->mux == HB_MUX_MP4 && track->codec->codec_id == AV_CODEC_ID_HEVC && !job->video.inline_parameter_sets &&
        !track->codec->codec_tag)
        stream->codecpar->codec_tag = MKTAG('h', 'v', 'c', '1');
    if (job->mux == HB_MUX_MP4 && track->codec->codec_id == AV_CODEC_ID_H264 && job->video.inline_parameter_sets)
        stream->codecpar->codec_tag = MKTAG('a', 'v', 'c', '3');
    if (code >= 0)
        code = av_dict_copy(&stream->metadata, track->tags, 0);
    if (code >= 0)
        code = av_dict_set(&stream->metadata, "language", track->language, 0);
    if (code >= 0)
        code = av_dict_set(&stream->metadata, "title", track->name, 0);
    /* Most players of MP4 show the handler's name. */
    if (code >= 0 && job->mux == HB_MUX_MP4)
        code = av_dict_set(&stream->metadata, "handler_name", track->name, 0);
    return code;
}

static int write_header(muxer_t *self, const hb_destination_t *destination)
{
    AVDictionary *options = NULL;
    int code = 0;
    /* Older releases of FFmpeg call FLAC, Opus and TrueHD in MP4 experimental. */
    if (self->job->mux == HB_MUX_MP4)
        self->format->strict_std_compliance = FF_COMPLIANCE_EXPERIMENTAL;
    /* A pipe cannot go back to write an index. */
    if (self->job->mux == HB_MUX_MP4 && !destination->seekable)
        code = av_dict_set(&options, "movflags", "frag_keyframe+delay_moov+default_base_moof", 0);
    else if (self->job->mux == HB_MUX_MP4 && self->job->optimize && !destination->direct)
        code = av_dict_set(&options, "movflags", "faststart", 0);
    if (code >= 0)
        code = avformat_write_header(self->format, &options);
    av_dict_free(&options);
    return code;
}

/* An MP4 lasts as long as its chapters do. Matroska's are better kept at the front, where every player finds them. */
static int place_chapters(muxer_t *self, const hb_muxer_params_t *params)
{
    if (!params->destination->seekable || (self->job->mux != HB_MUX_MP4 && !params->may_end_early))
        return hb_tag_chapters(self->format, self->job->mux, params->chapters, params->chapter_count,
                               params->length_us);
    self->late_chapters = params->chapters;
    self->late_chapter_count = params->chapter_count;
    self->length_us = params->length_us;
    return 0;
}

static int start_file(muxer_t *self, const hb_muxer_params_t *params)
{
    static const char *const formats[] = { [HB_MUX_MP4] = "mp4", [HB_MUX_MKV] = "matroska", [HB_MUX_WEBM] = "webm" };
    int code = avformat_alloc_output_context2(&self->format, NULL, formats[self->job->mux], self->job->destination);
    for (int i = 0; i < params->track_count && code >= 0; i++)
        code = add_stream(self->format, self->job, &params->tracks[i]);
    if (code >= 0)
        code = hb_tag_file(self->format, params);
    if (code >= 0)
        code = place_chapters(self, params);
    if (code >= 0)
        code = hb_output_io_attach(self->format, params->destination);
    return code < 0 ? code : write_header(self, params->destination);
}

hb_status_t hb_muxer_open(const hb_muxer_params_t *params, hb_work_t **work, hb_error_t *error)
{
    static const hb_work_class_t class = {
        .name = "muxer",
        .work = write_packet,
        .flush = write_trailer,
        .due = decoding_time_us,
        .close = close_muxer,
    };

    muxer_t *self = hb_work_create(&class, sizeof *self);
    if (!self)
        return hb_fail_memory(error);
    self->job = params->job;
    self->destination = params->destination;

    const hb_isolation_t host = hb_isolation_begin();
    int code = start_file(self, params);
    hb_isolation_end(&host);
    hb_status_t status =
        code >= 0 ? HB_OK
                  : hb_fail(error, HB_ERR_STARTUP, "cannot write %s: %s", self->job->destination, av_err2str(code));
    return hb_work_opened(&self->work, status, work);
}
