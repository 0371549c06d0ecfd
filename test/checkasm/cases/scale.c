#include "test/checkasm/cases.h"

#include <stdio.h>

static check_case_t scale_case(hb_shape_t input, hb_scale_params_t params)
{
    static const char *const scalers[] = { "bicubic", "lanczos", "spline36", "bilinear" };
    check_case_t test = { .kernel = &hb_kernel_scale, .params.scale = params, .input = input };
    snprintf(test.text, sizeof test.text, CHECK_SHAPE_TEXT " %s, skip %d,%d, to " CHECK_SHAPE_TEXT " %s, %s",
             CHECK_SHAPE_ARGS(input), params.from.full_range ? "full" : "limited", params.skip_x, params.skip_y,
             CHECK_SHAPE_ARGS(params.output), params.to.full_range ? "full" : "limited", scalers[params.scaler]);
    return test;
}

static hb_scale_side_t random_side(check_random_t *random)
{
    hb_scale_side_t side = { .full_range = check_one_in(random, 2) };
    side.siting_x = (hb_siting_t)check_random_int(random, HB_SITING_FIRST, HB_SITING_SECOND);
    side.siting_y = (hb_siting_t)check_random_int(random, HB_SITING_FIRST, HB_SITING_SECOND);
    return side;
}

/* Simple ratios have fast paths of their own, and chance would rarely hit them. */
static void choose_simple_ratio(check_random_t *random, hb_shape_t *input, hb_shape_t *output)
{
    static const int ratios[][2] = { { 1, 1 }, { 2, 1 }, { 3, 1 }, { 4, 1 }, { 3, 2 }, { 2, 3 }, { 1, 2 } };
    const int *ratio = ratios[check_random_int(random, 0, HB_COUNT(ratios) - 1)];
    const int width = check_random_size(random, 160), height = check_random_size(random, 32);
    input->width = width * ratio[0];
    input->height = height * ratio[0];
    output->width = width * ratio[1];
    output->height = height * ratio[1];
}

static check_case_t random_scale(check_random_t *random)
{
    hb_shape_t input = check_random_shape(random);
    hb_scale_params_t params = { .output = check_random_shape(random) };
    params.output.format = check_random_format(random, 12);
    params.from = random_side(random);
    params.to = check_one_in(random, 2) ? params.from : random_side(random);
    params.to.full_range = check_one_in(random, 2);
    if (check_one_in(random, 2))
        params.scaler = (hb_scaler_t)check_random_int(random, HB_SCALER_BICUBIC, HB_SCALER_BILINEAR);

    if (check_one_in(random, 2)) {
        choose_simple_ratio(random, &input, &params.output);
    } else if (check_one_in(random, 12)) {
        hb_shape_t *huge = check_one_in(random, 2) ? &input : &params.output;
        const int length = check_random_int(random, 1000, 20480), breadth = check_random_int(random, 1, 4);
        *huge = check_one_in(random, 2) ? (hb_shape_t){ huge->format, length, breadth }
                                        : (hb_shape_t){ huge->format, breadth, length };
        hb_shape_t *other = huge == &input ? &params.output : &input;
        other->width = HB_MIN(other->width, 40);
    }
    input.width += params.skip_x = check_one_in(random, 4);
    input.height += params.skip_y = check_one_in(random, 4);
    return scale_case(input, params);
}

static bool timed_scale(int index, check_case_t *test)
{
    const hb_shape_t shapes[][2] = {
        { { check_yuv420, 3840, 2160 }, { check_nv12, 1920, 1080 } },
        { { check_nv12, 3840, 2160 }, { check_nv12, 1920, 1080 } },
        { { check_p010, 3840, 2160 }, { check_p010, 1920, 1080 } },
        { { check_yuv420, 3840, 2160 }, { check_nv12, 1280, 720 } },
        { { check_yuv420, 1920, 1080 }, { check_nv12, 1280, 720 } },
        { { check_yuv420, 1280, 720 }, { check_nv12, 1920, 1080 } },
        { { check_yuv420, 1920, 1080 }, { check_nv12, 1920, 1080 } },
    };
    if (index >= (int)HB_COUNT(shapes))
        return false;
    const hb_scale_params_t params = {
        .output = shapes[index][1],
        .from = { .siting_y = HB_SITING_CENTER, .full_range = true },
        .to = { .siting_y = HB_SITING_CENTER },
    };
    *test = scale_case(shapes[index][0], params);
    return true;
}

const check_subject_t check_subject_scale = { &hb_kernel_scale, random_scale, timed_scale };
