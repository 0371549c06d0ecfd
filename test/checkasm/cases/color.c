#include "test/checkasm/cases.h"

#include <stdio.h>

/* Noise, so that any wrong node shows. The key is the least and the greatest value. */
static bool fill_color_table(const void *key, void *data)
{
    const int *limits = key;
    int16_t *values = data;
    check_random_t random = { 1 };
    for (size_t i = 0; i < sizeof(hb_color_table_t) / sizeof *values; i++)
        values[i] = (int16_t)check_random_int(&random, limits[0], limits[1]);
    return true;
}

static check_case_t color_case(bool interleaved, int width, int height, int depth, hb_color_grid_t grid, bool clips)
{
    static const int limits[2][2] = { { 0, (1 << HB_COLOR_VALUE_BITS) - 1 }, { INT16_MIN, INT16_MAX } };
    const hb_format_t planar = { .depth = 10, .chroma_shift_x = 1, .chroma_shift_y = 1 };
    check_case_t test = {
        .kernel = &hb_kernel_color,
        .params.color = { depth, grid, fill_color_table, limits[clips], sizeof limits[clips] },
        .input = { interleaved ? check_p010 : planar, width, height },
    };
    snprintf(test.text, sizeof test.text, CHECK_SHAPE_TEXT " to %d-bit, grid %d%s", CHECK_SHAPE_ARGS(test.input), depth,
             (int)grid, clips ? ", clipping" : "");
    return test;
}

static check_case_t random_color(check_random_t *random)
{
    const int bits = check_random_int(random, 0, 7);
    const int width = 2 * check_random_size(random, 150), height = 2 * check_random_size(random, 40);
    return color_case(bits & 1, width, height, bits & 2 ? 2 * check_random_int(random, 5, 6) : 8,
                      check_one_in(random, 2) ? HB_COLOR_GRID_HDR : HB_COLOR_GRID_EVEN, bits & 4);
}

static bool timed_color(int index, check_case_t *test)
{
    *test = color_case(false, 1920, 1080, 8, HB_COLOR_GRID_HDR, false);
    return index == 0;
}

const check_subject_t check_subject_color = { &hb_kernel_color, random_color, timed_color };
