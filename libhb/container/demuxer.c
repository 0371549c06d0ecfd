#include "libhb/container/demuxer.h"

#include "libhb/base/error.h"
#include "libhb/base/isolation.h"
#include "libhb/base/limits.h"
#include "libhb/base/log.h"
#include "libhb/base/parser.h"
#include "libhb/base/shortage.h"
#include "libhb/container/clock.h"
#include "libhb/container/file_size.h"
#include "libhb/container/mp4_view.h"
#include "libhb/container/reorder.h"

#include <libavcodec/avcodec.h>
#include <libavutil/avstring.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* A demuxer that has lost its place usually finds it again within a few tries. */
#define MAX_BAD_READS 100

/* How many frames after its decoding a frame may be shown. */
#define MAX_FRAME_DELAY 17

/* A program stream's packs need not start where its pictures do, so it is entered some pictures early. */
#define PROGRAM_STREAM_LEAD (512 * 1024)

struct hb_demuxer {
    hb_demuxer_params_t params;
    AVFormatContext *format;
    const AVFormatContext *opening; /* The same, while its header is read. */
    AVIOContext *view;              /* What it reads, unless that is the file itself. */
    bool has_large_header;
    hb_source_clock_t *clock; /* NULL if the format's clock cannot jump. */
    bool follows_landmarks;   /* They mend the times in the clock's place. */
    int64_t shift;            /* The latest that they gave. */
    bool is_matroska;
    bool shares_index; /* libavformat builds one as it reads, if the file has none; landmarks pass that on. */
    /* Set if the stream's palette or codec header may change along the way, where only reading finds it: the caller's
     * landmarks, or else the demuxer's own. */
    hb_landmarks_t *headers;
    bool is_marked_by_use; /* libavformat now has state that a seek may not reset. */
    hb_reorder_t reorder;
    AVPacket *pending; /* Read by a seek. */
};

/* A source is one file: only then can the output be kept from replacing a part of it, and a missing part be noticed. */
static bool is_playlist(const char *path)
{
    char *url = av_asprintf("file:%s", path);
    AVIOContext *io = NULL;
    const AVInputFormat *format = NULL;
    if (url && avio_open(&io, url, AVIO_FLAG_READ) >= 0)
        av_probe_input_buffer2(io, &format, url, NULL, 0, 0);
    avio_closep(&io);
    av_free(url);
    return format && av_match_name(format->name, "concat,dash,hls,imf");
}

static hb_status_t check_file(const char *path, hb_error_t *error)
{
    struct stat file;
    if (stat(path, &file) != 0)
        return hb_fail(error, HB_ERR_INVALID, "cannot read %s: %s", path, strerror(errno));
    if (S_ISDIR(file.st_mode))
        return hb_fail(error, HB_ERR_INVALID, "%s is a folder, not a video file", path);
    if (!S_ISREG(file.st_mode))
        return hb_fail(error, HB_ERR_INVALID, "%s is a pipe or a device; the source must be an ordinary file", path);
    if (file.st_size == 0)
        return hb_fail(error, HB_ERR_INVALID, "%s is empty", path);
    if (is_playlist(path))
        return hb_fail(error, HB_ERR_INVALID, "%s is a playlist, not a video file; join its parts into one file first",
                       path);
    return HB_OK;
}

/* libavformat reads all of a Matroska file's attachments into memory as it opens it. */
static bool header_is_too_large(const AVFormatContext *format)
{
    return format && format->iformat && format->pb && format->pb->bytes_read > HB_MAX_MATROSKA_HEADER_BYTES &&
           av_match_name("matroska", format->iformat->name);
}

static int is_interrupted(void *opaque)
{
    hb_demuxer_t *self = opaque;
    const AVIOInterruptCB *interrupt = &self->params.interrupt;
    self->has_large_header |= self->opening && header_is_too_large(self->opening);
    const bool stops = self->has_large_header || (interrupt->callback && interrupt->callback(interrupt->opaque));
    self->is_marked_by_use |= stops;
    return stops;
}

static int open_local_file(hb_demuxer_t *self)
{
    char *url = av_asprintf("file:%s", self->params.path);
    AVDictionary *options = NULL;
    int code = AVERROR(ENOMEM);
    /* The whitelist also binds whatever a source refers to; and "%d" in an image's name is no pattern. */
    if (url && av_dict_set(&options, "protocol_whitelist", "file", 0) >= 0 &&
        av_dict_set(&options, "pattern_type", "none", 0) >= 0 && (self->format = avformat_alloc_context())) {
        self->format->interrupt_callback = (AVIOInterruptCB){ is_interrupted, self };
        self->format->pb = self->view;
        /* At its own limit libavformat claims to be out of memory, or leaves tracks out. */
        self->format->max_streams = 64 * HB_MAX_SOURCE_TRACKS;
        self->opening = self->format;
        const hb_isolation_t host = hb_isolation_begin();
        code = avformat_open_input(&self->format, url, NULL, &options);
        hb_isolation_end(&host);
        self->opening = NULL;
    }
    av_dict_free(&options);
    av_free(url);
    return code;
}

static void close_format(hb_demuxer_t *self)
{
    av_packet_free(&self->pending);
    hb_reorder_clear(&self->reorder);
    avformat_close_input(&self->format);
    hb_mp4_view_close(&self->view);
    free(self->clock);
    self->clock = NULL;
    self->follows_landmarks = self->is_marked_by_use = false;
}

static bool open_through_view(hb_demuxer_t *self)
{
    const int wanted = self->params.stream_index;
    if (wanted != HB_ALL_STREAMS)
        self->view = hb_mp4_view_open(self->params.path, wanted, &(AVIOInterruptCB){ is_interrupted, self });
    /* Cover art is a stream but no track, so the wrong one may have been left to see. */
    if (self->view && open_local_file(self) >= 0 && wanted < (int)self->format->nb_streams &&
        avformat_index_get_entries_count(self->format->streams[wanted]) > 0)
        return true;
    close_format(self);
    return false;
}

static hb_status_t check_limits(const AVFormatContext *format, const char *path, hb_error_t *error)
{
    HB_TRY(hb_check_count(path, format->nb_streams, HB_MAX_SOURCE_TRACKS, "tracks and attachments", error));
    HB_TRY(hb_check_count(path, format->nb_chapters, HB_MAX_CHAPTERS, "chapters", error));
    for (unsigned i = 0; i < format->nb_streams; i++) {
        const AVStream *stream = format->streams[i];
        if (stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO && !(stream->disposition & AV_DISPOSITION_ATTACHED_PIC))
            HB_TRY(hb_check_picture_size(path, stream->codecpar->width, stream->codecpar->height, error));
    }
    return HB_OK;
}

/* The probe decodes pictures, which must not be of any size that they like. */
static hb_status_t probe_streams(AVFormatContext *format, const char *path, hb_error_t *error)
{
    const unsigned count = format->nb_streams;
    AVDictionary **options = (AVDictionary **)calloc(count + 1, sizeof(AVDictionary *));
    int code = options ? 0 : AVERROR(ENOMEM);
    for (unsigned i = 0; i < count && code >= 0; i++)
        code = av_dict_set_int(&options[i], "max_pixels", HB_MAX_PIXELS, 0);
    if (code >= 0)
        code = avformat_find_stream_info(format, options);
    for (unsigned i = 0; options && i < count; i++)
        av_dict_free(&options[i]);
    free((void *)options);
    if (code == AVERROR(ENOMEM))
        return hb_fail_memory(error);
    return code >= 0 ? check_limits(format, path, error)
                     : hb_fail(error, HB_ERR_INVALID, "cannot read the streams of %s: %s", path, av_err2str(code));
}

static void ignore_stream(AVStream *stream)
{
    stream->discard = AVDISCARD_ALL;
    /* Or every reader would hold a copy of every font. */
    if (stream->codecpar->codec_type == AVMEDIA_TYPE_ATTACHMENT) {
        av_freep((void *)&stream->codecpar->extradata);
        stream->codecpar->extradata_size = 0;
    }
}

static hb_status_t read_header(hb_demuxer_t *self, hb_error_t *error)
{
    const char *path = self->params.path;
    const int wanted = self->params.stream_index;

    close_format(self);
    int code = open_through_view(self) ? 0 : open_local_file(self);
    if (self->has_large_header)
        return hb_fail(error, HB_ERR_INVALID,
                       "%s has too many bytes of fonts and other attachments; the limit is %d MiB", path,
                       HB_MAX_MATROSKA_HEADER_BYTES >> 20);
    bool is_unparsable = code == AVERROR_INVALIDDATA || code == AVERROR_EOF || code == AVERROR(EINVAL);
    if ((is_unparsable || code == AVERROR(EIO)) && hb_file_is_cut_short(NULL, path))
        return hb_fail(error, HB_ERR_INVALID, "%s is truncated and has lost its index, so none of it can be read",
                       path);
    if (is_unparsable)
        return hb_fail(error, HB_ERR_INVALID, "%s is not a video file, or its header is missing or damaged", path);
    if (code < 0)
        return hb_fail(error, HB_ERR_INVALID, "cannot read %s: %s", path, av_err2str(code));

    /* Other formats need the probe to find their streams and to work out their timestamps. */
    AVFormatContext *format = self->format;
    self->is_matroska = av_match_name("matroska", format->iformat->name);
    self->shares_index = self->params.landmarks && (self->is_matroska || av_match_name("flv", format->iformat->name));
    bool has_full_header = self->is_matroska || av_match_name("mov", format->iformat->name);
    HB_TRY(check_limits(format, path, error));
    if (wanted == HB_ALL_STREAMS || !has_full_header)
        HB_TRY(probe_streams(format, path, error));
    if (wanted >= (int)format->nb_streams)
        return hb_fail(error, HB_ERR_INVALID, "%s has changed since it was scanned", path);

    if (format->iformat->flags & AVFMT_TS_DISCONT) {
        self->clock = hb_source_clock_create((int)format->nb_streams);
        return self->clock ? HB_OK : hb_fail_memory(error);
    }
    for (int i = 0; i < (int)format->nb_streams; i++) {
        if (wanted != HB_ALL_STREAMS && i != wanted)
            ignore_stream(format->streams[i]);
    }
    return HB_OK;
}

static hb_status_t watch_headers(hb_demuxer_t *self, hb_error_t *error)
{
    const hb_demuxer_params_t *params = &self->params;
    if (params->stream_index == HB_ALL_STREAMS)
        return HB_OK;
    const AVCodecParameters *codec = self->format->streams[params->stream_index]->codecpar;
    const bool has_palette = codec->codec_type == AVMEDIA_TYPE_VIDEO && codec->format == AV_PIX_FMT_PAL8;
    if (!has_palette && !av_match_name("flv", self->format->iformat->name))
        return HB_OK;
    self->headers = params->landmarks ? params->landmarks : hb_landmarks_create();
    return self->headers ? HB_OK : hb_fail_memory(error);
}

static bool notes_headers(const hb_demuxer_t *self)
{
    return self->headers && (self->params.notes_landmarks || !self->params.landmarks);
}

/* Starts at the beginning of the file, again if need be. */
static hb_status_t open_format(hb_demuxer_t *self, hb_error_t *error)
{
    const hb_memory_watch_t watch = hb_watch_memory();
    return hb_memory_overrule(watch, read_header(self, error), error);
}

hb_status_t hb_demuxer_open(const hb_demuxer_params_t *params, hb_demuxer_t **demuxer, hb_error_t *error)
{
    /* All work starts by opening a source. */
    hb_log_claim_ffmpeg();
    HB_TRY(check_file(params->path, error));
    hb_demuxer_t *self = calloc(1, sizeof *self);
    if (!self)
        return hb_fail_memory(error);
    self->params = *params;

    hb_status_t status = open_format(self, error);
    if (status == HB_OK)
        status = watch_headers(self, error);
    if (status != HB_OK)
        hb_demuxer_close(&self);
    *demuxer = self;
    return status;
}

const AVFormatContext *hb_demuxer_format(const hb_demuxer_t *demuxer)
{
    return demuxer->format;
}

/* False if memory ran out. */
static bool mend_times(hb_demuxer_t *self, const AVStream *stream, AVPacket *packet)
{
    const hb_demuxer_params_t *params = &self->params;
    const int64_t stated = hb_packet_time(packet);
    if (!self->clock || stated == AV_NOPTS_VALUE)
        return true;

    if (!self->follows_landmarks) {
        hb_source_clock_mend(self->clock, stream, packet);
        return !params->notes_landmarks || stream->index != params->stream_index ||
               hb_landmarks_note(params->landmarks, packet, hb_packet_time(packet) - stated);
    }
    if (packet->pos >= 0 && stream->index == params->stream_index)
        self->shift = hb_landmarks_shift_at(params->landmarks, packet->pos);
    if (packet->pts != AV_NOPTS_VALUE)
        packet->pts += self->shift;
    if (packet->dts != AV_NOPTS_VALUE)
        packet->dts += self->shift;
    return true;
}

/* False if memory ran out. */
static bool note_index_entry(hb_demuxer_t *self, AVStream *stream, const AVPacket *packet)
{
    const hb_demuxer_params_t *params = &self->params;
    if (!self->shares_index || !params->notes_landmarks || stream->index != params->stream_index ||
        !(packet->flags & AV_PKT_FLAG_KEY))
        return true;
    const AVIndexEntry *entry =
        avformat_index_get_entry_from_timestamp(stream, hb_packet_time(packet), AVSEEK_FLAG_BACKWARD);
    return !entry || hb_landmarks_note_index_entry(params->landmarks, entry->pos, entry->timestamp);
}

/* libavformat sends these when they change, and takes it that the same decoder still listens after a seek. */
static bool is_said_once(const AVPacket *packet)
{
    return av_packet_get_side_data(packet, AV_PKT_DATA_NEW_EXTRADATA, NULL) ||
           av_packet_get_side_data(packet, AV_PKT_DATA_PALETTE, NULL);
}

static int read_wanted(hb_demuxer_t *self, AVPacket *packet)
{
    const AVIOInterruptCB *interrupt = &self->params.interrupt;
    bool has_skipped = false;
    for (int bad_reads = 0; bad_reads < MAX_BAD_READS;) {
        if (interrupt->callback && interrupt->callback(interrupt->opaque))
            break;

        const hb_memory_watch_t watch = hb_watch_memory();
        int code = av_read_frame(self->format, packet);
        if (hb_memory_ran_out(watch))
            return AVERROR(ENOMEM);
        if (code == AVERROR_EOF || code == AVERROR_EXIT)
            break;
        self->is_marked_by_use |= code < 0 || is_said_once(packet);
        if (code == AVERROR(ENOMEM))
            return code;
        if (code < 0) {
            /* Demuxers also say EIO of data that they cannot parse; only the file's own error is the disk's. */
            const AVIOContext *io = self->format->pb;
            if (io && io->error < 0 && io->error != AVERROR_EOF && io->error != AVERROR_EXIT)
                return io->error;
            bad_reads++;
            has_skipped |= code != AVERROR(EAGAIN);
            continue;
        }

        AVStream *stream = self->format->streams[packet->stream_index];
        if (!mend_times(self, stream, packet) || !note_index_entry(self, stream, packet))
            return AVERROR(ENOMEM);
        if (packet->size > 0 &&
            (self->params.stream_index == HB_ALL_STREAMS || self->params.stream_index == stream->index)) {
            packet->time_base = stream->time_base;
            packet->flags |= has_skipped ? AV_PKT_FLAG_CORRUPT : 0;
            return !notes_headers(self) || hb_landmarks_note_headers(self->headers, packet) ? 0 : AVERROR(ENOMEM);
        }
        av_packet_unref(packet);
    }

    const AVIOContext *io = self->format->pb;
    return io && io->error == AVERROR(EIO) ? io->error : AVERROR_EOF;
}

/* Sets *ended instead if there is no next packet. */
static hb_status_t queue_packet(hb_demuxer_t *self, bool *ended, hb_error_t *error)
{
    AVPacket *packet = av_packet_alloc();
    int code = packet ? read_wanted(self, packet) : AVERROR(ENOMEM);
    if (code < 0) {
        av_packet_free(&packet);
        *ended = code == AVERROR_EOF;
        return *ended ? HB_OK
                      : hb_fail(error, HB_ERR_FAILED, "cannot read %s: %s", self->params.path, av_err2str(code));
    }

    /* Matroska stores pre-roll at negative times, which libavformat hands over as no time at all. */
    if (self->is_matroska && hb_packet_time(packet) == AV_NOPTS_VALUE)
        packet->flags |= AV_PKT_FLAG_DISCARD;
    hb_reorder_push(&self->reorder, self->format->streams[packet->stream_index], packet);
    return HB_OK;
}

hb_status_t hb_demuxer_read(hb_demuxer_t *self, AVPacket **packet, hb_error_t *error)
{
    *packet = self->pending;
    self->pending = NULL;
    if (*packet)
        return HB_OK;

    for (bool ended = false; !(*packet = hb_reorder_pop(&self->reorder, ended)) && !ended;)
        HB_TRY(queue_packet(self, &ended, error));
    return HB_OK;
}

/* A packet that only says when it is decoded, as in AVI, is taken to be shown as late as it can be. */
static bool is_shown_after(const AVPacket *packet, int64_t time_us)
{
    int64_t time = packet->pts;
    if (time == AV_NOPTS_VALUE && packet->dts != AV_NOPTS_VALUE)
        time = av_sat_add64(packet->dts, MAX_FRAME_DELAY * av_clip64(packet->duration, 1, INT32_MAX));
    return time != AV_NOPTS_VALUE && av_compare_ts(time, packet->time_base, time_us, AV_TIME_BASE_Q) > 0;
}

static hb_status_t seek_by_reading(hb_demuxer_t *self, int64_t time_us, hb_error_t *error)
{
    AVPacket *packet;
    int64_t to_skip = 0;
    hb_log(HB_LOG_VERBOSE, "the source is read from its start to find a place in it");
    HB_TRY(open_format(self, error));
    for (int64_t index = 0;; index++) {
        HB_TRY(hb_demuxer_read(self, &packet, error));
        if (!packet)
            break;
        bool is_key = packet->flags & AV_PKT_FLAG_KEY, is_late = is_shown_after(packet, time_us);
        if (is_key && !is_late && hb_packet_time(packet) != AV_NOPTS_VALUE)
            to_skip = index;
        av_packet_free(&packet);
        if (is_key && is_late)
            break;
    }

    HB_TRY(open_format(self, error));
    for (; to_skip > 0; to_skip--) {
        HB_TRY(hb_demuxer_read(self, &packet, error));
        av_packet_free(&packet);
    }
    return HB_OK;
}

hb_status_t hb_demuxer_read_keyframe(hb_demuxer_t *self, AVPacket **packet, hb_error_t *error)
{
    *packet = NULL;
    do {
        av_packet_free(packet);
        HB_TRY(hb_demuxer_read(self, packet, error));
    } while (*packet && !((*packet)->flags & AV_PKT_FLAG_KEY));
    return HB_OK;
}

static hb_status_t seek_keyframe(hb_demuxer_t *self, int64_t time_us, hb_error_t *error)
{
    if (self->clock || notes_headers(self) || (self->format->iformat->flags & AVFMT_NOTIMESTAMPS))
        return seek_by_reading(self, time_us, error);

    /* An index may go by decoding time, or be wrong: check where the seek landed, and aim earlier until it is right. */
    for (int64_t lead_us = 0; lead_us < INT64_C(600) * AV_TIME_BASE; lead_us = lead_us * 4 + AV_TIME_BASE / 2) {
        if (!hb_demuxer_skim(self, time_us - lead_us))
            break;
        AVPacket *keyframe;
        HB_TRY(hb_demuxer_read_keyframe(self, &keyframe, error));
        self->pending = keyframe;
        if (self->pending && hb_packet_time(self->pending) != AV_NOPTS_VALUE && !is_shown_after(self->pending, time_us))
            return HB_OK;
        /* MP4 and Matroska would not give these a second time. */
        if (keyframe && !self->headers &&
            (av_packet_get_side_data(keyframe, AV_PKT_DATA_PALETTE, NULL) ||
             av_packet_get_side_data(keyframe, AV_PKT_DATA_NEW_EXTRADATA, NULL)))
            HB_TRY(open_format(self, error));
    }
    return seek_by_reading(self, time_us, error);
}

/* H.264 may refresh its picture a strip at a time. A keyframe then only starts that, and is no intra frame. */
static bool starts_gradual_refresh(const AVCodecParameters *codec, const AVPacket *keyframe)
{
    if (codec->codec_id != AV_CODEC_ID_H264)
        return false;
    hb_parser_t parser = { 0 };
    hb_error_t ignored;
    const AVCodecParserContext *found =
        hb_parser_open(&parser, codec, &ignored) == HB_OK ? hb_parser_read(&parser, keyframe) : NULL;
    const bool is_gradual = !found || found->pict_type != AV_PICTURE_TYPE_I;
    hb_parser_close(&parser);
    return is_gradual;
}

/* Leaves the keyframe pending, if there is a landmark and the file gives the same packet there as it did before. */
static hb_status_t seek_by_landmark(hb_demuxer_t *self, int64_t time_us, hb_error_t *error)
{
    const hb_demuxer_params_t *params = &self->params;
    const AVRational time_base = self->format->streams[params->stream_index]->time_base;
    av_packet_free(&self->pending);
    hb_reorder_clear(&self->reorder);

    const char *format = self->format->iformat->name;
    const int64_t pts = av_rescale_q_rnd(time_us, AV_TIME_BASE_Q, time_base, AV_ROUND_DOWN);
    hb_landmark_t mark;
    if (!av_match_name(format, "mpegts,mpeg") || !hb_landmarks_find(params->landmarks, pts, &mark))
        return HB_OK;
    const int64_t lead = strcmp(format, "mpeg") == 0 ? FFMIN(mark.position, PROGRAM_STREAM_LEAD) : 0;
    if (av_seek_frame(self->format, -1, mark.position - lead, AVSEEK_FLAG_BYTE) < 0)
        return HB_OK;
    self->follows_landmarks = true;

    AVPacket *keyframe = NULL;
    do {
        av_packet_free(&keyframe);
        HB_TRY(hb_demuxer_read_keyframe(self, &keyframe, error));
    } while (keyframe && keyframe->pos < mark.position);
    if (keyframe && keyframe->pts == mark.pts && keyframe->size == mark.size)
        self->pending = keyframe;
    else
        av_packet_free(&keyframe);
    return HB_OK;
}

static hb_status_t seek_entry(hb_demuxer_t *self, int64_t time_us, hb_error_t *error)
{
    if (self->clock && self->params.landmarks && !self->params.notes_landmarks) {
        HB_TRY(seek_by_landmark(self, time_us, error));
        if (self->pending)
            return HB_OK;
    }
    AVPacket *keyframe;
    HB_TRY(seek_keyframe(self, time_us, error));
    HB_TRY(hb_demuxer_read(self, &keyframe, error));
    self->pending = keyframe;
    if (!keyframe || hb_packet_time(keyframe) == AV_NOPTS_VALUE ||
        !starts_gradual_refresh(self->format->streams[keyframe->stream_index]->codecpar, keyframe))
        return HB_OK;

    /* A refresh is complete by the time the next one starts. */
    int64_t before = av_sat_sub64(hb_packet_time(keyframe), 1);
    return seek_keyframe(self, av_rescale_q(before, keyframe->time_base, AV_TIME_BASE_Q), error);
}

hb_status_t hb_demuxer_seek(hb_demuxer_t *self, int64_t time_us, hb_error_t *error)
{
    AVPacket *first;
    HB_TRY(seek_entry(self, time_us, error));
    HB_TRY(hb_demuxer_read(self, &first, error));
    self->pending = first;
    return !first || !self->headers || hb_landmarks_restore_headers(self->headers, first) ? HB_OK
                                                                                          : hb_fail_memory(error);
}

bool hb_demuxer_skim(hb_demuxer_t *self, int64_t time_us)
{
    av_packet_free(&self->pending);
    hb_reorder_clear(&self->reorder);
    /* Indexes are kept for the picture, so that is what sound is sought by too. */
    int index = self->params.stream_index;
    AVStream *stream = index == HB_ALL_STREAMS ? NULL : self->format->streams[index];
    if (!stream || stream->codecpar->codec_type != AVMEDIA_TYPE_VIDEO)
        return av_seek_frame(self->format, -1, time_us, AVSEEK_FLAG_BACKWARD) >= 0;

    /* libavformat reads on from the last entry that it has, which would be the start of the file. */
    const int64_t time = av_rescale_q_rnd(time_us, AV_TIME_BASE_Q, stream->time_base, AV_ROUND_DOWN);
    hb_landmark_t mark;
    if (self->shares_index && hb_landmarks_find(self->params.landmarks, time, &mark))
        av_add_index_entry(stream, mark.position, mark.pts, 0, 0, AVINDEX_KEYFRAME);
    return av_seek_frame(self->format, index, time, AVSEEK_FLAG_BACKWARD) >= 0;
}

bool hb_demuxer_set_aside(hb_demuxer_t *self)
{
    self->params.interrupt = (AVIOInterruptCB){ 0 };
    if (!self->format || self->is_marked_by_use)
        return false;
    /* Other formats take no longer to open for being long. */
    const char *names = self->format->iformat->name;
    return self->is_matroska || av_match_name("mov", names) || av_match_name("avi", names);
}

void hb_demuxer_take_over(hb_demuxer_t *self, AVIOInterruptCB interrupt)
{
    self->params.interrupt = interrupt;
}

void hb_demuxer_close(hb_demuxer_t **demuxer)
{
    if (!*demuxer)
        return;
    close_format(*demuxer);
    if (!(*demuxer)->params.landmarks)
        hb_landmarks_close(&(*demuxer)->headers);
    free(*demuxer);
    *demuxer = NULL;
}
