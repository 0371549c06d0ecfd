#include "kernels/blur/blur.h"
#include "test/support/kernel.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static const hb_format_t p010 = { 10, 6, 1, 1, .interleaved = true };

static hb_blur_params_t whole(const hb_shape_t *shape, double sigma_x, double sigma_y)
{
    return (hb_blur_params_t){ sigma_x, sigma_y, .right = shape->width, .bottom = shape->height };
}

/* Noise on a chequerboard of the extremes: hard on a short bell, and on a long one. */
static hb_picture_t open_chequers(const hb_shape_t *shape, int square)
{
    const int third = hb_sample_max(shape->format) / 3;
    const hb_picture_t picture = test_picture_noise(shape, 0, third);
    for (int component = 0; component < HB_COMPONENTS; component++) {
        const hb_samples_t samples = hb_samples_of(&picture, component);
        for (int y = 0; y < samples.height; y++)
            for (int x = 0; x < samples.width; x++)
                hb_sample_put(&samples, x, y,
                              hb_sample_get(&samples, x, y) + (x / square + y / square) % 2 * 2 * third);
    }
    return picture;
}

/* Blurs each row with a bell that is not cut off, and transposes. */
static void blur_exactly(const double *in, double *out, int width, int height, double sigma)
{
    double *bell = test_allocate(width * sizeof *bell);
    int reach = 0;
    for (; reach < width && reach < 9 * sigma; reach++) /* What lies further out is below double precision. */
        bell[reach] = exp(-0.5 * reach * reach / (sigma * sigma));
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            double sum = 0, area = 0;
            for (int i = HB_MAX(x - reach + 1, 0); i < HB_MIN(x + reach, width); i++) {
                sum += bell[abs(i - x)] * in[y * width + i];
                area += bell[abs(i - x)];
            }
            out[x * height + y] = sum / area;
        }
    }
    free(bell);
}

/* In dB against double precision. */
typedef struct accuracy {
    double ours, best; /* The best is what rounding alone leaves. */
} accuracy_t;

static accuracy_t accuracy_of(const hb_samples_t *in, const hb_samples_t *out, double sigma_x, double sigma_y)
{
    const int count = in->width * in->height;
    double *exact = test_allocate(2 * sizeof *exact * count), ours = 0, best = 0;
    for (int i = 0; i < count; i++)
        exact[i] = hb_sample_get(in, i % in->width, i / in->width);
    blur_exactly(exact, exact + count, in->width, in->height, sigma_x);
    blur_exactly(exact + count, exact, in->height, in->width, sigma_y);
    for (int i = 0; i < count; i++) {
        ours += pow(exact[i] - hb_sample_get(out, i % in->width, i / in->width), 2);
        best += pow(exact[i] - round(exact[i]), 2);
    }
    free(exact);
    const double peak = count * pow(hb_sample_max(in->format), 2);
    return (accuracy_t){ 10 * log10(peak / ours), 10 * log10(peak / best) };
}

static void assert_accurate(hb_shape_t shape, double sigma_x, double sigma_y)
{
    const hb_blur_params_t params = whole(&shape, sigma_x, sigma_y);
    hb_picture_t src = open_chequers(&shape, (int)ceil(2 * fmax(sigma_x, sigma_y)));
    hb_picture_t dst = test_kernel_apply(&hb_kernel_blur, &params, &src);
    for (int component = 0; component < HB_COMPONENTS; component++) {
        const hb_samples_t in = hb_samples_of(&src, component), out = hb_samples_of(&dst, component);
        const double unit = component ? 2 : 1;
        const accuracy_t psnr = accuracy_of(&in, &out, sigma_x / unit, sigma_y / unit);
        /* At 10 bits the cut-off of the bell begins to show. */
        if (psnr.ours < fmax(50, psnr.best - (shape.format.depth == 8 ? 0.5 : 3)))
            fail_msg("sigma %g by %g, %d bits, component %d: %.1f dB, where rounding leaves %.1f", sigma_x, sigma_y,
                     shape.format.depth, component, psnr.ours, psnr.best);
    }
    test_picture_close(&dst);
    test_picture_close(&src);
}

static void is_close_to_double_precision(void **state)
{
    (void)state;
    static const double sigmas[] = { 0.3, 0.42, 0.7, 1, 2, 3.3, 9, 25, 40, HB_BLUR_MAX_SIGMA };
    for (size_t i = 0; i < HB_COUNT(sigmas); i++) {
        const double sigma = sigmas[i];
        const int length = 50 + (int)(7 * sigma);
        assert_accurate((hb_shape_t){ test_yuv420, length, 21 }, sigma, 1.5);
        assert_accurate((hb_shape_t){ test_yuv420, 21, length }, 0.5, sigma);
        assert_accurate((hb_shape_t){ test_yuv420, 90, 70 }, sigma, sigma);
        assert_accurate((hb_shape_t){ p010, length, 22 }, sigma, sigma);
    }
}

static void a_flat_picture_stays_flat(void **state)
{
    (void)state;
    check_random_t random = { 1 };
    for (int i = 0; i < 200; i++) {
        hb_shape_t shape = { i % 2 ? p010 : test_yuv420, check_random_int(&random, 1, 60), 1 + i / 4 };
        const int max = hb_sample_max(shape.format), level = i % 4 < 2 ? max : check_random_int(&random, 0, max);
        const double sigma = 0.3 * pow(HB_BLUR_MAX_SIGMA / 0.3, check_random_int(&random, 0, 100) / 100.0);
        const hb_blur_params_t params = whole(&shape, sigma, sigma);
        hb_picture_t src = test_picture_noise(&shape, level, level);
        hb_picture_t dst = test_kernel_apply(&hb_kernel_blur, &params, &src);
        assert_int_equal(test_largest_difference(&src, &dst), 0);
        test_picture_close(&dst);
        test_picture_close(&src);
    }
}

static void fields_are_not_mixed(void **state)
{
    (void)state;
    const hb_shape_t shape = { test_yuv420, 8, 24 };
    hb_picture_t src = test_picture_open(&shape);
    for (int plane = 0; plane < hb_plane_count(shape.format); plane++)
        for (int y = 0; y < hb_plane_height(&shape, plane); y += 2)
            memset(src.data[plane] + y * src.stride[plane], 200, hb_plane_row_bytes(&shape, plane));

    hb_blur_params_t params = whole(&shape, 9, 9);
    for (int by_field = 0; by_field < 2; by_field++) {
        params.by_field = by_field;
        hb_picture_t dst = test_kernel_apply(&hb_kernel_blur, &params, &src);
        assert_int_equal(test_largest_difference(&src, &dst) == 0, by_field);
        test_picture_close(&dst);
    }
    test_picture_close(&src);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(is_close_to_double_precision),
        cmocka_unit_test(a_flat_picture_stays_flat),
        cmocka_unit_test(fields_are_not_mixed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
