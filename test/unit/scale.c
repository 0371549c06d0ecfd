/* What the scale kernel promises, apart from accuracy: see scale_accuracy.c. */
#include "kernels/scale/scale.h"
#include "test/support/kernel.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static const hb_format_t formats[] = {
    { .depth = 8, .chroma_shift_x = 1, .chroma_shift_y = 1 },
    { .depth = 8, .chroma_shift_x = 1, .chroma_shift_y = 1, .interleaved = true },
    { .depth = 10, .chroma_shift_x = 1, .chroma_shift_y = 1 },
    { .depth = 10, .shift = 6, .chroma_shift_x = 1, .chroma_shift_y = 1, .interleaved = true },
};

static void identity_is_exact_between_layouts(void **state)
{
    (void)state;
    for (size_t from = 0; from < HB_COUNT(formats); from++) {
        for (hb_scaler_t scaler = HB_SCALER_BICUBIC; scaler <= HB_SCALER_BILINEAR; scaler++) {
            const hb_scale_side_t side = { .siting_y = HB_SITING_CENTER, .full_range = scaler % 2 };
            const hb_scale_params_t params = {
                .output = { formats[from ^ 1], 101, 37 }, .from = side, .to = side, .scaler = scaler
            };
            hb_picture_t src =
                test_picture_noise(&(hb_shape_t){ formats[from], 101, 37 }, 0, hb_sample_max(formats[from]));
            hb_picture_t dst = test_kernel_apply(&hb_kernel_scale, &params, &src);
            assert_int_equal(test_largest_difference(&src, &dst), 0);
            test_picture_close(&dst);
            test_picture_close(&src);
        }
    }
}

static void assert_stays_flat(hb_shape_t from, hb_scale_params_t params, int value)
{
    hb_picture_t src = test_picture_noise(&from, value, value);
    hb_picture_t flat = test_picture_noise(&params.output, value, value);
    hb_picture_t dst = test_kernel_apply(&hb_kernel_scale, &params, &src);
    assert_int_equal(test_largest_difference(&flat, &dst), 0);
    test_picture_close(&dst);
    test_picture_close(&flat);
    test_picture_close(&src);
}

static void flat_stays_flat_at_any_ratio(void **state)
{
    (void)state;
    static const int sizes[][2] = {
        { 1, 1 }, { 1, 50 }, { 50, 1 }, { 97, 61 }, { 61, 97 }, { 20480, 32 }, { 3, 4000 }
    };
    for (size_t i = 0; i < HB_COUNT(sizes); i++) {
        for (hb_scaler_t scaler = HB_SCALER_BICUBIC; scaler <= HB_SCALER_BILINEAR; scaler++) {
            for (size_t f = 0; f < HB_COUNT(formats); f++) {
                const hb_format_t format = formats[f];
                const int from = sizes[i][0], to = sizes[i][1], value = hb_sample_max(format) - 1;
                assert_stays_flat((hb_shape_t){ format, from, 3 },
                                  (hb_scale_params_t){ .output = { format, to, 2 }, .scaler = scaler }, value);
                assert_stays_flat((hb_shape_t){ format, 2, from },
                                  (hb_scale_params_t){ .output = { format, 3, to }, .scaler = scaler }, value);
            }
        }
    }
}

typedef struct coding {
    int depth;
    bool full;
} coding_t;

/* What a flat picture of one code becomes, in luma and in chroma. */
static void assert_converts(coding_t from, coding_t to, int luma, int expected_luma, int chroma, int expected_chroma)
{
    const hb_scale_params_t params = { .output = { { .depth = (uint8_t)to.depth }, 7, 5 },
                                       .from.full_range = from.full,
                                       .to.full_range = to.full };
    const int codes[][2] = { { luma, expected_luma }, { chroma, expected_chroma } };
    for (int component = 0; component < 2; component++) {
        const int code = codes[component][0];
        hb_picture_t src = test_picture_noise(&(hb_shape_t){ { .depth = (uint8_t)from.depth }, 19, 11 }, code, code);
        hb_picture_t dst = test_kernel_apply(&hb_kernel_scale, &params, &src);
        const hb_samples_t out = hb_samples_of(&dst, component);
        for (int x = 0; x < out.width; x++)
            assert_int_equal(hb_sample_get(&out, x, x % out.height), codes[component][1]);
        test_picture_close(&dst);
        test_picture_close(&src);
    }
}

static void ranges_and_depths_map_their_landmarks(void **state)
{
    (void)state;
    const coding_t full8 = { 8, true }, limited8 = { 8, false }, full10 = { 10, true }, limited10 = { 10, false };
    assert_converts(full8, limited8, 0, 16, 128, 128);
    assert_converts(full8, limited8, 255, 235, 255, 240);
    assert_converts(limited8, full8, 16, 0, 128, 128);
    assert_converts(limited8, full8, 235, 255, 240, 255);
    assert_converts(limited8, full8, 3, 0, 3, 0);
    assert_converts(limited8, limited10, 235, 940, 128, 512);
    assert_converts(limited8, limited10, 255, 1020, 1, 4); /* What lies beyond the nominal range is kept. */
    assert_converts(full8, full10, 255, 1023, 128, 512);
    assert_converts(full10, limited8, 1023, 235, 512, 128);
    assert_converts(limited10, limited8, 1023, 255, 64, 16);
    assert_converts((coding_t){ 12, false }, limited10, 3760, 940, 2048, 512);
}

static void skipped_luma_does_not_leak(void **state)
{
    (void)state;
    hb_picture_t src = test_picture_noise(&(hb_shape_t){ test_yuv420, 41, 31 }, 20, 20);
    const hb_samples_t luma = hb_samples_of(&src, 0);
    for (int i = 0; i < luma.width; i++) {
        hb_sample_put(&luma, i, 0, 255);
        hb_sample_put(&luma, 0, i % luma.height, 255);
    }
    for (int size = 10; size <= 70; size += 30) {
        const hb_scale_params_t params = { .skip_x = 1, .skip_y = 1, .output = { test_yuv420, size, size * 3 / 4 } };
        hb_picture_t flat = test_picture_noise(&params.output, 20, 20);
        hb_picture_t dst = test_kernel_apply(&hb_kernel_scale, &params, &src);
        assert_int_equal(test_largest_difference(&flat, &dst), 0);
        test_picture_close(&dst);
        test_picture_close(&flat);
    }
    test_picture_close(&src);
}

/* Scaling keeps a ramp straight, so a sample's value tells where in the source it was taken. */
static int position_taken(hb_scale_params_t params, int component, bool vertical)
{
    const hb_shape_t shape = { formats[2], 64 + params.skip_x, 64 + params.skip_y };
    hb_picture_t src = test_picture_open(&shape);
    const hb_samples_t in = hb_samples_of(&src, component);
    for (int y = 0; y < in.height; y++)
        for (int x = 0; x < in.width; x++)
            hb_sample_put(&in, x, y, 8 * (vertical ? y : x));

    params.output = (hb_shape_t){ formats[2], 32, 32 };
    hb_picture_t dst = test_kernel_apply(&hb_kernel_scale, &params, &src);
    const hb_samples_t out = hb_samples_of(&dst, component);
    const int eighths = hb_sample_get(&out, 5, 5);
    test_picture_close(&dst);
    test_picture_close(&src);
    return eighths;
}

static void samples_are_centred_and_chroma_is_sited(void **state)
{
    (void)state;
    /* At 2:1, luma sample 5 lies between 10 and 11, at 84 eighths. */
    const hb_scale_side_t left = { .siting_x = HB_SITING_FIRST, .siting_y = HB_SITING_CENTER };
    const hb_scale_side_t other = { .siting_x = HB_SITING_CENTER, .siting_y = HB_SITING_SECOND };
    const hb_scale_params_t kept = { .from = left, .to = left }, moved = { .from = other, .to = left };
    const hb_scale_params_t skipped = { .skip_x = 1, .skip_y = 1, .from = left, .to = left };
    assert_int_equal(position_taken(kept, 0, false), 84);
    assert_int_equal(position_taken(kept, 0, true), 84);
    assert_int_equal(position_taken(skipped, 0, false), 92);
    assert_int_equal(position_taken(skipped, 0, true), 92);

    /* Chroma sample 5 lies at the output's luma 10 across and 10.5 down, which are the source's 20.5 and 21.5. */
    assert_int_equal(position_taken(kept, 1, false), 82);
    assert_int_equal(position_taken(kept, 2, true), 84);
    assert_int_equal(position_taken(moved, 1, false), 80);
    assert_int_equal(position_taken(moved, 2, true), 82);
    assert_int_equal(position_taken(skipped, 1, false), 86);
    assert_int_equal(position_taken(skipped, 2, true), 88);
}

static hb_table_counts_t counts_after_planning(hb_table_cache_t *tables, const hb_scale_params_t *params)
{
    hb_plan_t *plan = hb_kernel_scale.plan(params, &(hb_shape_t){ test_yuv420, 640, 360 }, tables);
    assert_non_null(plan);
    free(plan);
    return hb_table_cache_counts(tables);
}

static void tables_are_made_once(void **state)
{
    (void)state;
    hb_table_cache_t *tables = hb_table_cache_create();
    hb_scale_params_t params = { .output = { test_yuv420, 300, 200 } };
    const hb_table_counts_t first = counts_after_planning(tables, &params);
    assert_true(first.misses > 0);
    assert_int_equal(first.hits, 0);

    const hb_table_counts_t again = counts_after_planning(tables, &params);
    assert_int_equal(again.misses, first.misses);
    assert_int_equal(again.hits, first.misses);

    params.output.height = 100; /* New vertical tables, for luma and chroma; the horizontal ones still serve. */
    assert_int_equal(counts_after_planning(tables, &params).misses, first.misses + 2);
    params.scaler = HB_SCALER_LANCZOS;
    assert_int_equal(counts_after_planning(tables, &params).misses, 2 * first.misses + 2);
    hb_table_cache_close(&tables);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(identity_is_exact_between_layouts),       cmocka_unit_test(flat_stays_flat_at_any_ratio),
        cmocka_unit_test(ranges_and_depths_map_their_landmarks),   cmocka_unit_test(skipped_luma_does_not_leak),
        cmocka_unit_test(samples_are_centred_and_chroma_is_sited), cmocka_unit_test(tables_are_made_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
