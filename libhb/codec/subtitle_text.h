/* Subtitle text on its way between formats. libavcodec decodes all of them to SSA events; "plain" text is an event's
 * text with no tags but those that every format has: bold, italic, underline, colour and alignment. */
#ifndef HB_CODEC_SUBTITLE_TEXT_H
#define HB_CODEC_SUBTITLE_TEXT_H

#include <handbrake/status.h>

#include <libavcodec/avcodec.h>
#include <libavutil/bprint.h>

#include <stdbool.h>

/* Appends the plain text of `event`; nothing if it has no words. `is_ssa` is for an event that was written as one,
 * where braces hold comments too. */
void hb_subtitle_plain_text(const char *event, bool is_ssa, AVBPrint *plain);

/* An encoder of plain text, for SRT, WebVTT or MP4's timed text. Release it with avcodec_free_context(). */
hb_status_t hb_subtitle_encoder_open(enum AVCodecID codec, AVCodecContext **encoder, hb_error_t *error);

/* Sets *packet, which the caller frees. It has no times. */
hb_status_t hb_subtitle_encode(AVCodecContext *encoder, const char *plain, AVPacket **packet, hb_error_t *error);

#endif
