/* libavformat's readers pass over a cue whose times are typed a little wrong, and say nothing. */
#include "libhb/container/subtitle_file.h"

#include "kernels/common.h"
#include "libhb/base/limits.h"
#include "libhb/base/log.h"
#include "libhb/base/text_file.h"
#include "libhb/buffer/bytes.h"

#include <libavcodec/defs.h>
#include <libavutil/avstring.h>
#include <libavutil/bprint.h>

#include <stdlib.h>
#include <string.h>

#define BLANKS " \t"
#define DIGITS "0123456789"

struct hb_subtitle_file {
    const char *path;
    char *text;
    char **lines; /* Without the blanks at either end. */
    int line_count, next_line;
    bool is_ssa;
    int cue_count, bad_count, first_bad_line;
};

typedef struct cue {
    int64_t start_ms, end_ms;
    AVBPrint text;
} cue_t;

/* Text from a web page has no-break spaces. */
static const char *skip_blanks(const char *text)
{
    do
        text += strspn(text, BLANKS);
    while (av_strstart(text, "\u00A0", &text));
    return text;
}

/* [HOURS:]MINUTES:SECONDS[.FRACTION], with any of `separators` between the numbers. NULL if there is no time. */
static const char *parse_time(const char *text, const char *separators, int64_t *ms)
{
    int64_t seconds = 0, fraction = 0;
    int fields = 0;
    bool is_negative = *text == '-';
    text += is_negative;
    for (char separator = ':';; separator = *text++) {
        text = skip_blanks(text);
        size_t digits = strspn(text, DIGITS);
        if (digits == 0 || digits > 9)
            return NULL;
        bool more_follows = text[digits] && strchr(separators, text[digits]);
        bool is_fraction = fields == 3 || (fields == 2 && separator != ':' && !more_follows);
        if (is_fraction) {
            for (size_t i = 0; i < 3; i++)
                fraction = fraction * 10 + (i < digits ? text[i] - '0' : 0);
        } else {
            seconds = seconds * 60 + strtol(text, NULL, 10);
            fields++;
        }
        text = skip_blanks(text + digits);
        if (is_fraction || !*text || !strchr(separators, *text))
            break;
    }
    *ms = (seconds * 1000 + fraction) * (is_negative ? -1 : 1);
    return fields >= 2 ? text : NULL;
}

/* Word processors turn the arrow's hyphens into a dash. */
static const char *skip_arrow(const char *text)
{
    if (av_strstart(text, "\u2192", &text))
        return skip_blanks(text);
    const char *head = text + strspn(text, "-\u2013\u2014" BLANKS);
    return head > text && *head == '>' ? skip_blanks(head + 1) : NULL;
}

static bool parse_srt_times(const char *line, int64_t *start_ms, int64_t *end_ms)
{
    line = parse_time(line, ":,.;", start_ms);
    line = line ? skip_arrow(line) : NULL;
    return line && parse_time(line, ":,.;", end_ms);
}

/* Whether they can be read or not. */
static bool has_srt_times(const char *line)
{
    int64_t start_ms, end_ms;
    const char *arrow = strstr(line, "-->"), *colon = strchr(line, ':');
    return parse_srt_times(line, &start_ms, &end_ms) || (av_isdigit(*line) && arrow && colon && colon < arrow);
}

static bool is_number(const char *line)
{
    return *line && !line[strspn(line, DIGITS)];
}

/* Reads the cue whose times are on the line before `next_line`. */
static bool parse_srt_cue(hb_subtitle_file_t *self, cue_t *cue)
{
    char **lines = self->lines;
    int first = self->next_line, end = first;
    while (end < self->line_count && !has_srt_times(lines[end]))
        end++;
    self->next_line = end;

    /* The next cue's number; but a number that is all of this cue's text, with a blank line after it, is text. */
    int last = end - 1;
    while (last >= first && !*lines[last])
        last--;
    if (end < self->line_count && last >= first && is_number(lines[last]) &&
        (last == end - 1 || (last > first && !*lines[last - 1])))
        last--;

    for (int i = first; i <= last; i++) {
        if (*lines[i])
            av_bprintf(&cue->text, "%s%s", cue->text.len > 0 ? "\n" : "", lines[i]);
    }
    return parse_srt_times(lines[first - 1], &cue->start_ms, &cue->end_ms);
}

static bool is_dialogue(const char *line)
{
    return av_stristart(line, "Dialogue:", NULL);
}

/* "Dialogue: Layer,Start,End,REST" becomes "ReadOrder,Layer,REST". */
static bool parse_ssa_cue(const hb_subtitle_file_t *self, const char *line, cue_t *cue)
{
    const char *layer = strchr(line, ':') + 1, *next = strchr(layer, ',');
    next = next ? parse_time(next + 1, ":.", &cue->start_ms) : NULL;
    next = next && *next == ',' ? parse_time(next + 1, ":.", &cue->end_ms) : NULL;
    if (!next || *next != ',')
        return false;
    av_bprintf(&cue->text, "%d,%ld%s", self->cue_count, strtol(layer, NULL, 10), next);
    return true;
}

static bool find_cue(hb_subtitle_file_t *self, cue_t *cue)
{
    while (self->next_line < self->line_count) {
        const int number = ++self->next_line;
        const char *line = self->lines[number - 1];
        if (!(self->is_ssa ? is_dialogue(line) : has_srt_times(line)))
            continue;
        av_bprint_clear(&cue->text);
        if (!(self->is_ssa ? parse_ssa_cue(self, line, cue) : parse_srt_cue(self, cue))) {
            if (self->bad_count++ == 0)
                self->first_bad_line = number;
        } else if (cue->text.len > 0) {
            self->cue_count++;
            return true;
        }
    }
    return false;
}

static hb_status_t make_packet(const cue_t *cue, AVPacket **result, hb_error_t *error)
{
    AVPacket *packet = av_bprint_is_complete(&cue->text) ? hb_packet_holding(cue->text.str, cue->text.len) : NULL;
    if (!packet)
        return hb_fail_memory(error);
    packet->time_base = (AVRational){ 1, 1000 };
    packet->pts = packet->dts = cue->start_ms;
    packet->duration = HB_MAX(0, cue->end_ms - cue->start_ms);
    *result = packet;
    return HB_OK;
}

static hb_status_t conclude(const hb_subtitle_file_t *self, hb_error_t *error)
{
    if (self->cue_count == 0 && self->bad_count > 0)
        return hb_fail(error, HB_ERR_INVALID, "%s, line %d: cannot read the times in \"%.80s\"", self->path,
                       self->first_bad_line, self->lines[self->first_bad_line - 1]);
    if (self->cue_count == 0)
        return hb_fail(error, HB_ERR_INVALID, "%s has no SRT or SSA subtitles in it", self->path);
    if (self->bad_count > 0)
        hb_log(HB_LOG_WARNING, "%s, line %d: cannot read the times in \"%.80s\"; cues left out for that: %d",
               self->path, self->first_bad_line, self->lines[self->first_bad_line - 1], self->bad_count);
    return HB_OK;
}

hb_status_t hb_subtitle_file_next(hb_subtitle_file_t *file, AVPacket **packet, hb_error_t *error)
{
    cue_t cue = { 0 };
    *packet = NULL;
    av_bprint_init(&cue.text, 0, AV_BPRINT_SIZE_UNLIMITED);
    hb_status_t status = find_cue(file, &cue) ? make_packet(&cue, packet, error) : conclude(file, error);
    av_bprint_finalize(&cue.text, NULL);
    return status;
}

static hb_status_t split_lines(hb_subtitle_file_t *self, hb_error_t *error)
{
    size_t count = 1;
    for (const char *next = self->text; *next; next++)
        count += *next == '\n';
    self->lines = calloc(count, sizeof(char *));
    if (!self->lines)
        return hb_fail_memory(error);

    for (char *rest = self->text, *line; (line = strsep(&rest, "\n"));) {
        line += strspn(line, BLANKS);
        for (size_t length = strlen(line); length > 0 && strchr(BLANKS, line[length - 1]); length--)
            line[length - 1] = '\0';
        self->lines[self->line_count++] = line;
        self->is_ssa |= av_strcasecmp(line, "[Events]") == 0;
    }
    return HB_OK;
}

/* Everything but the events themselves. Players add those at its end, so their section goes last. */
static hb_status_t copy_ssa_header(const hb_subtitle_file_t *self, AVCodecParameters *codec, hb_error_t *error)
{
    AVBPrint header;
    av_bprint_init(&header, 0, AV_BPRINT_SIZE_UNLIMITED);
    for (int wants_events = 0; wants_events < 2; wants_events++) {
        bool in_events = false;
        for (int i = 0; i < self->line_count; i++) {
            const char *line = self->lines[i];
            if (*line == '[')
                in_events = av_strcasecmp(line, "[Events]") == 0;
            bool is_heading = *line == '[' || av_stristart(line, "Format:", NULL);
            if (wants_events ? in_events && is_heading : !in_events)
                av_bprintf(&header, "%s\n", line);
        }
    }
    const hb_status_t status =
        av_bprint_is_complete(&header) ? hb_set_extradata(codec, header.str, header.len, error) : hb_fail_memory(error);
    av_bprint_finalize(&header, NULL);
    return status;
}

static hb_status_t load(hb_subtitle_file_t *self, const char *codeset, AVCodecParameters *codec, hb_error_t *error)
{
    static const hb_text_kind_t kind = { "a subtitle file", "--srt-codeset names another encoding",
                                         HB_MAX_SUBTITLE_FILE_BYTES };
    HB_TRY(hb_text_file_read(self->path, &kind, codeset, &self->text, error));
    HB_TRY(split_lines(self, error));
    codec->codec_type = AVMEDIA_TYPE_SUBTITLE;
    codec->codec_id = self->is_ssa ? AV_CODEC_ID_ASS : AV_CODEC_ID_SUBRIP;
    return self->is_ssa ? copy_ssa_header(self, codec, error) : HB_OK;
}

hb_status_t hb_subtitle_file_open(const char *path, const char *codeset, AVCodecParameters *codec,
                                  hb_subtitle_file_t **file, hb_error_t *error)
{
    *file = calloc(1, sizeof **file);
    if (!*file)
        return hb_fail_memory(error);
    (*file)->path = path;
    hb_status_t status = load(*file, codeset, codec, error);
    if (status != HB_OK)
        hb_subtitle_file_close(file);
    return status;
}

void hb_subtitle_file_close(hb_subtitle_file_t **file)
{
    if (*file) {
        free((*file)->lines);
        free((*file)->text);
    }
    free(*file);
    *file = NULL;
}
