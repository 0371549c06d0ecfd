/* A byte of flags, and an SSA event on its way to the text formats. Only plain tags are left, and each format takes it.
 */
#include "libhb/codec/subtitle_text.h"
#include "kernels/common.h"
#include "test/fuzz/support/fuzz.h"

#include <stdio.h>
#include <string.h>

static void sow(void)
{
    fuzz_words("{\\ } \\N \\n \\h \\{ \\} \\b1 \\i0 \\u1 \\1c&HFF00FF& \\c \\an8 \\pos( \\move( \\p1 \\p0 \\r \\t( <b>",
               ' ');
    FUZZ_SEED("\x01,,,,,,,,{\\an8\\b1}One {note}\\Ntwo{\\b0\\t(0,1,\\i1)\\c&H0000FF&} \\{three\\}{\\r\\p1}m 0 0{\\p0}");
    FUZZ_SEED("\x02,,,,,,,,{\\i1}{a} < b & c\\h{\\pos(1,2)\\an7}");
}

static void require_plain_tags(const char *plain)
{
    for (const char *tag = plain; (tag = strstr(tag, "{\\")); tag++) {
        int length = 0;
        REQUIRE(tag == plain || tag[-1] != '\\');
        sscanf(tag, "{\\%*[biuranc&H0-9A-F]}%n", &length); // NOLINT(cert-err33-c)
        REQUIRE(length > 0);
    }
}

static void run(fuzz_input_t input)
{
    static const enum AVCodecID codecs[] = { AV_CODEC_ID_SUBRIP, AV_CODEC_ID_MOV_TEXT, AV_CODEC_ID_WEBVTT };
    const uint8_t flags = fuzz_take_byte(&input);
    AVBPrint plain;
    av_bprint_init(&plain, 0, AV_BPRINT_SIZE_UNLIMITED);
    hb_subtitle_plain_text(input.text, flags & 1, &plain);
    require_plain_tags(plain.str);

    hb_error_t error;
    AVCodecContext *encoder;
    AVPacket *packet;
    REQUIRE_OK(hb_subtitle_encoder_open(codecs[flags / 2 % HB_COUNT(codecs)], &encoder, &error), &error);
    REQUIRE_OK(hb_subtitle_encode(encoder, plain.str, &packet, &error), &error);
    av_packet_free(&packet);
    avcodec_free_context(&encoder);
    av_bprint_finalize(&plain, NULL);
}

FUZZ_TARGET(.sow = sow, .run = run)
