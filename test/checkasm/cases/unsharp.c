#include "test/checkasm/cases.h"

#include <stdio.h>

static check_case_t unsharp_case(hb_shape_t input, hb_unsharp_params_t params)
{
    check_case_t test = { .kernel = &hb_kernel_unsharp, .params.unsharp = params, .input = input };
    int length = snprintf(test.text, sizeof test.text, CHECK_SHAPE_TEXT, CHECK_SHAPE_ARGS(input));
    for (int i = 0; i < HB_COMPONENTS; i++) {
        const hb_unsharp_mask_t *mask = &params.component[i];
        length += snprintf(test.text + length, sizeof test.text - length, ", %dx%d at %.3f", mask->size_x, mask->size_y,
                           mask->amount_q16 / 65536.0);
    }
    snprintf(test.text + length, sizeof test.text - length, "%s, chroma limits %d to %d",
             params.smooths ? ", smoothing" : "", params.chroma_limits.low, params.chroma_limits.high);
    return test;
}

static hb_unsharp_mask_t random_mask(check_random_t *random, bool smooths)
{
    const int strongest = (int)((smooths ? HB_SMOOTH_MAX_STRENGTH : HB_UNSHARP_MAX_STRENGTH) * 65536);
    const int radius = check_one_in(random, 4) ? HB_UNSHARP_MAX_SIZE / 2 : check_random_int(random, 3, 9);
    hb_unsharp_mask_t mask = { .size_x = 2 * check_random_int(random, 1, radius) + 1 };
    mask.size_y = check_one_in(random, 2) ? mask.size_x : 2 * check_random_int(random, 1, radius) + 1;
    mask.amount_q16 = check_one_in(random, 4) ? strongest * check_random_int(random, 0, 3) / 3
                                              : check_random_int(random, 0, strongest);
    return mask;
}

static check_case_t random_unsharp(check_random_t *random)
{
    hb_unsharp_params_t params = { .smooths = check_one_in(random, 3) };
    if (check_one_in(random, 3))
        params.chroma_limits =
            check_one_in(random, 4) ? (hb_unsharp_limits_t){ 128, 128 } : (hb_unsharp_limits_t){ 16, 240 };
    for (int i = 0; i < HB_COMPONENTS; i++)
        params.component[i] =
            i > 0 && check_one_in(random, 2) ? params.component[i - 1] : random_mask(random, params.smooths);
    return unsharp_case(check_random_shape(random), params);
}

static bool timed_unsharp(int index, check_case_t *test)
{
    static const struct {
        const hb_format_t *format;
        int size;
    } cases[] = { { &check_nv12, 7 }, { &check_p010, 7 }, { &check_nv12, 13 } };
    if (index >= (int)HB_COUNT(cases))
        return false;
    const hb_unsharp_mask_t mask = { cases[index].size, cases[index].size, 65536 / 4 };
    *test = unsharp_case((hb_shape_t){ *cases[index].format, 1920, 1080 },
                         (hb_unsharp_params_t){ .component = { mask, mask, mask } });
    return true;
}

const check_subject_t check_subject_unsharp = { &hb_kernel_unsharp, random_unsharp, timed_unsharp };
