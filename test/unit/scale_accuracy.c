/* The scale kernel against resampling in double precision, which shares no code with it: it has its own shapes, works
 * in fractions of the picture, and sums both axes at once. Rounding to 8 bits alone leaves 58.9 dB. */
#include "kernels/scale/scale.h"
#include "test/support/kernel.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define MAX_TAPS 4096

static double sinc(double x)
{
    return x == 0 ? 1 : sin(M_PI * x) / (M_PI * x);
}

/* Between two knots, the natural cubic spline through six: one of height 1, `x` away, and five of height 0. */
static double natural_spline(double x)
{
    double height[6] = { 0 }, bend[6] = { 0 };
    height[2 - (int)x] = 1;
    for (int sweep = 0; sweep < 30; sweep++)
        for (int i = 1; i < 5; i++)
            bend[i] = (6 * (height[i - 1] - 2 * height[i] + height[i + 1]) - bend[i - 1] - bend[i + 1]) / 4;
    const double t = x - floor(x), u = 1 - t;
    return u * height[2] + t * height[3] + ((u * u * u - u) * bend[2] + (t * t * t - t) * bend[3]) / 6;
}

static double shape_at(hb_scaler_t scaler, double x)
{
    const double a = -0.5;
    switch (scaler) {
    case HB_SCALER_BICUBIC:
        return x < 1 ? (a + 2) * pow(x, 3) - (a + 3) * x * x + 1 : x < 2 ? a * (x - 1) * pow(x - 2, 2) : 0;
    case HB_SCALER_LANCZOS:
        return x < 3 ? sinc(x) * sinc(x / 3) : 0;
    case HB_SCALER_SPLINE36:
        return x < 3 ? natural_spline(x) : 0;
    default:
        return fmax(1 - x, 0);
    }
}

/* One axis of one plane. */
typedef struct axis {
    int luma_size, skip, shift;
    hb_siting_t siting;
} axis_t;

/* Where a sample is, from 0 at one edge of the cropped picture to 1 at the other. */
static double place(axis_t axis, int index)
{
    const double in_luma = axis.shift ? 2 * index + 0.5 + 0.5 * axis.siting : index + 0.5;
    return (in_luma - axis.skip) / (axis.luma_size - axis.skip);
}

typedef struct taps {
    int count;
    int index[MAX_TAPS];
    double weight[MAX_TAPS], sum;
} taps_t;

static void find_taps(hb_scaler_t scaler, axis_t from, axis_t to, int output, taps_t *taps)
{
    const double spacing = place(from, 1) - place(from, 0), unit = fmax(spacing, place(to, 1) - place(to, 0));
    const double centre = place(to, output);
    taps->count = 0;
    taps->sum = 0;
    for (int i = (int)floor((centre - 3 * unit - place(from, 0)) / spacing); place(from, i) < centre + 3 * unit; i++) {
        assert_true(taps->count < MAX_TAPS);
        taps->index[taps->count] = HB_CLAMP(i, from.skip >> from.shift, (from.luma_size - 1) >> from.shift);
        taps->sum += taps->weight[taps->count++] = shape_at(scaler, fabs(place(from, i) - centre) / unit);
    }
}

/* The code for a signal of 0 to 1, or -0.5 to 0.5 in chroma, as in ITU-T H.273. */
static double code_for(double signal, int depth, bool full, bool chroma)
{
    if (full)
        return signal * (ldexp(1, depth) - 1) + (chroma ? ldexp(1, depth - 1) : 0);
    return ldexp(chroma ? 224 * signal + 128 : 219 * signal + 16, depth - 8);
}

static double convert(double code, const hb_scale_params_t *params, int depth, bool chroma)
{
    const double zero = code_for(0, depth, params->from.full_range, chroma);
    const double signal = (code - zero) / (code_for(1, depth, params->from.full_range, chroma) - zero);
    const double result = code_for(signal, params->output.format.depth, params->to.full_range, chroma);
    return fmin(fmax(result, 0), hb_sample_max(params->output.format));
}

static double psnr(const hb_scale_params_t *params, const hb_picture_t *src, const hb_picture_t *dst, int component)
{
    const hb_samples_t in = hb_samples_of(src, component), out = hb_samples_of(dst, component);
    const bool chroma = component > 0;
    const axis_t from_x = { src->shape.width, params->skip_x, chroma && in.format.chroma_shift_x,
                            params->from.siting_x };
    const axis_t from_y = { src->shape.height, params->skip_y, chroma && in.format.chroma_shift_y,
                            params->from.siting_y };
    const axis_t to_x = { dst->shape.width, 0, chroma && out.format.chroma_shift_x, params->to.siting_x };
    const axis_t to_y = { dst->shape.height, 0, chroma && out.format.chroma_shift_y, params->to.siting_y };

    static taps_t across, down;
    double squares = 0;
    for (int y = 0; y < out.height; y++) {
        find_taps(params->scaler, from_y, to_y, y, &down);
        for (int x = 0; x < out.width; x++) {
            find_taps(params->scaler, from_x, to_x, x, &across);
            double sum = 0;
            for (int j = 0; j < down.count; j++)
                for (int i = 0; i < across.count; i++)
                    sum += down.weight[j] * across.weight[i] * hb_sample_get(&in, across.index[i], down.index[j]);
            const double exact = convert(sum / down.sum / across.sum, params, in.format.depth, chroma);
            squares += pow(hb_sample_get(&out, x, y) - exact, 2);
        }
    }
    return 10 * log10(pow(hb_sample_max(out.format), 2) * out.width * out.height / squares);
}

/* Noise over the whole code range shows the least error of position. */
static void assert_accurate(hb_shape_t from, hb_scale_params_t params)
{
    const double least = params.output.format.depth == 8 ? 58 : 70;
    hb_picture_t src = test_picture_noise(&from, 0, hb_sample_max(from.format));
    hb_picture_t dst = test_kernel_apply(&hb_kernel_scale, &params, &src);
    for (int component = 0; component < HB_COMPONENTS; component++) {
        const double decibels = psnr(&params, &src, &dst, component);
        if (!(decibels >= least))
            fail_msg("%dx%d to %dx%d, scaler %d, component %d: %.2f dB", from.width, from.height, params.output.width,
                     params.output.height, params.scaler, component, decibels);
    }
    test_picture_close(&dst);
    test_picture_close(&src);
}

static void every_scaler_up_and_down(void **state)
{
    (void)state;
    static const int sizes[][4] = {
        { 160, 96, 80, 48 }, { 240, 144, 80, 48 }, { 120, 72, 80, 48 }, { 203, 57, 77, 51 },
        { 40, 24, 80, 48 },  { 31, 17, 75, 53 },   { 33, 301, 81, 47 }, { 5, 7, 80, 48 },
    };
    const hb_scale_side_t side = { .siting_y = HB_SITING_CENTER };
    for (hb_scaler_t scaler = HB_SCALER_BICUBIC; scaler <= HB_SCALER_BILINEAR; scaler++)
        for (size_t i = 0; i < HB_COUNT(sizes); i++)
            assert_accurate(
                (hb_shape_t){ test_yuv420, sizes[i][0], sizes[i][1] },
                (hb_scale_params_t){
                    .output = { test_yuv420, sizes[i][2], sizes[i][3] }, .from = side, .to = side, .scaler = scaler });
}

static void a_reduction_by_hundreds(void **state)
{
    (void)state;
    const hb_format_t yuv444 = { .depth = 8 };
    assert_accurate((hb_shape_t){ yuv444, 20480, 16 }, (hb_scale_params_t){ .output = { yuv444, 32, 16 } });
    assert_accurate((hb_shape_t){ yuv444, 16, 20480 }, (hb_scale_params_t){ .output = { yuv444, 16, 32 } });
}

static void odd_crops(void **state)
{
    (void)state;
    for (int skips = 1; skips < 4; skips++) {
        const hb_scale_params_t params = { .skip_x = skips & 1,
                                           .skip_y = skips >> 1,
                                           .output = { test_yuv420, 80, 48 } };
        assert_accurate((hb_shape_t){ test_yuv420, 80 + params.skip_x, 48 + params.skip_y }, params);
        assert_accurate((hb_shape_t){ test_yuv420, 131, 100 }, params);
        assert_accurate((hb_shape_t){ test_yuv420, 50, 31 }, params);
    }
}

static void every_siting_and_subsampling(void **state)
{
    (void)state;
    for (int i = 0; i < 4 * 3 * 3; i++) {
        const hb_format_t format = { .depth = 8, .chroma_shift_x = i & 1, .chroma_shift_y = i >> 1 & 1 };
        const hb_siting_t from = i / 4 % 3, to = i / 12;
        const hb_scale_params_t params = {
            .skip_x = 1,
            .output = { test_yuv420, 80, 48 },
            .from = { .siting_x = from, .siting_y = (from + 1) % 3 },
            .to = { .siting_x = to, .siting_y = (to + 2) % 3 },
        };
        assert_accurate((hb_shape_t){ format, 111, 67 }, params);
    }
}

static void every_depth_and_range(void **state)
{
    (void)state;
    for (int i = 0; i < 3 * 2 * 2 * 2; i++) {
        hb_format_t from = test_yuv420, to = test_yuv420;
        from.depth = (uint8_t)(8 + i / 8 * 2);
        to.depth = i & 1 ? 10 : 8;
        const hb_scale_params_t params = { .output = { to, 80, 48 }, .from.full_range = i & 2, .to.full_range = i & 4 };
        assert_accurate((hb_shape_t){ from, 111, 67 }, params);
        assert_accurate((hb_shape_t){ from, 80, 48 }, params);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_scaler_up_and_down),
        cmocka_unit_test(a_reduction_by_hundreds),
        cmocka_unit_test(odd_crops),
        cmocka_unit_test(every_siting_and_subsampling),
        cmocka_unit_test(every_depth_and_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
