#include "test/checkasm/cases.h"

#include <stdio.h>

static check_case_t orient_case(hb_shape_t input, hb_orientation_t orientation)
{
    check_case_t test = { .kernel = &hb_kernel_orient, .params.orient = { orientation }, .input = input };
    snprintf(test.text, sizeof test.text, CHECK_SHAPE_TEXT "%s%s%s", CHECK_SHAPE_ARGS(input),
             orientation.transpose ? ", transpose" : "", orientation.flip_x ? ", flip x" : "",
             orientation.flip_y ? ", flip y" : "");
    return test;
}

static check_case_t random_orient(check_random_t *random)
{
    const int bits = check_random_int(random, 0, 7);
    hb_shape_t input = check_random_shape(random);
    input.height = check_random_size(random, 200);
    return orient_case(input, (hb_orientation_t){ bits & 1, bits & 2, bits & 4 });
}

static bool timed_orient(int index, check_case_t *test)
{
    static const struct {
        const hb_format_t *format;
        hb_orientation_t orientation;
    } cases[] = {
        { &check_nv12, { .transpose = true, .flip_x = true } },
        { &check_p010, { .transpose = true, .flip_x = true } },
        { &check_nv12, { .flip_x = true, .flip_y = true } },
    };
    if (index >= (int)HB_COUNT(cases))
        return false;
    *test = orient_case((hb_shape_t){ *cases[index].format, 1920, 1080 }, cases[index].orientation);
    return true;
}

const check_subject_t check_subject_orient = { &hb_kernel_orient, random_orient, timed_orient };
