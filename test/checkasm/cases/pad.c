#include "test/checkasm/cases.h"

#include <stdio.h>

/* The backdrop's size counts only if there is one. */
static check_case_t pad_case(hb_shape_t picture, int backdrop_width, int backdrop_height, hb_pad_params_t params)
{
    check_case_t test = { .kernel = &hb_kernel_pad, .params.pad = params, .input = picture };
    const int length = snprintf(test.text, sizeof test.text, CHECK_SHAPE_TEXT " at %d,%d of %dx%d",
                                CHECK_SHAPE_ARGS(picture), params.x, params.y, params.width, params.height);
    if (params.has_backdrop) {
        test.second = picture;
        test.input = (hb_shape_t){ picture.format, backdrop_width, backdrop_height };
        test.input.format.interleaved = false;
        snprintf(test.text + length, sizeof test.text - length, ", backdrop %dx%d", backdrop_width, backdrop_height);
    }
    return test;
}

static int random_bar(check_random_t *random, int widest)
{
    return check_one_in(random, 3) ? 0 : check_random_size(random, widest);
}

static check_case_t random_pad(check_random_t *random)
{
    hb_shape_t picture = check_random_shape(random);
    picture.format = check_random_format(random, 12);
    hb_pad_params_t params = { .has_backdrop = check_one_in(random, 2) };
    params.x = 2 * random_bar(random, 64);
    params.y = 2 * random_bar(random, 16);
    params.width = params.x + picture.width + random_bar(random, 128);
    params.height = params.y + picture.height + random_bar(random, 32);
    for (size_t i = 0; i < HB_COUNT(params.color); i++)
        params.color[i] = check_random_int(random, 0, (1 << picture.format.depth) - 1);
    const int backdrop_width = check_random_int(random, 1, picture.width);
    return pad_case(picture, backdrop_width, check_random_int(random, 1, picture.height), params);
}

static bool timed_pad(int index, check_case_t *test)
{
    const hb_pad_params_t params = { 1920, 1080, 656, 0, { 16, 128, 128 }, .has_backdrop = index == 1 };
    *test = pad_case((hb_shape_t){ check_nv12, 608, 1080 }, 120, 214, params);
    return index < 2;
}

const check_subject_t check_subject_pad = { &hb_kernel_pad, random_pad, timed_pad };
