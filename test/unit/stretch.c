/* What the stretch kernel makes of pictures, alone and in series. */
#include "test/support/compute.h"
#include "test/support/kernel.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>
#include <math.h>

enum {
    WIDTH = 1024, /* With the height, enough for several bands. */
    HEIGHT = 144
};

static const hb_stretch_params_t usual = { .clip_ppm = 1000, .window = 15, .max_gain_q16 = 4 << 16 };
static const hb_stretch_params_t plain = { .window = 1, .max_gain_q16 = HB_STRETCH_MAX_GAIN << 16 };

typedef struct fixture {
    hb_compute_t *compute;
    hb_chain_t *chain;
    hb_buffer_t input, *output;
    hb_samples_t in[HB_COMPONENTS], out[HB_COMPONENTS];
    hb_error_t error;
} fixture_t;

static int set_up(void **state)
{
    fixture_t *f = *state = calloc(1, sizeof *f);
    return !f || hb_compute_open(&(hb_job_compute_t){ HB_BACKEND_SIMD, -1, HB_HW_DECODE_OFF }, &f->compute,
                                 &f->error) != HB_OK;
}

static void stop(fixture_t *f)
{
    hb_buffer_close(&f->output);
    hb_chain_close(&f->chain);
    test_picture_close(&f->input.picture);
}

static int tear_down(void **state)
{
    fixture_t *f = *state;
    stop(f);
    hb_compute_close(&f->compute);
    free(f);
    return 0;
}

static fixture_t *start(void **state, hb_stretch_params_t params, int depth)
{
    fixture_t *f = *state;
    stop(f);
    const hb_shape_t shape = { { (uint8_t)depth, 0, 1, 1, false }, WIDTH, HEIGHT };
    f->input = (hb_buffer_t){ .picture = test_picture_noise(&shape, 0, (1 << depth) - 1), .references = 1 };
    for (int i = 0; i < HB_COMPONENTS; i++)
        f->in[i] = hb_samples_of(&f->input.picture, i);
    const hb_step_t step = { HB_KERNEL_STRETCH, .stretch = params };
    assert_int_equal(hb_chain_open(f->compute, &shape, &step, 1, &f->chain, &f->error), HB_OK);
    return f;
}

static void draw_ramp(fixture_t *f, int low, int high)
{
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            hb_sample_put(&f->in[0], x, y, low + x * (high - low + 1) / WIDTH);
}

static void stretch(fixture_t *f)
{
    hb_buffer_close(&f->output);
    assert_int_equal(feed_chain(f->chain, &(hb_buffer_t *){ &f->input }, &f->output, 1, &f->error), HB_OK);
    for (int i = 0; i < HB_COMPONENTS; i++)
        f->out[i] = hb_samples_of(&f->output->picture, i);
}

static void stretch_ramp(fixture_t *f, int low, int high)
{
    draw_ramp(f, low, high);
    stretch(f);
}

static int luma_at(const fixture_t *f, int x)
{
    return hb_sample_get(&f->out[0], x, HEIGHT / 2);
}

static void assert_exact(void **state, int depth, bool full_range, int low, int high)
{
    hb_stretch_params_t params = plain;
    params.full_range = full_range;
    fixture_t *f = start(state, params, depth);
    stretch_ramp(f, low, high);

    const int unit = 1 << (depth - 8), max = 256 * unit - 1, span = high - low;
    const int black = full_range ? 0 : 16 * unit, range = full_range ? max : 219 * unit;
    for (int x = 0; x < WIDTH; x++)
        assert_int_equal(luma_at(f, x),
                         black + (2 * (hb_sample_get(&f->in[0], x, 0) - low) * range + span) / (2 * span));
    for (int x = 0; x < WIDTH / 2; x++) {
        const double ideal = 128 * unit + (hb_sample_get(&f->in[2], x, 0) - 128.0 * unit) * range / span;
        assert_true(fabs(hb_sample_get(&f->out[2], x, 0) - HB_CLAMP(ideal, black, full_range ? max : 240 * unit)) <
                    0.501);
    }
}

static void without_clip_or_window_it_is_the_exact_stretch(void **state)
{
    static const int levels[][2] = { { 60, 180 }, { 16, 235 }, { 0, 255 }, { 200, 201 }, { 3, 77 }, { 131, 254 } };
    for (size_t i = 0; i < HB_COUNT(levels); i++) {
        for (int full_range = 0; full_range < 2; full_range++) {
            assert_exact(state, 8, full_range, levels[i][0], levels[i][1]);
            assert_exact(state, 10, full_range, 4 * levels[i][0] + 1, 4 * levels[i][1] + 2);
        }
    }
}

static void a_flat_picture_is_left_as_it_is(void **state)
{
    static const int codes[] = { 0, 16, 100, 255 };
    fixture_t *f = start(state, usual, 8);
    for (size_t i = 0; i < HB_COUNT(codes); i++) {
        stretch_ramp(f, HB_MAX(codes[i] - 4, 0), HB_MIN(codes[i] + 4, 255));
        stretch_ramp(f, codes[i], codes[i]);
        assert_true(hb_picture_equal(&f->output->picture, &f->input.picture));
    }
}

static void outliers_are_ignored_up_to_the_clip(void **state)
{
    const int allowed = WIDTH * HEIGHT / 1000;
    for (int outliers = allowed; outliers <= allowed + 1; outliers++) {
        fixture_t *f = start(state, usual, 8);
        draw_ramp(f, 80, 160);
        for (int x = 0; x < outliers; x++) {
            hb_sample_put(&f->in[0], x, 0, 235);
            hb_sample_put(&f->in[0], x, HEIGHT - 1, 16);
        }
        stretch(f);
        assert_int_equal(luma_at(f, 0), outliers == allowed ? 16 : 80);
        assert_int_equal(luma_at(f, WIDTH - 1), outliers == allowed ? 235 : 160);
    }
}

static void a_capped_gain_keeps_dark_pictures_dark_and_light_ones_light(void **state)
{
    fixture_t *f = start(state, usual, 8);
    stretch_ramp(f, 16, 26);
    assert_int_equal(luma_at(f, 0), 16);
    assert_int_equal(luma_at(f, WIDTH - 1), 56);
    stretch_ramp(f, 225, 235);
    assert_int_equal(luma_at(f, 0), 195);
    assert_int_equal(luma_at(f, WIDTH - 1), 235);
}

/* How far the middle of a still picture moves from frame to frame, while a highlight blinks in its corner. */
static int flicker(void **state, hb_stretch_params_t params)
{
    fixture_t *f = start(state, params, 8);
    int most = 0, last = 0;
    for (int frame = 0; frame < 30; frame++) {
        draw_ramp(f, 60, 160);
        for (int x = 0; x < WIDTH * (frame % 2); x++)
            hb_sample_put(&f->in[0], x, 0, 200);
        stretch(f);
        if (frame >= usual.window)
            most = HB_MAX(most, abs(luma_at(f, WIDTH / 2) - last));
        last = luma_at(f, WIDTH / 2);
    }
    return most;
}

static void the_window_steadies_the_levels(void **state)
{
    assert_true(flicker(state, plain) > 25);
    assert_true(flicker(state, usual) <= 2);
}

static void the_first_picture_after_a_cut_has_its_own_levels(void **state)
{
    /* Some cuts keep the mean. */
    static const int shots[][2] = { { 40, 120 }, { 130, 220 }, { 90, 160 }, { 50, 200 }, { 95, 155 } };
    fixture_t *f = start(state, usual, 8);
    for (size_t i = 0; i < 3 * HB_COUNT(shots); i++) {
        stretch_ramp(f, shots[i / 3][0], shots[i / 3][1]);
        assert_int_equal(luma_at(f, 0), 16);
        assert_int_equal(luma_at(f, WIDTH - 1), 235);
        assert_in_range(luma_at(f, WIDTH / 2), 124, 128);
    }
}

static void a_fade_in_keeps_its_highlights(void **state)
{
    fixture_t *f = start(state, usual, 8);
    for (int high = 16; high < 200; high += 6) {
        stretch_ramp(f, 16, high);
        assert_true(luma_at(f, WIDTH * 9 / 10) < 235);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(without_clip_or_window_it_is_the_exact_stretch, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_flat_picture_is_left_as_it_is, set_up, tear_down),
        cmocka_unit_test_setup_teardown(outliers_are_ignored_up_to_the_clip, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_capped_gain_keeps_dark_pictures_dark_and_light_ones_light, set_up, tear_down),
        cmocka_unit_test_setup_teardown(the_window_steadies_the_levels, set_up, tear_down),
        cmocka_unit_test_setup_teardown(the_first_picture_after_a_cut_has_its_own_levels, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_fade_in_keeps_its_highlights, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
