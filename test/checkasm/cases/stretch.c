#include "test/checkasm/cases.h"

#include <stdio.h>

/* Noise between two levels, with a few outliers. Most pictures have nearly the levels of the one before, which the
 * first two luma samples pass on; the others are cuts. */
static void fill_shot(check_random_t *random, const hb_picture_t *picture, const hb_picture_t *previous)
{
    const int max = hb_sample_max(picture->shape.format);
    int low = check_random_int(random, 0, max);
    int high = low + check_random_int(random, 0, check_one_in(random, 4) ? 3 : max);
    if (previous && previous->shape.width > 1 && !check_one_in(random, 6)) {
        const hb_samples_t before = hb_samples_of(previous, 0);
        low = hb_sample_get(&before, 0, 0) + check_random_int(random, -2, 2);
        high = hb_sample_get(&before, 1, 0) + check_random_int(random, -2, 2);
    }
    low = HB_CLAMP(low, 0, max);
    high = HB_CLAMP(high, low, max);

    check_fill(random, picture);
    const hb_samples_t luma = hb_samples_of(picture, 0);
    for (int y = 0; y < luma.height; y++)
        for (int x = 0; x < luma.width; x++)
            if (!check_one_in(random, 4000))
                hb_sample_put(&luma, x, y, check_random_int(random, low, high));
    hb_sample_put(&luma, luma.width > 1, 0, high);
    hb_sample_put(&luma, 0, 0, low);
}

static check_case_t stretch_case(hb_shape_t input, hb_stretch_params_t params, int history)
{
    check_case_t test = {
        .kernel = &hb_kernel_stretch, .params.stretch = params, .input = input, .history = history, .fill = fill_shot
    };
    snprintf(test.text, sizeof test.text, CHECK_SHAPE_TEXT " %s, clip %d ppm, window %d, gain %.2f, after %d",
             CHECK_SHAPE_ARGS(input), params.full_range ? "full" : "limited", params.clip_ppm, params.window,
             params.max_gain_q16 / 65536.0, history);
    return test;
}

static check_case_t random_stretch(check_random_t *random)
{
    hb_shape_t input = check_random_shape(random);
    input.format = check_random_format(random, 10);
    hb_stretch_params_t params = { .full_range = check_one_in(random, 2) };
    params.clip_ppm = check_one_in(random, 4) ? 0 : check_random_int(random, 0, 30000);
    params.window = check_random_int(random, 1, 5);
    params.max_gain_q16 = check_random_int(random, 1 << 16, (check_one_in(random, 3) ? HB_STRETCH_MAX_GAIN : 6) << 16);
    if (check_one_in(random, 2)) {
        params.above_white_q16 = check_random_int(random, 0, 1 << 15);
        params.above_peak_q16 = check_random_int(random, 0, params.above_white_q16);
    }
    return stretch_case(input, params, check_random_int(random, 0, 5));
}

static bool timed_stretch(int index, check_case_t *test)
{
    const hb_stretch_params_t params = { .clip_ppm = 1000, .window = 15, .max_gain_q16 = 4 << 16 };
    *test = stretch_case((hb_shape_t){ index == 0 ? check_nv12 : check_p010, 1920, 1080 }, params, 0);
    return index < 2;
}

const check_subject_t check_subject_stretch = { &hb_kernel_stretch, random_stretch, timed_stretch };
