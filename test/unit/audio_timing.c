/* Timestamps that FFmpeg's muxers refuse to write, and so no whole-program test can bring. */
#include "libhb/engine/audio/timing.h"

#include <libavcodec/packet.h>

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum {
    PIECES = 2000,
    PIECE_MS = 20,
};

typedef struct played {
    int count, breaks;
    double times[PIECES];
} played_t;

/* Pieces [first, end) are stated `error_ms` from their place; AV_NOPTS_VALUE leaves them without a time. */
typedef struct fault {
    int first, end;
    int64_t error_ms;
} fault_t;

static hb_status_t record(void *opaque, const hb_audio_piece_t *piece, hb_error_t *error)
{
    (void)error;
    played_t *played = opaque;
    played->times[played->count++] = piece->time;
    played->breaks += piece->after_break;
    return HB_OK;
}

static played_t play(fault_t fault)
{
    const hb_title_t title = { .duration_us = INT64_C(3600) * AV_TIME_BASE };
    const hb_track_t track = { .time_base = { 1, 1000 } };
    const hb_audio_source_t source = { .title = &title, .track = &track, .number = 1, .range.end_us = HB_TIME_END };
    played_t played = { 0 };
    hb_error_t error;

    hb_audio_timing_t *timing = hb_audio_timing_create(&source, record, &played);
    for (int i = 0; i < PIECES; i++) {
        hb_buffer_t *buffer = hb_buffer_from_packet(av_packet_alloc());
        buffer->pts = (int64_t)i * PIECE_MS;
        if (i >= fault.first && i < fault.end)
            buffer->pts = fault.error_ms == AV_NOPTS_VALUE ? AV_NOPTS_VALUE : buffer->pts + fault.error_ms;
        assert_int_equal(hb_audio_timing_add(timing, buffer, PIECE_MS / 1000.0, &error), HB_OK);
        hb_buffer_close(&buffer);
    }
    assert_int_equal(hb_audio_timing_flush(timing, &error), HB_OK);
    hb_audio_timing_close(&timing);
    assert_int_equal(played.count, PIECES);
    return played;
}

static void assert_moved(const played_t *played, int from, int64_t by_ms)
{
    for (int i = 0; i < PIECES; i++)
        assert_int_equal(llrint(played->times[i] * 1000), (int64_t)i * PIECE_MS + (i >= from ? by_ms : 0));
}

static void damage_moves_nothing(void **state)
{
    (void)state;
    static const fault_t faults[] = {
        { 0, 1, 600000 },
        { 0, 1, -600000 },
        { 100, 101, 500 },
        { 100, 101, INT64_MAX / 2 },
        { 100, 350, 600000 },
        { 100, 350, -5000 },
        { 100, PIECES, -600000 },
        { 100, PIECES, 7200000 },
        { 0, 30, AV_NOPTS_VALUE },
        { 0, PIECES, 7200000 },
        { 0, PIECES, AV_NOPTS_VALUE },
    };
    for (size_t i = 0; i < HB_COUNT(faults); i++) {
        const played_t played = play(faults[i]);
        assert_int_equal(played.breaks, 1);
        assert_moved(&played, 0, 0);
    }
}

static void a_lasting_step_is_taken_at_once(void **state)
{
    (void)state;
    static const int64_t steps_ms[] = { 10, -10, 400, -400, -5000, 600000 };
    for (size_t i = 0; i < HB_COUNT(steps_ms); i++) {
        const played_t played = play((fault_t){ 500, PIECES, steps_ms[i] });
        assert_int_equal(played.breaks, 2);
        assert_moved(&played, 500, steps_ms[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(damage_moves_nothing),
        cmocka_unit_test(a_lasting_step_is_taken_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
