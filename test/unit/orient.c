#include "kernels/orient/orient.h"
#include "test/support/kernel.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static void all_eight_turn_a_small_picture(void **state)
{
    (void)state;
    static const struct {
        hb_orientation_t orientation;
        const char *rows[3];
    } cases[] = {
        { { 0 }, { "abc", "def" } },
        { { .flip_x = true }, { "cba", "fed" } },
        { { .flip_y = true }, { "def", "abc" } },
        { { .flip_x = true, .flip_y = true }, { "fed", "cba" } },
        { { .transpose = true }, { "ad", "be", "cf" } },
        { { .transpose = true, .flip_x = true }, { "da", "eb", "fc" } }, /* A quarter turn clockwise. */
        { { .transpose = true, .flip_y = true }, { "cf", "be", "ad" } },
        { { .transpose = true, .flip_x = true, .flip_y = true }, { "fc", "eb", "da" } },
    };
    hb_picture_t src = test_picture_open(&(hb_shape_t){ test_yuv420, 3, 2 });
    for (int y = 0; y < 2; y++)
        memcpy(src.data[0] + y * src.stride[0], cases[0].rows[y], 3);
    for (size_t i = 0; i < HB_COUNT(cases); i++) {
        hb_picture_t dst = test_kernel_apply(&hb_kernel_orient, &(hb_orient_params_t){ cases[i].orientation }, &src);
        assert_int_equal(dst.shape.width, strlen(cases[i].rows[0]));
        assert_int_equal(dst.shape.width * dst.shape.height, 6);
        for (int y = 0; y < dst.shape.height; y++)
            assert_memory_equal(dst.data[0] + y * dst.stride[0], cases[i].rows[y], dst.shape.width);
        test_picture_close(&dst);
    }
    test_picture_close(&src);
}

static void assert_oriented(const hb_samples_t *in, const hb_samples_t *out, hb_orientation_t orientation)
{
    assert_int_equal(out->width, orientation.transpose ? in->height : in->width);
    assert_int_equal(out->height, orientation.transpose ? in->width : in->height);
    for (int y = 0; y < in->height; y++) {
        for (int x = 0; x < in->width; x++) {
            const int u = orientation.transpose ? y : x, v = orientation.transpose ? x : y;
            assert_int_equal(hb_sample_get(out, orientation.flip_x ? out->width - 1 - u : u,
                                           orientation.flip_y ? out->height - 1 - v : v),
                             hb_sample_get(in, x, y));
        }
    }
}

static void every_sample_of_every_format_moves(void **state)
{
    (void)state;
    static const hb_format_t formats[] = {
        { .depth = 8, .chroma_shift_x = 1, .chroma_shift_y = 1 },
        { .depth = 8, .chroma_shift_x = 1, .chroma_shift_y = 1, .interleaved = true },
        { .depth = 10, .shift = 6, .chroma_shift_x = 1, .chroma_shift_y = 1, .interleaved = true },
        { .depth = 10, .chroma_shift_x = 1 },
        { .depth = 8, .chroma_shift_y = 1 },
        { .depth = 12 },
    };
    for (size_t i = 0; i < HB_COUNT(formats); i++) {
        hb_picture_t src = test_picture_noise(&(hb_shape_t){ formats[i], 101, 75 }, 0, hb_sample_max(formats[i]));
        for (int bits = 0; bits < 8; bits++) {
            const hb_orient_params_t params = { { bits & 1, bits & 2, bits & 4 } };
            hb_picture_t dst = test_kernel_apply(&hb_kernel_orient, &params, &src);
            for (int component = 0; component < HB_COMPONENTS; component++) {
                const hb_samples_t in = hb_samples_of(&src, component), out = hb_samples_of(&dst, component);
                assert_oriented(&in, &out, params.orientation);
            }
            test_picture_close(&dst);
        }
        test_picture_close(&src);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_eight_turn_a_small_picture),
        cmocka_unit_test(every_sample_of_every_format_moves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
