/* x264, through its own interface. */
#include "libhb/base/isolation.h"
#include "libhb/codec/encoder/x264_settings.h"

#include <libavcodec/avcodec.h>

#include <errno.h>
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
    /* For a lack of memory or of threads it gives no reason, or blames a file. */
    if (self->x264 ? !self->complaint[0] : errno == ENOMEM)
        status = hb_fail_memory(error);
    else if (self->complaint[0])
        hb_error_set(error, "x264: %s", self->complaint);
    else
        hb_error_set(error, "x264 cannot start its threads: %s", strerror(EAGAIN));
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

    hb_count_picture(self->tally, output.i_pts, (intptr_t)output.opaque, self->time_base);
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
        errno = 0;
        self->x264 = x264_encoder_open(&param);
        if (!self->x264)
            status = fail_with_complaint(self, HB_ERR_INVALID, error);
    }
    x264_param_cleanup(&param);
    return status;
}

static hb_status_t open_encoder(const hb_encoder_request_t *request, hb_tally_t *tally, AVCodecParameters *codec,
                                hb_work_t **work, hb_error_t *error)
{
    static const hb_work_class_t class = {
        .name = "video encoder", .work = encode, .flush = drain, .close = close_encoder
    };

    video_encoder_t *self = hb_work_create(&class, sizeof *self);
    if (!self)
        return hb_fail_memory(error);
    self->time_base = request->format->time_base;
    self->tally = tally;
    pthread_mutex_init(&self->complaint_lock, NULL);

    codec->codec_id = AV_CODEC_ID_H264;
    const hb_isolation_t host = hb_isolation_begin();
    hb_status_t status = start_x264(self, request->video, request->format, request->part, error);
    if (status == HB_OK)
        status = take_headers(self, codec, error);
    hb_isolation_end(&host);
    /* x264 sends it unasked where it repeats the headers. */
    if (request->part->continues || request->video->inline_parameter_sets)
        self->banner_size = 0;
    return hb_work_opened(&self->work, status, work);
}

static hb_status_t check_settings(const hb_encoder_request_t *request, hb_error_t *error)
{
    x264_param_t param = { 0 };
    const hb_isolation_t host = hb_isolation_begin();
    hb_status_t status =
        hb_x264_settings(request->video, request->format, request->part, HB_LOG_WARNING, &param, error);
    hb_isolation_end(&host);
    x264_param_cleanup(&param);
    return status;
}

static hb_encoder_traits_t traits_of(const hb_work_t *work)
{
    x264_param_t param;
    x264_encoder_parameters(((const video_encoder_t *)work)->x264, &param);
    return hb_x264_traits(&param);
}

const hb_encoder_library_t hb_x264_library = { .check = check_settings, .open = open_encoder, .traits = traits_of };
