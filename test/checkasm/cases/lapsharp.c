#include "test/checkasm/cases.h"

#include <stdio.h>

static check_case_t lapsharp_case(hb_shape_t input, hb_lapsharp_params_t params)
{
    check_case_t test = { .kernel = &hb_kernel_lapsharp, .params.lapsharp = params, .input = input };
    int length = snprintf(test.text, sizeof test.text, CHECK_SHAPE_TEXT, CHECK_SHAPE_ARGS(input));
    for (int i = 0; i < HB_COMPONENTS; i++)
        length += snprintf(test.text + length, sizeof test.text - length, ", stencil %d at %.3f",
                           (int)params.component[i].stencil, params.component[i].strength);
    return test;
}

static check_case_t random_lapsharp(check_random_t *random)
{
    hb_lapsharp_params_t params;
    const int widest = check_one_in(random, 2) ? HB_LAPLACIAN_ISOLAP : HB_LAPLACIAN_ISOLOG;
    for (int i = 0; i < HB_COMPONENTS; i++) {
        const int steps = check_one_in(random, 4) ? 1 : 1000;
        params.component[i].stencil = (hb_laplacian_t)check_random_int(random, HB_LAPLACIAN_LAP, widest);
        params.component[i].strength = HB_LAPSHARP_MAX_STRENGTH * check_random_int(random, 0, steps) / steps;
    }
    hb_shape_t input = check_random_shape(random);
    input.format = check_random_format(random, 10);
    return lapsharp_case(input, params);
}

static bool timed_lapsharp(int index, check_case_t *test)
{
    const hb_laplacian_t stencil = index & 1 ? HB_LAPLACIAN_ISOLOG : HB_LAPLACIAN_ISOLAP;
    *test = lapsharp_case((hb_shape_t){ index & 2 ? check_p010 : check_nv12, 1920, 1080 },
                          (hb_lapsharp_params_t){ { { stencil, 0.2 }, { stencil, 0.2 }, { stencil, 0.2 } } });
    return index < 3;
}

const check_subject_t check_subject_lapsharp = { &hb_kernel_lapsharp, random_lapsharp, timed_lapsharp };
