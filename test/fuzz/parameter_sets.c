/* A byte that chooses the codec, its extradata, and packets. What is put before a packet must hold all that was noted.
 */
#include "libhb/codec/parameter_sets.h"
#include "test/fuzz/support/fuzz.h"

#include <string.h>

static void sow(void)
{
    FUZZ_SEED("\0\0\x11\0\0\1\x67\1\2\0\0\1\x68\3\0\0\1\x65\4\5\x05\0\0\1\x68\7");
    FUZZ_SEED("\0\5\1\x64\0\x1F\xFF\x12\0\0\0\2\x67\1\0\0\0\2\x68\2\0\0\0\2\x65\3");
    FUZZ_SEED("\1\0\x0F\0\0\1\x40\1\0\0\1\x42\1\0\0\1\x44\1");
}

static void require_all_before(const hb_parameter_sets_t *sets, const AVPacket *packet)
{
    AVPacket *whole = hb_parameter_sets_prepend(sets, packet);
    REQUIRE(whole && whole->size >= packet->size);
    const size_t added = (size_t)(whole->size - packet->size);
    REQUIRE(memcmp(whole->data + added, packet->data, (size_t)packet->size) == 0);
    for (int i = 0; i < sets->count; i++)
        REQUIRE(memmem(whole->data, added, sets->sets[i]->data, sets->sets[i]->size));
    av_packet_free(&whole);
}

static void run(fuzz_input_t input)
{
    AVCodecParameters codec = { .codec_id = fuzz_take_byte(&input) & 1 ? AV_CODEC_ID_HEVC : AV_CODEC_ID_H264 };
    AVPacket *extradata = fuzz_take_packet(&input);
    if (!extradata)
        return;
    codec.extradata = extradata->data;
    codec.extradata_size = extradata->size;

    hb_parameter_sets_t sets = { .codec = &codec };
    for (AVPacket *packet; (packet = fuzz_take_packet(&input)); av_packet_free(&packet)) {
        /* One length stands for a packet that also replaces the extradata. */
        const bool replaces = packet->size == 24;
        if (replaces)
            memcpy(av_packet_new_side_data(packet, AV_PKT_DATA_NEW_EXTRADATA, 24), packet->data, 24);
        REQUIRE(hb_parameter_sets_note(&sets, packet));
        if (packet->size > 0 && !replaces && input.size < 16)
            require_all_before(&sets, packet);
    }
    hb_parameter_sets_clear(&sets);
    av_packet_free(&extradata);
}

FUZZ_TARGET(.sow = sow, .run = run)
