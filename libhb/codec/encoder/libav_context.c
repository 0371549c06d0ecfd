#include "libhb/codec/encoder/libav_context.h"
#include "libhb/base/ffmpeg.h"
#include "libhb/base/isolation.h"

#include <libavutil/avstring.h>
#include <libavutil/file.h>
#include <libavutil/opt.h>

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* What libavcodec says while an encoder opens. Of a library's settings that it cannot parse it only warns. */
typedef struct complaints {
    const hb_job_video_t *video;
    hb_log_level_t notice;
    char first_error[256];
    char bad_setting[256];
} complaints_t;

/* Every SVT-AV1 encoder fills one process-wide table of processors as it opens, and frees it as it closes. */
static pthread_mutex_t life_cycle_lock = PTHREAD_MUTEX_INITIALIZER;

bool hb_setting(AVDictionary **settings, const char *name, const char *format, ...)
{
    char *value;
    va_list args;
    va_start(args, format);
    const int length = vasprintf(&value, format, args);
    va_end(args);
    if (length < 0)
        return false;
    const int code = av_dict_set(settings, name, value, 0);
    free(value);
    return code >= 0;
}

static void warn_of_unknown(const complaints_t *complaints, const char *name, int length)
{
    hb_log(complaints->notice, "%s has no option '%.*s'; it is ignored", complaints->video->encoder->name, length,
           name);
}

static void hear(void *opaque, bool is_error, const char *text)
{
    complaints_t *self = opaque;
    const char *rest;
    if (av_strstart(text, "Unknown option: ", &rest))
        warn_of_unknown(self, rest, (int)strlen(rest) - 1);
    else if (av_strstart(text, "Invalid value for ", &rest))
        snprintf(self->bad_setting, sizeof self->bad_setting, "%.*s", (int)strlen(rest) - 1, rest);
    else if (av_strstart(text, "Error parsing option ",
                         &rest)) /* SVT-AV1 does not say whether name or value is wrong. */
        hb_log(self->notice, "%s does not take the option %.*s; it is ignored", self->video->encoder->name,
               (int)strlen(rest) - 1, rest);
    else if (is_error && !self->first_error[0])
        av_strlcpy(self->first_error, text, sizeof self->first_error);
}

static void describe_pictures(AVCodecContext *context, const hb_video_format_t *format)
{
    context->width = format->width;
    context->height = format->height;
    context->pix_fmt = hb_planar_pixel_format(format->depth);
    context->sample_aspect_ratio = format->sar;
    context->color_primaries = format->color.primaries;
    context->color_trc = format->color.transfer;
    context->colorspace = format->color.matrix;
    context->color_range = format->color.range;
    context->chroma_sample_location = format->color.chroma_location;
    context->time_base = format->time_base;
    context->framerate = format->frame_rate;
}

/* A library that is told of larger pictures than it gets reads past them. */
static bool is_reserved(const hb_libav_encoder_t *encoder, const char *name)
{
    /* x265 takes leading dashes, and underscores for the others. */
    char usual[32];
    av_strlcpy(usual, name + strspn(name, "-"), sizeof usual);
    for (char *underscore; (underscore = strchr(usual, '_'));)
        *underscore = '-';
    return av_match_name(usual, encoder->reserved_settings);
}

static bool add_job_options(AVDictionary **settings, const hb_libav_encoder_t *encoder, const complaints_t *complaints)
{
    const char *options = complaints->video->options;
    char *copy = strdup(options ? options : ""), *rest = copy;
    bool ok = copy != NULL;
    for (char *value; ok && (value = strsep(&rest, ":"));) {
        const char *name = strsep(&value, "=");
        if (is_reserved(encoder, name)) {
            hb_log(complaints->notice, "%s's option '%s' follows from the job; it is ignored",
                   complaints->video->encoder->name, name);
            continue;
        }
        /* Removed first, so that it comes last, after any setting that it overlaps. */
        ok = !*name || (av_dict_set(settings, name, NULL, 0) >= 0 &&
                        av_dict_set(settings, name, value && *value ? value : "1", 0) >= 0);
    }
    free(copy);
    return ok;
}

static hb_status_t pass_settings_on(hb_libav_context_t *self, const hb_libav_encoder_t *encoder,
                                    const complaints_t *complaints, hb_error_t *error)
{
    const char *name = complaints->video->encoder->name;
    if (encoder->settings_name) {
        const int code = av_opt_set_dict_val(self->context->priv_data, encoder->settings_name, self->settings, 0);
        return code >= 0 ? HB_OK : hb_fail(error, HB_ERR_STARTUP, "cannot set up %s: %s", name, av_err2str(code));
    }
    for (const AVDictionaryEntry *entry = NULL;
         (entry = av_dict_get(self->settings, "", entry, AV_DICT_IGNORE_SUFFIX));) {
        const int code = av_opt_set(self->context, entry->key, entry->value, AV_OPT_SEARCH_CHILDREN);
        if (code == AVERROR_OPTION_NOT_FOUND)
            warn_of_unknown(complaints, entry->key, (int)strlen(entry->key));
        else if (code < 0)
            return hb_fail(error, HB_ERR_INVALID, "%s's option '%s' cannot be '%s'", name, entry->key, entry->value);
    }
    return HB_OK;
}

static hb_status_t read_statistics(hb_libav_context_t *self, const char *path, hb_error_t *error)
{
    uint8_t *data;
    size_t size;
    const int code = av_file_map(path, &data, &size, 0, NULL);
    if (code < 0)
        return hb_fail(error, HB_ERR_FAILED, "cannot read the first pass's statistics in %s: %s", path,
                       av_err2str(code));
    self->context->stats_in = self->statistics = strndup(size > 0 ? (const char *)data : "", size);
    av_file_unmap(data, size);
    return self->statistics ? HB_OK : hb_fail_memory(error);
}

static hb_status_t explain_refusal(const complaints_t *complaints, int code, hb_error_t *error)
{
    const hb_job_video_t *video = complaints->video;
    if (complaints->bad_setting[0])
        return hb_fail(error, HB_ERR_INVALID, "%s does not take the option %s", video->encoder->name,
                       complaints->bad_setting);
    if (code == AVERROR(ENOMEM))
        return hb_fail_memory(error);
    /* The libraries would only print their reasons, so the most that can be done is to name what they were given. */
    return hb_fail(error, HB_ERR_INVALID, "%s refuses preset %s, tune %s, profile %s, level %s%s%s: %s",
                   video->encoder->name, video->preset, video->tune ? video->tune : "none",
                   video->profile ? video->profile : "auto", video->level ? video->level : "auto",
                   video->options ? " with the options " : "", video->options ? video->options : "",
                   complaints->first_error[0] ? complaints->first_error : av_err2str(code));
}

static hb_status_t start(hb_libav_context_t *self, const hb_libav_encoder_t *encoder,
                         const hb_encoder_request_t *request, const complaints_t *complaints, hb_error_t *error)
{
    AVCodecContext *context = self->context;
    describe_pictures(context, request->format);
    context->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    hb_av_heed_frame_durations(context);
    context->thread_count = request->part->threads;
    context->bit_rate = request->video->bitrate_kbps * INT64_C(1000);
    context->gop_size = hb_max_keyint(request->format);
    if (!encoder->configure(request, context, &self->settings) ||
        !add_job_options(&self->settings, encoder, complaints) ||
        (encoder->reconcile && !encoder->reconcile(&self->settings)))
        return hb_fail_memory(error);
    HB_TRY(pass_settings_on(self, encoder, complaints, error));

    if (encoder->leaves_statistics && request->part->pass == HB_PASS_FIRST)
        context->flags |= AV_CODEC_FLAG_PASS1;
    if (encoder->leaves_statistics && request->part->pass == HB_PASS_SECOND) {
        context->flags |= AV_CODEC_FLAG_PASS2;
        HB_TRY(read_statistics(self, request->part->statistics, error));
    }
    pthread_mutex_lock(&life_cycle_lock);
    const int code = avcodec_open2(context, NULL, NULL);
    pthread_mutex_unlock(&life_cycle_lock);
    self->awaits_picture = code >= 0 && encoder->needs_a_picture;
    return code < 0 || complaints->bad_setting[0] ? explain_refusal(complaints, code, error) : HB_OK;
}

hb_status_t hb_libav_context_open(hb_libav_context_t *self, const hb_encoder_request_t *request, hb_log_level_t notice,
                                  hb_error_t *error)
{
    const hb_libav_encoder_t *encoder = request->library->libav;
    const hb_video_format_t *format = request->format;
    const char *name = request->video->encoder->name;
    const AVCodec *codec = avcodec_find_encoder_by_name(encoder->name);
    if (!codec)
        return hb_fail(error, HB_ERR_STARTUP, "cannot encode with %s: this FFmpeg was built without %s", name,
                       encoder->name);
    if (HB_MIN(format->width, format->height) < encoder->min_side || format->width > encoder->max_width ||
        format->height > encoder->max_height)
        return hb_fail(error, HB_ERR_INVALID, "%s takes pictures from %dx%d to %dx%d, and the output is %dx%d", name,
                       encoder->min_side, encoder->min_side, encoder->max_width, encoder->max_height, format->width,
                       format->height);
    if (!(self->context = avcodec_alloc_context3(codec)))
        return hb_fail_memory(error);

    complaints_t complaints = { .video = request->video, .notice = notice };
    hb_log_listen_to_ffmpeg(hear, &complaints);
    const hb_isolation_t host = hb_isolation_begin();
    const hb_status_t status = start(self, encoder, request, &complaints, error);
    hb_isolation_end(&host);
    hb_log_listen_to_ffmpeg(NULL, NULL);
    return status;
}

static void send_blank_picture(AVCodecContext *context)
{
    AVFrame *frame = av_frame_alloc();
    if (!frame)
        return;
    frame->format = context->pix_fmt;
    frame->width = context->width;
    frame->height = context->height;
    frame->pts = 0;
    if (av_frame_get_buffer(frame, 0) >= 0) {
        memset(frame->buf[0]->data, 0, frame->buf[0]->size);
        avcodec_send_frame(context, frame);
    }
    av_frame_free(&frame);
}

void hb_libav_context_close(hb_libav_context_t *self)
{
    if (self->awaits_picture)
        send_blank_picture(self->context);
    pthread_mutex_lock(&life_cycle_lock);
    avcodec_free_context(&self->context);
    pthread_mutex_unlock(&life_cycle_lock);
    av_dict_free(&self->settings);
    free(self->statistics);
    *self = (hb_libav_context_t){ 0 };
}
