/* A segment's file. Its hash lets none through but the one that was written. */
#include "libhb/base/file.h"
#include "libhb/engine/segment/file.h"
#include "test/fuzz/support/fuzz.h"

#include <string.h>

#define KEY 7

static hb_bytes_t written;

static void sow(void)
{
    hb_error_t error;
    hb_segment_file_t *file;
    REQUIRE_OK(hb_segment_file_create("written", KEY, &file, &error), &error);
    fuzz_input_t packets = { (const uint8_t *)"\3one\5three", 10, "" };
    for (AVPacket *packet; (packet = fuzz_take_packet(&packets)); av_packet_free(&packet)) {
        packet->pts = packet->dts = packet->duration = packet->size;
        REQUIRE_OK(hb_segment_file_write(file, packet, &error), &error);
    }
    REQUIRE_OK(hb_segment_file_finish(file, 1, 2, &error), &error);
    hb_segment_file_close(&file);
    REQUIRE_OK(hb_file_read("written", 4096, "a seed", &written, &error), &error);
    fuzz_seed(written.data, written.size);
}

static void run(fuzz_input_t input)
{
    hb_error_t error;
    hb_segment_summary_t summary;
    const hb_status_t status = hb_segment_file_verify(fuzz_file("segment", input), KEY, NULL, NULL, &summary, &error);
    const bool is_intact = input.size >= written.size && memcmp(input.data, written.data, written.size) == 0;
    REQUIRE(status == (is_intact ? HB_OK : HB_ERR_INCOMPLETE));
}

FUZZ_TARGET(.sow = sow, .run = run)
