/* The packets of an AAC track that began as stereo at 48 kHz. One that is usable has lost its header. */
#include "libhb/engine/audio/adts.h"
#include "test/fuzz/support/fuzz.h"

#define STEREO "\xFF\xF1\x4C\x80\x01\x3F\xFC\x21\x10"
#define MONO   "\xFF\xF1\x4C\x40\x01\x3F\xFC\x01\x18"

static void sow(void)
{
    static const char source[] = STEREO STEREO STEREO STEREO;
    fuzz_file("source.aac", (fuzz_input_t){ .data = (const uint8_t *)source, .size = sizeof source - 1 });
    fuzz_words("\x09" STEREO "|\x09" MONO, '|');
    FUZZ_SEED("\x09" STEREO "\x09" MONO "\x02\xFF\xF1\x09" STEREO);
}

static void run(fuzz_input_t input)
{
    static char path[] = "source.aac";
    const hb_audio_source_t source = { .title = &(hb_title_t){ .path = path }, .track = &(hb_track_t){ 0 } };
    AVCodecParameters *codec = avcodec_parameters_alloc();
    codec->codec_id = AV_CODEC_ID_AAC;
    hb_adts_t adts = { 0 };
    hb_error_t error;
    REQUIRE_OK(hb_adts_open(&adts, &source, codec, &error), &error);
    REQUIRE(adts.filter);

    for (AVPacket *packet; (packet = fuzz_take_packet(&input)); av_packet_free(&packet)) {
        const int size = packet->size;
        bool usable;
        if (hb_adts_unwrap(&adts, packet, &usable, &error) == HB_OK && usable)
            REQUIRE(packet->size > 0 && packet->size <= size - 7);
    }
    hb_adts_close(&adts);
    avcodec_parameters_free(&codec);
}

FUZZ_TARGET(.sow = sow, .run = run, .runs = 200)
