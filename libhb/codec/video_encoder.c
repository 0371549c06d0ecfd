#include "libhb/codec/video_encoder.h"

#include "libhb/base/log.h"
#include "libhb/codec/x264_settings.h"

#include <libavcodec/avcodec.h>

#include <pthread.h>
#include <stdio.h>
#include <string.h>

typedef struct video_encoder {
    hb_work_t work;
    x264_t *x264;
    AVRational time_base;
    hb_tally_t *tally;

    /* x264 names itself and its settings in a message that belongs before the first picture, not in the header. */
    uint8_t *banner;
    int banner_size;

    pthread_mutex_t complaint_lock;
    char complaint[256]; /* x264's latest error. */
} video_encoder_t;

HB_PRINTF(3, 0) static void log_from_x264(void *opaque, int level, const char *format, va_list args)
{
    video_encoder_t *self = opaque;
    if (level != X264_LOG_ERROR) {
        hb_log_foreign(HB_LOG_VERBOSE, "x264", format, args);
        return;
    }
    pthread_mutex_lock(&self->complaint_lock);
    vsnprintf(self->complaint, sizeof self->complaint, format, args);
    self->complaint[strcspn(self->complaint, "\n")] = '\0';
    pthread_mutex_unlock(&self->complaint_lock);
}

static hb_status_t fail_with_complaint(video_encoder_t *self, hb_status_t status, hb_error_t *error)
{
    pthread_mutex_lock(&self->complaint_lock);
    hb_error_set(error, "x264: %s", self->complaint[0] ? self->complaint : "failed without a reason");
    pthread_mutex_unlock(&self->complaint_lock);
    return status;
}

static AVPacket *make_packet(video_encoder_t *self, const uint8_t *data, int size, const x264_picture_t *picture)
{
    AVPacket *packet = av_packet_alloc();
    if (!packet || av_new_packet(packet, self->banner_size + size) < 0) {
        av_packet_free(&packet);
        return NULL;
    }
    /* An access unit delimiter, if there is one, must stay first. */
    static const uint8_t delimiter[] = { 0, 0, 0, 1, NAL_AUD };
    int lead = size > 6 && memcmp(data, delimiter, sizeof delimiter) == 0 ? 6 : 0;
    memcpy(packet->data, data, lead);
    if (self->banner_size > 0)
        memcpy(packet->data + lead, self->banner, self->banner_size);
    memcpy(packet->data + lead + self->banner_size, data + lead, size - lead);
    self->banner_size = 0;

    packet->time_base = self->time_base;
    packet->pts = picture->i_pts;
    packet->dts = picture->i_dts;
    packet->duration = (intptr_t)picture->opaque;
    packet->flags = picture->b_keyframe ? AV_PKT_FLAG_KEY : 0;
    return packet;
}

static hb_status_t run_x264(video_encoder_t *self, x264_picture_t *input, hb_error_t *error)
{
    x264_nal_t *units;
    int unit_count;
    x264_picture_t output;
    int size = x264_encoder_encode(self->x264, &units, &unit_count, input, &output);
    if (size <= 0)
        return size == 0 ? HB_OK : fail_with_complaint(self, HB_ERR_FAILED, error);

    self->tally->frames++;
    self->tally->encoded_us += av_rescale_q((intptr_t)output.opaque, self->time_base, AV_TIME_BASE_Q);
    self->tally->end_us = HB_MAX(self->tally->end_us,
                                 av_rescale_q(output.i_pts + (intptr_t)output.opaque, self->time_base, AV_TIME_BASE_Q));
    /* The units of one call lie one after another. */
    return hb_work_emit(&self->work, hb_buffer_from_packet(make_packet(self, units[0].p_payload, size, &output)),
                        error);
}

static hb_status_t encode(hb_work_t *work, hb_buffer_t *input, hb_error_t *error)
{
    const hb_format_t format = input->picture.shape.format;
    x264_picture_t picture;
    x264_picture_init(&picture);
    picture.i_pts = input->pts;
    picture.i_type = input->force_keyframe ? X264_TYPE_IDR : X264_TYPE_AUTO;
    /* Never dereferenced: it is all that x264 carries from a picture to its packet. */
    picture.opaque = (void *)(intptr_t)input->duration; /* NOLINT(performance-no-int-to-ptr) */

    picture.img.i_csp =
        (format.interleaved ? X264_CSP_NV12 : X264_CSP_I420) | (format.depth > 8 ? X264_CSP_HIGH_DEPTH : 0);
    picture.img.i_plane = hb_plane_count(format);
    for (int plane = 0; plane < picture.img.i_plane; plane++) {
        picture.img.plane[plane] = input->picture.data[plane];
        picture.img.i_stride[plane] = (int)input->picture.stride[plane];
    }
    return run_x264((video_encoder_t *)work, &picture, error);
}

static hb_status_t drain(hb_work_t *work, hb_error_t *error)
{
    video_encoder_t *self = (video_encoder_t *)work;
    while (x264_encoder_delayed_frames(self->x264) > 0 && !hb_work_is_stopped(work))
        HB_TRY(run_x264(self, NULL, error));
    return HB_OK;
}

static void close_encoder(hb_work_t *work)
{
    video_encoder_t *self = (video_encoder_t *)work;
    if (self->x264)
        x264_encoder_close(self->x264);
    av_free(self->banner);
    pthread_mutex_destroy(&self->complaint_lock);
}

static hb_status_t take_headers(video_encoder_t *self, AVCodecParameters *codec, hb_error_t *error)
{
    x264_nal_t *units;
    int unit_count;
    int size = x264_encoder_headers(self->x264, &units, &unit_count);
    if (size < 0)
        return fail_with_complaint(self, HB_ERR_STARTUP, error);

    codec->extradata = av_mallocz(size + AV_INPUT_BUFFER_PADDING_SIZE);
    self->banner = av_malloc(size);
    if (!codec->extradata || !self->banner)
        return hb_fail_memory(error);
    for (const x264_nal_t *unit = units; unit < units + unit_count; unit++) {
        uint8_t *data = unit->i_type == NAL_SEI ? self->banner : codec->extradata;
        int *used = unit->i_type == NAL_SEI ? &self->banner_size : &codec->extradata_size;
        memcpy(data + *used, unit->p_payload, unit->i_payload);
        *used += unit->i_payload;
    }
    return HB_OK;
}

static void describe_stream(const hb_video_format_t *format, AVCodecParameters *codec)
{
    codec->codec_type = AVMEDIA_TYPE_VIDEO;
    codec->codec_id = AV_CODEC_ID_H264;
    codec->format = format->depth > 8 ? AV_PIX_FMT_YUV420P10 : AV_PIX_FMT_YUV420P;
    codec->width = format->width;
    codec->height = format->height;
    codec->sample_aspect_ratio = format->sar;
    if (format->interlace == HB_PROGRESSIVE)
        codec->field_order = AV_FIELD_PROGRESSIVE;
    else
        codec->field_order = format->interlace == HB_TOP_FIELD_FIRST ? AV_FIELD_TT : AV_FIELD_BB;
    codec->color_primaries = format->color.primaries;
    codec->color_trc = format->color.transfer;
    codec->color_space = format->color.matrix;
    codec->color_range = format->color.range;
    codec->chroma_location = format->color.chroma_location;
}

static hb_status_t start_x264(video_encoder_t *self, const hb_job_video_t *video, const hb_video_format_t *format,
                              const hb_encoder_part_t *part, hb_error_t *error)
{
    x264_param_t param;
    hb_status_t status = hb_x264_settings(video, format, part, HB_LOG_DEBUG, &param, error);
    if (status == HB_OK) {
        x264_zone_t opening;
        if (part->continues || part->pass == HB_PASS_FIRST)
            hb_x264_favor_first_picture(&param, &opening);
        param.pf_log = log_from_x264;
        param.p_log_private = self;
        self->x264 = x264_encoder_open(&param);
        if (!self->x264)
            status = fail_with_complaint(self, HB_ERR_INVALID, error);
    }
    x264_param_cleanup(&param);
    return status;
}

hb_status_t hb_video_encoder_open(const hb_job_video_t *video, const hb_video_format_t *format,
                                  const hb_encoder_part_t *part, hb_tally_t *tally, AVCodecParameters *codec,
                                  hb_work_t **work, hb_error_t *error)
{
    static const hb_work_class_t class = {
        .name = "video encoder", .work = encode, .flush = drain, .close = close_encoder
    };

    video_encoder_t *self = hb_work_create(&class, sizeof *self);
    if (!self)
        return hb_fail_memory(error);
    self->time_base = format->time_base;
    self->tally = tally;
    pthread_mutex_init(&self->complaint_lock, NULL);

    describe_stream(format, codec);
    hb_status_t status = start_x264(self, video, format, part, error);
    if (status == HB_OK)
        status = take_headers(self, codec, error);
    if (part->continues)
        self->banner_size = 0;
    return hb_work_opened(&self->work, status, work);
}

hb_status_t hb_video_encoder_check(const hb_job_video_t *video, const hb_video_format_t *format, hb_error_t *error)
{
    x264_param_t param = { 0 };
    hb_status_t status = hb_x264_settings(video, format, &(hb_encoder_part_t){ 0 }, HB_LOG_WARNING, &param, error);
    x264_param_cleanup(&param);
    return status;
}

hb_status_t hb_video_encoder_probe(const hb_job_video_t *video, const hb_video_format_t *format,
                                   AVCodecParameters *codec, hb_encoder_traits_t *traits, hb_error_t *error)
{
    hb_work_t *work;
    HB_TRY(hb_video_encoder_open(video, format, &(hb_encoder_part_t){ .threads = 1, .stitchable = true }, NULL, codec,
                                 &work, error));
    x264_param_t param;
    x264_encoder_parameters(((video_encoder_t *)work)->x264, &param);
    *traits = hb_x264_traits(&param);
    hb_work_close(&work);
    return HB_OK;
}
