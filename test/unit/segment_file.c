/* A segment's file, against version 1 of its format built byte by byte. */
#include "libhb/engine/segment/file.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define KEY 0x1234

static char path[] = "/tmp/segment-XXXXXX";
static uint8_t version_1[256];
static size_t length;

static void add_record(const int64_t numbers[5], const char *data)
{
    for (int i = 0; i < 40; i++)
        version_1[length++] = (uint8_t)((uint64_t)numbers[i / 8] >> i % 8 * 8);
    while (*data)
        version_1[length++] = *data++;
}

static int build_version_1(void **unused)
{
    (void)unused;
    const int64_t magic = 0x544E454D47455344;
    add_record((int64_t[5]){ magic, 1, KEY }, "");
    add_record((int64_t[5]){ 3, 1, 100, -20, 40 }, "abc");
    add_record((int64_t[5]){ 2, 0, 140, 100, 60 }, "de");
    add_record((int64_t[5]){ 0, 2, 7, 0x5678 }, "");
    add_record((int64_t[5]){ magic, (int64_t)0x7DD9D02D4334229A }, "");
    return close(mkstemp(path));
}

static int remove_file(void **unused)
{
    (void)unused;
    return unlink(path);
}

static hb_status_t verify(size_t size, uint64_t key, hb_segment_summary_t *summary)
{
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    assert_int_equal(fwrite(version_1, 1, size, file), size);
    fclose(file);
    hb_error_t error;
    return hb_segment_file_verify(path, key, NULL, NULL, summary, &error);
}

static void version_1_is_read(void **state)
{
    (void)state;
    hb_segment_summary_t summary;
    const hb_segment_summary_t expected = {
        .frames = 2, .start = 100, .end = 200, .glitches = 7, .companion_hash = 0x5678
    };
    assert_int_equal(verify(length, KEY, &summary), HB_OK);
    assert_memory_equal(&summary, &expected, sizeof summary);

    hb_error_t error;
    hb_segment_file_t *file;
    AVPacket *packet;
    assert_int_equal(hb_segment_file_open(path, KEY, &file, &error), HB_OK);
    assert_int_equal(hb_segment_file_read(file, &packet, &error), HB_OK);
    assert_int_equal(packet->size, 3);
    assert_memory_equal(packet->data, "abc", 3);
    assert_int_equal(packet->flags, AV_PKT_FLAG_KEY);
    assert_int_equal(packet->dts, -20);
    av_packet_free(&packet);
    hb_segment_file_close(&file);
}

static void any_damage_is_noticed(void **state)
{
    (void)state;
    hb_segment_summary_t summary;
    assert_int_equal(verify(length, KEY + 1, &summary), HB_ERR_INCOMPLETE);
    for (size_t i = 0; i < length; i++) {
        assert_int_equal(verify(i, KEY, &summary), HB_ERR_INCOMPLETE);
        version_1[i] ^= 0x80;
        assert_int_equal(verify(length, KEY, &summary), HB_ERR_INCOMPLETE);
        version_1[i] ^= 0x80;
    }
}

static void file_appears_only_when_finished(void **state)
{
    (void)state;
    hb_error_t error;
    hb_segment_file_t *file;
    hb_segment_summary_t summary;
    unlink(path);
    assert_int_equal(hb_segment_file_create(path, KEY, &file, &error), HB_OK);
    assert_int_equal(hb_segment_file_write(file, &(AVPacket){ .data = version_1, .size = 9 }, &error), HB_OK);
    assert_int_not_equal(access(path, F_OK), 0);
    assert_int_equal(hb_segment_file_finish(file, 0, 0, &error), HB_OK);
    hb_segment_file_close(&file);

    /* A second worker that gives up leaves the first one's file. */
    assert_int_equal(hb_segment_file_create(path, KEY, &file, &error), HB_OK);
    hb_segment_file_close(&file);
    assert_int_equal(hb_segment_file_verify(path, KEY, NULL, NULL, &summary, &error), HB_OK);
    assert_int_equal(summary.frames, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(version_1_is_read),
        cmocka_unit_test(any_damage_is_noticed),
        cmocka_unit_test(file_appears_only_when_finished),
    };
    return cmocka_run_group_tests(tests, build_version_1, remove_file);
}
