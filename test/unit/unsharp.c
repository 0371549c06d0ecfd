#include "kernels/unsharp/unsharp.h"
#include "test/support/ffmpeg_filter.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static hb_unsharp_mask_t mask_of(int size_x, int size_y, double strength)
{
    return (hb_unsharp_mask_t){ size_x, size_y, (int)(strength * 65536) };
}

static void assert_matches_ffmpeg(int width, int height, hb_unsharp_mask_t luma, hb_unsharp_mask_t chroma)
{
    char description[120];
    snprintf(description, sizeof description, "unsharp=%d:%d:%.16f:%d:%d:%.16f", luma.size_x, luma.size_y,
             luma.amount_q16 / 65536.0, chroma.size_x, chroma.size_y, chroma.amount_q16 / 65536.0);
    hb_picture_t src = test_picture_noise(&(hb_shape_t){ test_yuv420, width, height }, 0, 255);
    hb_picture_t ours =
        test_kernel_apply(&hb_kernel_unsharp, &(hb_unsharp_params_t){ .component = { luma, chroma, chroma } }, &src);
    test_filter_t filter = test_filter_open(description, &src);
    const hb_picture_t theirs = test_filter_run(&filter);
    if (test_largest_difference(&ours, &theirs) != 0)
        fail_msg("%dx%d differs from %s", width, height, description);
    test_filter_close(&filter);
    test_picture_close(&ours);
    test_picture_close(&src);
}

static void equals_ffmpeg_up_to_size_13(void **state)
{
    (void)state;
    static const double strengths[] = { 0.05, 0.25, 0.5, 0.8, 1, 1.5, 0 };
    size_t turn = 0;
    for (int x = 3; x <= 13; x += 2) {
        for (int y = 3; y <= 13; y += 2, turn++) {
            const hb_unsharp_mask_t luma = mask_of(x, y, strengths[turn % HB_COUNT(strengths)]);
            const hb_unsharp_mask_t chroma = mask_of(y, x, strengths[(turn + 3) % HB_COUNT(strengths)]);
            assert_matches_ffmpeg(96, 64, luma, chroma);
            assert_matches_ffmpeg(67, 35, luma, chroma);
            /* All edge. FFmpeg 5.1 writes nothing to a picture that is less than four radii high. */
            assert_matches_ffmpeg(5, 24, luma, chroma);
        }
    }
}

static void binomial(int size, double *weights)
{
    weights[0] = ldexp(1, 1 - size);
    for (int k = 1; k < size; k++)
        weights[k] = weights[k - 1] * (size - k) / k;
}

static double exact_blur(const hb_samples_t *in, hb_unsharp_mask_t mask, int x, int y)
{
    double across[HB_UNSHARP_MAX_SIZE], down[HB_UNSHARP_MAX_SIZE], sum = 0;
    binomial(mask.size_x, across);
    binomial(mask.size_y, down);
    for (int j = 0; j < mask.size_y; j++) {
        const int row = HB_CLAMP(y + j - mask.size_y / 2, 0, in->height - 1);
        for (int i = 0; i < mask.size_x; i++)
            sum += down[j] * across[i] * hb_sample_get(in, HB_CLAMP(x + i - mask.size_x / 2, 0, in->width - 1), row);
    }
    return sum;
}

static int sharpened(const hb_samples_t *in, hb_unsharp_mask_t mask, int x, int y, double blur)
{
    const int sample = hb_sample_get(in, x, y);
    const int sharp = sample + (int)floor((sample - floor(blur + 0.5)) * mask.amount_q16 / 65536);
    return HB_CLAMP(sharp, 0, hb_sample_max(in->format));
}

/* `slack` is how far the blur may be off before it is rounded. */
static void assert_follows_formula(hb_shape_t shape, const hb_unsharp_params_t *params, int lowest, double slack)
{
    hb_picture_t src = test_picture_noise(&shape, lowest, hb_sample_max(shape.format));
    hb_picture_t dst = test_kernel_apply(&hb_kernel_unsharp, params, &src);
    for (int component = 0; component < HB_COMPONENTS; component++) {
        const hb_unsharp_mask_t mask = params->component[component];
        const hb_samples_t in = hb_samples_of(&src, component), out = hb_samples_of(&dst, component);
        for (int y = 0; y < in.height; y++) {
            for (int x = 0; x < in.width; x++) {
                const double blur = exact_blur(&in, mask, x, y);
                assert_in_range(hb_sample_get(&out, x, y), sharpened(&in, mask, x, y, blur + slack),
                                sharpened(&in, mask, x, y, blur - slack));
            }
        }
    }
    test_picture_close(&dst);
    test_picture_close(&src);
}

static const hb_format_t p010 = {
    .depth = 10, .shift = 6, .chroma_shift_x = 1, .chroma_shift_y = 1, .interleaved = true
};

static void is_exact_while_the_sum_fits(void **state)
{
    (void)state;
    const hb_unsharp_params_t params = { .component = { mask_of(11, 11, 1.5), mask_of(7, 7, 0.25),
                                                        mask_of(3, 17, 0.8) } };
    assert_follows_formula((hb_shape_t){ p010, 70, 36 }, &params, 0, 0);
    assert_follows_formula((hb_shape_t){ test_yuv420, 3, 2 }, &params, 0, 0);
}

static void large_masks_neither_overflow_nor_drift(void **state)
{
    (void)state;
    static const int sizes[] = { 13, 15, 17, 19, 33, 63 };
    for (size_t i = 0; i < HB_COUNT(sizes); i++) {
        const int size = sizes[i];
        const hb_unsharp_params_t params = { .component = { mask_of(size, size, 1.5), mask_of(size, 3, 1),
                                                            mask_of(5, size, 0.5) } };
        assert_follows_formula((hb_shape_t){ test_yuv420, 70, 36 }, &params, 0, 0.025);
        assert_follows_formula((hb_shape_t){ p010, 70, 36 }, &params, 0, 0.1);
        assert_follows_formula((hb_shape_t){ p010, 70, 36 }, &params, 1020, 0.1); /* The largest sums. */
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(equals_ffmpeg_up_to_size_13),
        cmocka_unit_test(is_exact_while_the_sum_fits),
        cmocka_unit_test(large_masks_neither_overflow_nor_drift),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
