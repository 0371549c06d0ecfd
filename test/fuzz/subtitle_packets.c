/* Packets, each as video that may hold captions and as every kind of bitmap subtitle. */
#include "libhb/codec/captions.h"
#include "libhb/codec/display_set.h"
#include "test/fuzz/support/fuzz.h"

static void sow(void)
{
    FUZZ_SEED("\x10\0\1\xB2GA94\3\x42\xFF\xFC\x94\x20\xFD\x80\x80");
    FUZZ_SEED("\x0F\0\0\1\xB2"
              "CC\1\xF8\x82\xFF\x94\x20\xFE\x80\x80");
    FUZZ_SEED("\x26\x16\0\x23\7\x80\4\x38\x10\0\1\x80\0\0\2\0\0\0\x40\0\0\0\0\0\1\0\x80\0\0\0\0\0\0\0\0\0\1\0\1");
    FUZZ_SEED("\x10\x0F\x14\0\1\0\2\0\0\x0F\x10\0\1\0\2\5\x04");
    FUZZ_SEED("\x10\0\x10\0\4\0\0\0\x0A\1\xFF\0\x90\0\x0A\2\xFF");
}

static void edit_as_bitmap(AVPacket *packet)
{
    hb_display_set_stands_alone(AV_CODEC_ID_HDMV_PGS_SUBTITLE, packet);
    hb_display_set_stands_alone(AV_CODEC_ID_DVB_SUBTITLE, packet);
    const int kept = hb_pgs_keep_forced(packet), size = packet->size;
    REQUIRE(hb_pgs_keep_forced(packet) == kept && packet->size == size);
    hb_vobsub_skip(packet, 500);
}

static void run(fuzz_input_t input)
{
    hb_error_t error;
    hb_captions_t captions = { 0 };
    for (AVPacket *packet; (packet = fuzz_take_packet(&input)); av_packet_free(&packet)) {
        packet->flags = AV_PKT_FLAG_KEY;
        packet->pts = packet->size % 7 ? packet->size : packet->pts;
        REQUIRE_OK(hb_captions_add(&captions, packet, &error), &error);
        AVPacket *due = hb_captions_take(&captions, false);
        REQUIRE(!due || (due->size > 0 && due->size % 3 == 0 && due->pts <= captions.waiting[0]->pts));
        av_packet_free(&due);
        edit_as_bitmap(packet);
    }
    hb_captions_clear(&captions);
}

FUZZ_TARGET(.sow = sow, .run = run)
