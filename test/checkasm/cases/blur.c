#include "test/checkasm/cases.h"

#include <stdio.h>

static check_case_t blur_case(hb_shape_t input, hb_blur_params_t params)
{
    check_case_t test = { .kernel = &hb_kernel_blur, .params.blur = params, .input = input };
    snprintf(test.text, sizeof test.text, CHECK_SHAPE_TEXT ", sigma %g by %g, from %d,%d to %d,%d%s",
             CHECK_SHAPE_ARGS(input), params.sigma_x, params.sigma_y, params.left, params.top, params.right,
             params.bottom, params.by_field ? ", by field" : "");
    return test;
}

static double random_sigma(check_random_t *random)
{
    return check_random_int(random, 3, check_one_in(random, 4) ? 10 * HB_BLUR_MAX_SIGMA : 50) / 10.0;
}

static check_case_t random_blur(check_random_t *random)
{
    hb_shape_t input = check_random_shape(random);
    input.format = check_random_format(random, 12);
    hb_blur_params_t params = { .sigma_x = random_sigma(random) };
    params.sigma_y = random_sigma(random);
    if (check_one_in(random, 10)) {
        /* Only so long a picture has room for the widest bell. */
        const int length = check_random_int(random, 700, 900), breadth = check_random_int(random, 1, 4);
        input = check_one_in(random, 2) ? (hb_shape_t){ input.format, length, breadth }
                                        : (hb_shape_t){ input.format, breadth, length };
        params.sigma_x = params.sigma_y = HB_BLUR_MAX_SIGMA;
    }

    params.right = input.width;
    params.bottom = input.height;
    if (check_one_in(random, 2)) {
        params.left = check_random_int(random, 0, input.width - 1);
        params.top = check_random_int(random, 0, input.height - 1);
        params.right = check_random_int(random, params.left + 1, input.width);
        params.bottom = check_random_int(random, params.top + 1, input.height);
    }
    params.by_field = check_one_in(random, 5);
    return blur_case(input, params);
}

static bool timed_blur(int index, check_case_t *test)
{
    static const struct {
        const hb_format_t *format;
        double sigma;
    } cases[] = { { &check_nv12, 2 }, { &check_p010, 2 }, { &check_nv12, 10 } };
    if (index >= (int)HB_COUNT(cases))
        return false;
    const hb_blur_params_t params = { cases[index].sigma, cases[index].sigma, .right = 1920, .bottom = 1080 };
    *test = blur_case((hb_shape_t){ *cases[index].format, params.right, params.bottom }, params);
    return true;
}

const check_subject_t check_subject_blur = { &hb_kernel_blur, random_blur, timed_blur };
