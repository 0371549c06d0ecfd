/* An SRT or SSA file in any encoding. Its cues are UTF-8, and none ends before it starts. */
#include "libhb/container/subtitle_file.h"
#include "libhb/base/text_file.h"
#include "test/fuzz/support/fuzz.h"

#include <jansson.h>

static void sow(void)
{
    fuzz_words(" --> |\u2192|\u2014>|\u00A0|999999999|[Events]\n|Dialogue:|Format:|\xFF\xFE|\xFE\xFF|\r\n|\x1A", '|');
    FUZZ_SEED("1\n00:00:01,000 --> 00:00:02,500\n<i>One</i>\n12\n\n2\r\n0:03.5 -> -0:04\r\nCaf\xE9\r\n");
    FUZZ_SEED("[Script Info]\nTitle: a\n[Events]\nFormat: Layer, Start\nDialogue: 0,0:00:01.00,0:00:02.00,S,,0,0,0,,a\n"
              "[Fonts]\nb");
    FUZZ_SEED("\xFF\xFE"
              "0\0:\0001\0-\0>\0000\0:\0002\0\n\0\x3D\xD8\x00\xDE");
}

static void run(fuzz_input_t input)
{
    hb_error_t error;
    hb_subtitle_file_t *file;
    AVCodecParameters *codec = avcodec_parameters_alloc();
    if (fuzz_accepted(hb_subtitle_file_open(fuzz_file("cues", input), NULL, codec, &file, &error), &error)) {
        for (AVPacket *cue; fuzz_accepted(hb_subtitle_file_next(file, &cue, &error), &error) && cue;
             av_packet_free(&cue)) {
            json_t *utf8 = json_stringn((char *)cue->data, (size_t)cue->size);
            REQUIRE(utf8 && cue->size > 0 && cue->duration >= 0);
            json_decref(utf8);
        }
        hb_subtitle_file_close(&file);
    }
    avcodec_parameters_free(&codec);
}

FUZZ_TARGET(.sow = sow, .run = run)
