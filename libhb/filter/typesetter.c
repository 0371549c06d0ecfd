#include "libhb/filter/typesetter.h"

#include "libhb/base/hash.h"
#include "libhb/base/log.h"

#include <ass/ass.h>
#include <libavutil/avstring.h>
#include <libavutil/bprint.h>
#include <libavutil/dict.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The shorter side of the picture, in the units of the style below. */
#define PLAIN_SIDE 288

#define PLAIN_HEADER                                                                                                   \
    "[Script Info]\nScriptType: v4.00+\nPlayResX: %ld\nPlayResY: %ld\nScaledBorderAndShadow: yes\n[V4+ Styles]\n"      \
    "Format: Name, Fontname, Fontsize, PrimaryColour, OutlineColour, ScaleX, ScaleY, BorderStyle, Outline, "           \
    "Alignment, MarginL, MarginR, MarginV, Encoding\n"                                                                 \
    "Style: Default,sans-serif,18,&H00FFFFFF,&H00000000,100,100,1,1.2,2,12,12,12,-1\n"                                 \
    "[Events]\nFormat: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text\n"

#define FIELDS_BEFORE_TEXT 8
#define BITMAP_CACHE_MB    16
#define MAX_LIBASS_LEVEL   4 /* The rest is its debugging. */

struct hb_typesetter {
    hb_typesetter_params_t params;
    ASS_Library *library;
    ASS_Renderer *renderer;
    ASS_Track *track;
    bool has_new_cues;
};

bool hb_attachment_is_font(const hb_track_t *attachment)
{
    const AVCodecParameters *codec = attachment->codec;
    const AVDictionaryEntry *type = av_dict_get(attachment->tags, "mimetype", NULL, 0);
    const AVDictionaryEntry *name = av_dict_get(attachment->tags, "filename", NULL, 0);
    const char *extension = name ? strrchr(name->value, '.') : NULL;
    return codec->codec_type == AVMEDIA_TYPE_ATTACHMENT && codec->extradata_size > 0 && type && name &&
           (codec->codec_id == AV_CODEC_ID_TTF || codec->codec_id == AV_CODEC_ID_OTF || strstr(type->value, "font") ||
            (extension && av_match_name(extension + 1, "ttf,otf,ttc")));
}

HB_PRINTF(2, 0) static void log_message(int level, const char *format, va_list args, void *opaque)
{
    const hb_typesetter_t *self = opaque;
    if (strstr(format, "failed to find any fallback") && !atomic_exchange(self->params.has_warned, true))
        hb_log(HB_LOG_WARNING, "no font here has some of the subtitles' characters; install one that covers them");
    if (level <= MAX_LIBASS_LEVEL)
        hb_log_foreign(HB_LOG_DEBUG, "libass", format, args);
}

/* A script is laid out on the whole source, so that signs stay on what they translate; its ordinary lines keep to
 * the part that is left after cropping. */
static void lay_out_script(hb_typesetter_t *self)
{
    const hb_subtitle_view_t *view = &self->params.view;
    const double x = hb_subtitle_scale_x(view), y = hb_subtitle_scale_y(view);
    ass_set_storage_size(self->renderer, view->source->width, view->source->height);
    ass_set_margins(self->renderer, (int)-lrint(view->crop.top * y), (int)-lrint(view->crop.bottom * y),
                    (int)-lrint(view->crop.left * x), (int)-lrint(view->crop.right * x));
    ass_set_use_margins(self->renderer, 1);
    ass_process_codec_private(self->track, (char *)self->params.ssa->extradata, self->params.ssa->extradata_size);
}

static void lay_out_plain_text(hb_typesetter_t *self)
{
    const hb_video_format_t *output = self->params.view.output;
    const double aspect = output->width * av_q2d(output->sar) / output->height;
    char header[sizeof PLAIN_HEADER + 64];
    int size = snprintf(header, sizeof header, PLAIN_HEADER, lrint(PLAIN_SIDE * fmax(aspect, 1)),
                        lrint(PLAIN_SIDE / fmin(aspect, 1)));
    ass_set_storage_size(self->renderer, output->width, output->height);
    ass_set_pixel_aspect(self->renderer, 1 / av_q2d(output->sar));
    ass_process_codec_private(self->track, header, size);
}

static bool start(hb_typesetter_t *self)
{
    const hb_typesetter_params_t *params = &self->params;
    self->library = ass_library_init();
    if (!self->library)
        return false;
    ass_set_message_cb(self->library, log_message, self);
    ass_set_extract_fonts(self->library, 1);
    for (int i = 0; i < params->attachment_count; i++) {
        const hb_track_t *font = &params->attachments[i];
        if (hb_attachment_is_font(font))
            ass_add_font(self->library, "attachment", (char *)font->codec->extradata, font->codec->extradata_size);
    }

    self->renderer = ass_renderer_init(self->library);
    self->track = ass_new_track(self->library);
    if (!self->renderer || !self->track)
        return false;
    ass_set_check_readorder(self->track, 0);
    ass_set_cache_limits(self->renderer, 0, BITMAP_CACHE_MB);
    ass_set_frame_size(self->renderer, params->view.output->width, params->view.output->height);
    if (params->ssa)
        lay_out_script(self);
    else
        lay_out_plain_text(self);
    ass_set_fonts(self->renderer, NULL, "sans-serif", ASS_FONTPROVIDER_AUTODETECT, NULL, 1);
    return true;
}

hb_status_t hb_typesetter_open(const hb_typesetter_params_t *params, hb_typesetter_t **typesetter, hb_error_t *error)
{
    *typesetter = calloc(1, sizeof **typesetter);
    if (!*typesetter)
        return hb_fail_memory(error);
    (*typesetter)->params = *params;
    if (start(*typesetter))
        return HB_OK;
    hb_typesetter_close(typesetter);
    return hb_fail(error, HB_ERR_FAILED, "cannot start libass to draw the subtitles");
}

void hb_typesetter_clear(hb_typesetter_t *typesetter)
{
    ass_flush_events(typesetter->track);
    typesetter->has_new_cues = true;
}

/* A line that was placed in a bar which is cropped away becomes an ordinary one, at that edge. */
static void copy_event(const hb_typesetter_t *self, const char *event, AVBPrint *copy)
{
    const hb_subtitle_view_t *view = &self->params.view;
    const char *text = event;
    for (int i = 0; i < FIELDS_BEFORE_TEXT && strchr(text, ','); i++)
        text = strchr(text, ',') + 1;
    const char *position = strstr(text, "\\pos("), *comma = position ? strchr(position, ',') : NULL;
    const char *end = comma ? strchr(comma, ')') : NULL;

    if (end && self->track->PlayResY > 0 && !strstr(text, "\\p1")) {
        const int height = view->source->height;
        const long y = strtol(comma + 1, NULL, 10);
        const double row = (double)y * height / self->track->PlayResY;
        const bool is_above = row > 0 && row < view->crop.top;
        if (is_above || (row <= height && row > height - view->crop.bottom)) {
            av_bprintf(copy, "%.*s{\\an%d}%.*s%s", (int)(text - event), event, is_above ? 8 : 2, (int)(position - text),
                       text, end + 1);
            return;
        }
    }
    av_bprintf(copy, "%s", event);
}

static void make_event(const hb_typesetter_t *self, const char *plain, AVBPrint *event)
{
    av_bprintf(event, "%d,0,Default,,0,0,0,,", self->track->n_events);
    for (; *plain; plain++) {
        if (*plain == '{' && plain[1] != '\\')
            av_bprint_chars(event, '\\', 1);
        av_bprint_chars(event, *plain, 1);
    }
}

hb_status_t hb_typesetter_add(hb_typesetter_t *typesetter, const char *text, int64_t start_ms, int64_t end_ms,
                              hb_error_t *error)
{
    AVBPrint event;
    av_bprint_init(&event, 0, AV_BPRINT_SIZE_UNLIMITED);
    if (typesetter->params.ssa)
        copy_event(typesetter, text, &event);
    else
        make_event(typesetter, text, &event);
    bool is_complete = av_bprint_is_complete(&event);
    if (is_complete)
        ass_process_chunk(typesetter->track, event.str, (int)event.len, start_ms, end_ms - start_ms);
    av_bprint_finalize(&event, NULL);
    return is_complete ? HB_OK : hb_fail_memory(error);
}

void hb_typesetter_draw(hb_typesetter_t *typesetter, int64_t time_ms, hb_overlay_t *overlay)
{
    int has_changed = 0;
    const ASS_Image *image = ass_render_frame(typesetter->renderer, typesetter->track, time_ms, &has_changed);
    if (!has_changed && !typesetter->has_new_cues)
        return;
    typesetter->has_new_cues = false;
    hb_overlay_clear(overlay);
    for (; image; image = image->next) {
        /* libass has RGB, and then transparency. */
        const hb_ink_t ink = hb_overlay_ink(overlay, ~image->color << 24 | image->color >> 8);
        hb_overlay_draw_mask(overlay, (hb_rectangle_t){ image->dst_x, image->dst_y, image->w, image->h }, image->bitmap,
                             image->stride, ink);
    }
}

void hb_typesetter_close(hb_typesetter_t **typesetter)
{
    hb_typesetter_t *self = *typesetter;
    if (!self)
        return;
    if (self->track)
        ass_free_track(self->track);
    if (self->renderer)
        ass_renderer_done(self->renderer);
    if (self->library)
        ass_library_done(self->library);
    free(self);
    *typesetter = NULL;
}

hb_status_t hb_typesetter_font_hash(uint64_t *hash, hb_error_t *error)
{
    const hb_video_format_t format = { .width = 640, .height = 360, .sar = { 1, 1 } };
    atomic_bool has_warned = true;
    const hb_typesetter_params_t params = { .view.output = &format, .has_warned = &has_warned };
    hb_typesetter_t *self;
    HB_TRY(hb_typesetter_open(&params, &self, error));
    const hb_status_t status = hb_typesetter_add(self, "Plain {\\i1}italic {\\i0\\b1}bold", 0, 1, error);
    *hash = 1;
    for (const ASS_Image *image = ass_render_frame(self->renderer, self->track, 0, NULL); image; image = image->next) {
        for (int y = 0; y < image->h; y++)
            *hash = hb_hash(*hash, image->bitmap + (ptrdiff_t)y * image->stride, image->w);
    }
    hb_typesetter_close(&self);
    return status;
}
