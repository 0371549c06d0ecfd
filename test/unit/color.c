/* The colour kernel with the tables of libhb/filter/color, against the same conversion done for each pixel. */
#include "libhb/filter/color/dolby_vision.h"
#include "libhb/filter/color/map.h"
#include "libhb/filter/color/space.h"
#include "libhb/filter/color/tone.h"
#include "libhb/filter/color/transfer.h"
#include "test/support/kernel.h"

#include <libavutil/dovi_meta.h>

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define COLOR(primaries, transfer, matrix)                                                                             \
    {                                                                                                                  \
        AVCOL_PRI_##primaries, AVCOL_TRC_##transfer, AVCOL_SPC_##matrix, AVCOL_RANGE_MPEG, AVCHROMA_LOC_LEFT           \
    }

static const hb_colorimetry_t bt709 = COLOR(BT709, BT709, BT709), bt601 = COLOR(SMPTE170M, SMPTE170M, SMPTE170M);
static const hb_colorimetry_t pq = COLOR(BT2020, SMPTE2084, BT2020_NCL), hlg = COLOR(BT2020, ARIB_STD_B67, BT2020_NCL);

/* Colour i is a block of four pixels. */
#define LEVELS 24
#define COLORS (LEVELS * LEVELS * LEVELS)

static void put_block(const hb_picture_t *picture, int index, const int codes[3])
{
    for (int i = 0; i < HB_COMPONENTS; i++) {
        const hb_samples_t samples = hb_samples_of(picture, i);
        const int side = i == 0 ? 2 : 1;
        for (int n = 0; n < side * side; n++)
            hb_sample_put(&samples, index * side + n % side, n / side, codes[i]);
    }
}

static int block_code(const hb_picture_t *picture, int index, int component)
{
    const hb_samples_t samples = hb_samples_of(picture, component);
    return hb_sample_get(&samples, component == 0 ? 2 * index : index, 0);
}

static hb_picture_t open_blocks(int count)
{
    return test_picture_open(&(hb_shape_t){ { .depth = 10, .chroma_shift_x = 1, .chroma_shift_y = 1 }, 2 * count, 2 });
}

static hb_picture_t apply(const hb_picture_t *src, const hb_color_map_t *map)
{
    const hb_color_params_t params = hb_color_map_params(map);
    return test_kernel_apply(&hb_kernel_color, &params, src);
}

static hb_color_map_t plain_map(hb_colorimetry_t from, hb_colorimetry_t to, int depth)
{
    const hb_video_format_t output = { .depth = depth, .color = to };
    return hb_color_map(from, &(hb_hdr_t){ 0 }, &output, &(hb_colorspace_settings_t){ 0 }, NULL);
}

static hb_picture_t convert(const hb_picture_t *src, hb_colorimetry_t from, hb_colorimetry_t to, int depth)
{
    const hb_color_map_t map = plain_map(from, to, depth);
    return apply(src, &map);
}

static hb_picture_t open_grey_ramp(void)
{
    const hb_picture_t ramp = open_blocks(1024);
    for (int n = 0; n < 1024; n++)
        put_block(&ramp, n, (int[]){ n, 512, 512 });
    return ramp;
}

/* The light of a colour inside BT.709, up to `peak`. */
static hb_triple_t light_of(int index, double peak)
{
    hb_triple_t light;
    for (int i = 0; i < 3; i++, index /= LEVELS)
        light.v[i] = (float)(peak * pow((index % LEVELS + 3.0) / (LEVELS + 2), 2.4));
    return light;
}

/* In 10-bit codes. */
static hb_triple_t encode(hb_triple_t light, hb_colorimetry_t color)
{
    const hb_matrix_t to_ycbcr = hb_ycbcr_matrix(color.matrix, color.primaries);
    for (int i = 0; i < 3; i++)
        light.v[i] = (float)hb_transfer_to_signal(color.transfer, light.v[i]);
    const hb_triple_t x = hb_matrix_apply(&to_ycbcr, light);
    return (hb_triple_t){ { 64 + 876 * x.v[0], 512 + 896 * x.v[1], 512 + 896 * x.v[2] } };
}

static void put_color(const hb_picture_t *picture, int index, hb_triple_t codes)
{
    put_block(picture, index, (int[]){ (int)lrintf(codes.v[0]), (int)lrintf(codes.v[1]), (int)lrintf(codes.v[2]) });
}

static void standard_values_hold(void **state)
{
    (void)state;
    assert_float_equal(hb_transfer_to_signal(AVCOL_TRC_SMPTE2084, 1), 0.5807, 1e-4);
    assert_float_equal(hb_transfer_to_light(AVCOL_TRC_SMPTE2084, 1) * HB_WHITE_NITS, 10000, 0.01);
    const double hlg_white = pow(hb_transfer_to_light(AVCOL_TRC_ARIB_STD_B67, 0.75), HB_HLG_SYSTEM_GAMMA);
    assert_float_equal(hlg_white * HB_HLG_NITS, HB_WHITE_NITS, 0.5);
    assert_float_equal(hb_luminance_weights(AVCOL_PRI_BT709).v[0], 0.2126, 1e-4);
    assert_float_equal(hb_primaries_matrix(AVCOL_PRI_BT709, AVCOL_PRI_BT2020).row[0].v[1], 0.3293, 1e-4);
}

static void another_matrix_loses_only_rounding(void **state)
{
    (void)state;
    hb_picture_t src = open_blocks(COLORS);
    for (int n = 0; n < COLORS; n++)
        put_color(&src, n, encode(light_of(n, 1), bt601));
    hb_picture_t dst = convert(&src, bt601, bt709, 10);
    for (int n = 0; n < COLORS; n++)
        for (int i = 0; i < HB_COMPONENTS; i++)
            assert_float_equal(block_code(&dst, n, i), encode(light_of(n, 1), bt709).v[i], 1.25);
    test_picture_close(&dst);
    test_picture_close(&src);
}

static void the_table_follows_the_tone_curve(void **state)
{
    (void)state;
    const double peak = 1000 / HB_WHITE_NITS;
    const hb_matrix_t widen = hb_primaries_matrix(AVCOL_PRI_BT709, AVCOL_PRI_BT2020);
    hb_picture_t src = open_blocks(COLORS);
    for (int n = 0; n < COLORS; n++)
        put_color(&src, n, encode(hb_matrix_apply(&widen, light_of(n, peak)), pq));
    hb_picture_t dst = convert(&src, pq, bt709, 10);

    double squares = 0;
    for (int n = 0; n < COLORS; n++) {
        hb_triple_t light = light_of(n, peak);
        const double largest = fmaxf(fmaxf(light.v[0], light.v[1]), light.v[2]);
        for (int i = 0; i < 3; i++)
            light.v[i] *= (float)(hb_tone_curve(HB_TONEMAP_AUTO, 0, largest, peak) / largest);
        for (int i = 0; i < HB_COMPONENTS; i++)
            squares += pow((float)block_code(&dst, n, i) - encode(light, bt709).v[i], 2);
    }
    const double psnr = 10 * log10(1023.0 * 1023 * 3 * COLORS / squares);
    print_message("%.1f dB\n", psnr);
    assert_true(psnr > 48);
    test_picture_close(&dst);
    test_picture_close(&src);
}

static void greys_stay_grey_and_in_order(void **state)
{
    (void)state;
    const hb_colorimetry_t pairs[][2] = { { pq, bt709 }, { hlg, bt709 }, { hlg, pq }, { pq, hlg }, { bt709, pq } };
    hb_picture_t src = open_grey_ramp();
    for (size_t i = 0; i < HB_COUNT(pairs); i++) {
        hb_picture_t dst = convert(&src, pairs[i][0], pairs[i][1], 10);
        assert_int_equal(block_code(&dst, 64, 0), 64);
        for (int n = 1; n < 1024; n++) {
            assert_in_range(block_code(&dst, n, 0) - block_code(&dst, n - 1, 0), 0, 4);
            assert_int_equal(block_code(&dst, n, 1), 512);
            assert_int_equal(block_code(&dst, n, 2), 512);
        }
        test_picture_close(&dst);
    }
    test_picture_close(&src);
}

/* No step of the ramp skips a code of the output, and none goes back. */
static void no_tone_curve_bands(void **state)
{
    (void)state;
    hb_picture_t src = open_grey_ramp();
    for (int n = 0; n < 2 * (HB_TONEMAP_MOBIUS + 1); n++) {
        hb_color_map_t map = plain_map(n % 2 ? hlg : pq, bt709, 8);
        map.tonemap = n / 2;
        hb_picture_t dst = apply(&src, &map);
        assert_int_equal(block_code(&dst, 64, 0), 16);
        assert_int_equal(block_code(&dst, 1023, 0), 235);
        for (int code = 1; code < 1024; code++) {
            assert_in_range(block_code(&dst, code, 0) - block_code(&dst, code - 1, 0), 0, 1);
            assert_true(block_code(&dst, code, 1) == 128 && block_code(&dst, code, 2) == 128);
        }
        test_picture_close(&dst);
    }
    test_picture_close(&src);
}

static void an_identity_cube_changes_no_code(void **state)
{
    (void)state;
    const char text[] = "LUT_3D_SIZE 2\n0 0 0\n1 0 0\n0 1 0\n1 1 0\n0 0 1\n1 0 1\n0 1 1\n1 1 1\n";
    hb_cube_t *cube;
    hb_error_t error;
    assert_int_equal(hb_cube_parse(text, strlen(text), "", &cube, &error), HB_OK);
    hb_color_map_t map = plain_map(bt709, bt709, 10);
    map.cube = cube;
    hb_picture_t src = test_picture_noise(&(hb_shape_t){ { 10, 0, 1, 1, false }, 256, 256 }, 0, 1023);
    hb_picture_t dst = apply(&src, &map);
    assert_int_equal(test_largest_difference(&src, &dst), 0);
    test_picture_close(&dst);
    test_picture_close(&src);
    free(cube);
}

static void every_transfer_has_its_inverse(void **state)
{
    (void)state;
    for (int transfer = AVCOL_TRC_BT709; transfer < AVCOL_TRC_NB; transfer++)
        for (int i = 0; i <= 50; i++)
            assert_float_equal(hb_transfer_to_signal(transfer, hb_transfer_to_light(transfer, i / 50.0)), i / 50.0,
                               1e-5);
}

static void words_beyond_ten_bits_stay_inside_the_table(void **state)
{
    (void)state;
    hb_picture_t src = open_blocks(2);
    put_block(&src, 0, (int[]){ 1023, 1023, 1023 });
    put_block(&src, 1, (int[]){ 65535, 40000, 1024 });
    hb_picture_t dst = convert(&src, pq, bt709, 8);
    for (int i = 0; i < HB_COMPONENTS; i++)
        assert_int_equal(block_code(&dst, 1, i), block_code(&dst, 0, i));
    test_picture_close(&dst);
    test_picture_close(&src);
}

static void only_profile_5_of_dolby_vision_is_refused(void **state)
{
    (void)state;
    size_t size;
    AVDOVIMetadata *metadata = av_dovi_metadata_alloc(&size);
    AVFrame *frame = av_frame_alloc();
    assert_true(metadata && frame);
    AVBufferRef *buffer = av_buffer_create((uint8_t *)metadata, size, NULL, NULL, 0);
    assert_non_null(av_frame_new_side_data_from_buf(frame, AV_FRAME_DATA_DOVI_METADATA, buffer));

    hb_error_t error;
    *av_dovi_get_header(metadata) = (AVDOVIRpuDataHeader){ .vdr_rpu_profile = 1 };
    assert_int_equal(hb_dolby_vision_check_frame(frame, &error), HB_OK);
    *av_dovi_get_header(metadata) = (AVDOVIRpuDataHeader){ .bl_video_full_range_flag = 1 };
    assert_int_equal(hb_dolby_vision_check_frame(frame, &error), HB_ERR_INVALID);
    av_frame_free(&frame);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(standard_values_hold),
        cmocka_unit_test(another_matrix_loses_only_rounding),
        cmocka_unit_test(the_table_follows_the_tone_curve),
        cmocka_unit_test(greys_stay_grey_and_in_order),
        cmocka_unit_test(no_tone_curve_bands),
        cmocka_unit_test(an_identity_cube_changes_no_code),
        cmocka_unit_test(every_transfer_has_its_inverse),
        cmocka_unit_test(words_beyond_ten_bits_stay_inside_the_table),
        cmocka_unit_test(only_profile_5_of_dolby_vision_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
