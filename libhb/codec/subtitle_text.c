#include "libhb/codec/subtitle_text.h"

#include "libhb/base/error.h"

#include <libavutil/avstring.h>

#include <stdlib.h>
#include <string.h>

#define FIELDS_BEFORE_TEXT 8

/* What has a meaning after a backslash. */
#define ESCAPED "Nnh{}"

/* Plain text has no escapes, so this invisible character keeps a backslash that is text from being read as markup. */
#define WORD_JOINER "\u2060"

/* No tag grows more than this when it is encoded. */
#define MAX_GROWTH 16

/* The style that libavcodec's encoders take for "none". */
static const char plain_header[] =
    "[Script Info]\nScriptType: v4.00+\nPlayResX: 384\nPlayResY: 288\n\n[V4+ Styles]\n"
    "Format: Name, Fontname, Fontsize, PrimaryColour, BackColour, Alignment\n"
    "Style: Default,Arial,16,&Hffffff,&Hff000000,2\n\n"
    "[Events]\nFormat: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text\n";

typedef struct simplifier {
    AVBPrint *plain;
    bool is_positioned; /* Then alignment is about a point, which plain text does not have. */
    bool is_drawing, has_words, line_has_words;
    int pending_spaces;
    bool pending_break;
} simplifier_t;

static bool ends_with(const simplifier_t *self, char c)
{
    return self->has_words && av_bprint_is_complete(self->plain) && self->plain->str[self->plain->len - 1] == c;
}

static void put_character(simplifier_t *self, char c)
{
    if ((c == '\\' && ends_with(self, '{')) || (strchr(ESCAPED, c) && ends_with(self, '\\')))
        av_bprintf(self->plain, WORD_JOINER);
    av_bprint_chars(self->plain, c, 1);
}

/* What follows the backslash. */
HB_PRINTF(2, 3) static void put_tag(simplifier_t *self, const char *format, ...)
{
    put_character(self, '{');
    av_bprint_chars(self->plain, '\\', 1);
    va_list args;
    va_start(args, format);
    av_vbprintf(self->plain, format, args);
    va_end(args);
    av_bprint_chars(self->plain, '}', 1);
}

/* Spaces and breaks wait for something to follow them, so that none is left at either end of a line. */
static void put_separators(simplifier_t *self)
{
    if (self->pending_break && self->has_words) {
        put_character(self, '\\');
        av_bprint_chars(self->plain, 'N', 1);
    } else if (self->line_has_words) {
        av_bprint_chars(self->plain, ' ', self->pending_spaces);
    }
    self->line_has_words &= !self->pending_break;
    self->pending_break = false;
    self->pending_spaces = 0;
}

/* `tag` follows its backslash. */
static void simplify_tag(simplifier_t *self, const char *tag)
{
    const char *value;
    bool is_switch = strchr("biu", tag[0]) && (tag[1] < 'a' || tag[1] > 'z');
    if (is_switch) {
        bool is_on = strtol(tag + 1, NULL, 10) != 0;
        if (is_on)
            put_separators(self);
        put_tag(self, "%c%d", tag[0], is_on);
    } else if ((av_strstart(tag, "c", &value) || av_strstart(tag, "1c", &value)) && *value != 'l') {
        value += strspn(value, "&H");
        if (av_isxdigit(*value)) {
            put_separators(self);
            put_tag(self, "1c&H%06lX&", strtoul(value, NULL, 16) & 0xFFFFFF);
        } else {
            put_tag(self, "1c");
        }
    } else if (av_strstart(tag, "an", &value) && *value >= '1' && *value <= '9' && !self->is_positioned) {
        put_tag(self, "an%c", *value);
    } else if (tag[0] == 'r') {
        put_tag(self, "r");
    } else if (tag[0] == 'p' && av_isdigit(tag[1])) {
        self->is_drawing = tag[1] != '0';
    }
}

static void simplify_block(simplifier_t *self, const char *block, const char *end)
{
    for (int depth = 0; block < end; block++) {
        depth += (*block == '(') - (*block == ')');
        if (*block == '\\' && depth <= 0)
            simplify_tag(self, block + 1);
    }
}

void hb_subtitle_plain_text(const char *event, bool is_ssa, AVBPrint *plain)
{
    const char *text = event;
    for (int i = 0; i < FIELDS_BEFORE_TEXT; i++) {
        text += strcspn(text, ",");
        text += *text == ',';
    }

    const unsigned start = plain->len;
    simplifier_t self = { .plain = plain, .is_positioned = strstr(text, "\\pos(") || strstr(text, "\\move(") };
    for (; *text; text++) {
        const char *block_end = *text == '{' && (is_ssa || text[1] == '\\') ? strchr(text, '}') : NULL;
        const int escaped = *text == '\\' && text[1] && strchr(ESCAPED, text[1]) ? text[1] : 0;
        text += escaped != 0;
        if (block_end) {
            simplify_block(&self, text, block_end);
            text = block_end;
        } else if (escaped == 'N' || *text == '\n') {
            self.pending_break = true;
        } else if (escaped == 'n' || escaped == 'h' || av_isspace(*text)) {
            self.pending_spaces++;
        } else if (!self.is_drawing) {
            put_separators(&self);
            put_character(&self, *text);
            self.has_words = self.line_has_words = true;
        }
    }
    if (!self.has_words && av_bprint_is_complete(plain))
        plain->str[plain->len = start] = '\0';
}

hb_status_t hb_subtitle_encoder_open(enum AVCodecID codec, AVCodecContext **encoder, hb_error_t *error)
{
    const AVCodec *found = avcodec_find_encoder(codec);
    if (!found)
        return hb_fail(error, HB_ERR_STARTUP, "this FFmpeg cannot write %s subtitles", avcodec_get_name(codec));
    AVCodecContext *context = *encoder = avcodec_alloc_context3(found);
    if (!context || !(context->subtitle_header = (uint8_t *)av_strdup(plain_header)))
        return hb_fail_memory(error);
    context->subtitle_header_size = sizeof plain_header - 1;
    context->time_base = AV_TIME_BASE_Q;

    int code = avcodec_open2(context, found, NULL);
    return code >= 0 ? HB_OK
                     : hb_fail(error, HB_ERR_STARTUP, "cannot start the %s encoder: %s", found->name, av_err2str(code));
}

/* libavcodec's WebVTT encoder copies text as it is, though a player reads it as HTML. NULL if memory ran out. */
static char *event_of(const char *plain, bool is_html)
{
    AVBPrint event;
    av_bprint_init(&event, 0, AV_BPRINT_SIZE_UNLIMITED);
    av_bprintf(&event, "0,0,Default,,0,0,0,,");
    while (*plain) {
        const char *tag_end = av_strstart(plain, "{\\", NULL) ? strchr(plain, '}') : NULL;
        const char *entity = !is_html        ? NULL
                             : *plain == '<' ? "lt"
                             : *plain == '>' ? "gt"
                             : *plain == '&' ? "amp"
                                             : NULL;
        const size_t length = tag_end ? (size_t)(tag_end - plain) : 1;
        if (entity)
            av_bprintf(&event, "&%s;", entity);
        else
            av_bprint_append_data(&event, plain, (unsigned)length);
        plain += length;
    }
    char *text = av_bprint_is_complete(&event) ? av_strdup(event.str) : NULL;
    av_bprint_finalize(&event, NULL);
    return text;
}

hb_status_t hb_subtitle_encode(AVCodecContext *encoder, const char *plain, AVPacket **packet, hb_error_t *error)
{
    AVSubtitleRect event = { .type = SUBTITLE_ASS, .ass = event_of(plain, encoder->codec_id == AV_CODEC_ID_WEBVTT) };
    const AVSubtitle subtitle = { .num_rects = 1, .rects = (AVSubtitleRect *[]){ &event } };
    *packet = av_packet_alloc();
    int code = event.ass && *packet ? av_new_packet(*packet, (int)strlen(event.ass) * MAX_GROWTH) : AVERROR(ENOMEM);
    if (code >= 0 && *plain) {
        code = avcodec_encode_subtitle(encoder, (*packet)->data, (*packet)->size, &subtitle);
    } else if (code >= 0 && encoder->codec_id == AV_CODEC_ID_MOV_TEXT) {
        /* A length of zero clears the screen. */
        code = sizeof(uint16_t);
        memset((*packet)->data, 0, code);
    }
    av_free(event.ass);
    if (code < 0) {
        av_packet_free(packet);
        return hb_fail(error, HB_ERR_FAILED, "cannot encode the subtitle \"%.60s\": %s", plain, av_err2str(code));
    }
    av_shrink_packet(*packet, code);
    return HB_OK;
}
