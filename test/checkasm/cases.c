#include "test/checkasm/cases.h"

#include "kernels/sample.h"

#include <stdio.h>

#define SHAPE_TEXT "%dx%d %s %d-bit %s"
#define SHAPE_ARGS(shape)                                                                                              \
    (shape).width, (shape).height, subsampling_name((shape).format), (shape).format.depth, layout_name((shape).format)

static const hb_format_t yuv420 = { .depth = 8, .chroma_shift_x = 1, .chroma_shift_y = 1 };
static const hb_format_t nv12 = { .depth = 8, .chroma_shift_x = 1, .chroma_shift_y = 1, .interleaved = true };
static const hb_format_t p010 = {
    .depth = 10, .shift = 6, .chroma_shift_x = 1, .chroma_shift_y = 1, .interleaved = true
};

static const char *subsampling_name(hb_format_t format)
{
    static const char *const names[2][2] = { { "4:4:4", "4:4:0" }, { "4:2:2", "4:2:0" } };
    return names[format.chroma_shift_x][format.chroma_shift_y];
}

static const char *layout_name(hb_format_t format)
{
    if (format.interleaved)
        return format.shift ? "interleaved msb" : "interleaved";
    return format.shift ? "planar msb" : "planar";
}

static hb_format_t random_format(check_random_t *random, int deepest)
{
    hb_format_t format = yuv420;
    if (check_one_in(random, 2))
        format.depth = (uint8_t)(2 * check_random_int(random, 5, deepest / 2));
    if (check_one_in(random, 2)) {
        format.interleaved = true;
        format.shift = format.depth > 8 ? 16 - format.depth : 0;
    } else if (check_one_in(random, 2)) {
        format.chroma_shift_x = check_one_in(random, 2);
        format.chroma_shift_y = check_one_in(random, 2);
    }
    return format;
}

static int random_size(check_random_t *random, int largest)
{
    if (check_one_in(random, 6))
        return check_random_int(random, 1, 8);
    if (check_one_in(random, 5))
        return 16 * check_random_int(random, 1, largest / 16);
    return check_random_int(random, 1, largest);
}

static hb_shape_t random_shape(check_random_t *random)
{
    hb_shape_t shape = { .format = random_format(random, 12) };
    shape.width = random_size(random, 300);
    shape.height = random_size(random, 80);
    return shape;
}

static check_case_t scale_case(hb_shape_t input, hb_scale_params_t params)
{
    static const char *const scalers[] = { "bicubic", "lanczos", "spline36", "bilinear" };
    check_case_t test = { .kernel = &hb_kernel_scale, .params.scale = params, .input = input };
    snprintf(test.text, sizeof test.text, SHAPE_TEXT " %s, skip %d,%d, to " SHAPE_TEXT " %s, %s", SHAPE_ARGS(input),
             params.from.full_range ? "full" : "limited", params.skip_x, params.skip_y, SHAPE_ARGS(params.output),
             params.to.full_range ? "full" : "limited", scalers[params.scaler]);
    return test;
}

static hb_scale_side_t random_side(check_random_t *random)
{
    hb_scale_side_t side = { .full_range = check_one_in(random, 2) };
    side.siting_x = (hb_siting_t)check_random_int(random, HB_SITING_FIRST, HB_SITING_SECOND);
    side.siting_y = (hb_siting_t)check_random_int(random, HB_SITING_FIRST, HB_SITING_SECOND);
    return side;
}

/* Simple ratios have fast paths of their own, and chance would rarely hit them. */
static void choose_simple_ratio(check_random_t *random, hb_shape_t *input, hb_shape_t *output)
{
    static const int ratios[][2] = { { 1, 1 }, { 2, 1 }, { 3, 1 }, { 4, 1 }, { 3, 2 }, { 2, 3 }, { 1, 2 } };
    const int *ratio = ratios[check_random_int(random, 0, HB_COUNT(ratios) - 1)];
    const int width = random_size(random, 160), height = random_size(random, 32);
    input->width = width * ratio[0];
    input->height = height * ratio[0];
    output->width = width * ratio[1];
    output->height = height * ratio[1];
}

static check_case_t random_scale(check_random_t *random)
{
    hb_shape_t input = random_shape(random);
    hb_scale_params_t params = { .output = random_shape(random) };
    params.output.format = random_format(random, 10);
    params.from = random_side(random);
    params.to = check_one_in(random, 2) ? params.from : random_side(random);
    params.to.full_range = check_one_in(random, 2);
    if (check_one_in(random, 2))
        params.scaler = (hb_scaler_t)check_random_int(random, HB_SCALER_BICUBIC, HB_SCALER_BILINEAR);

    if (check_one_in(random, 2)) {
        choose_simple_ratio(random, &input, &params.output);
    } else if (check_one_in(random, 12)) {
        hb_shape_t *huge = check_one_in(random, 2) ? &input : &params.output;
        const int length = check_random_int(random, 1000, 20480), breadth = check_random_int(random, 1, 4);
        *huge = check_one_in(random, 2) ? (hb_shape_t){ huge->format, length, breadth }
                                        : (hb_shape_t){ huge->format, breadth, length };
        hb_shape_t *other = huge == &input ? &params.output : &input;
        other->width = HB_MIN(other->width, 40);
    }
    input.width += params.skip_x = check_one_in(random, 4);
    input.height += params.skip_y = check_one_in(random, 4);
    return scale_case(input, params);
}

static bool timed_scale(int index, check_case_t *test)
{
    const hb_shape_t shapes[][2] = {
        { { yuv420, 3840, 2160 }, { nv12, 1920, 1080 } }, { { nv12, 3840, 2160 }, { nv12, 1920, 1080 } },
        { { p010, 3840, 2160 }, { p010, 1920, 1080 } },   { { yuv420, 3840, 2160 }, { nv12, 1280, 720 } },
        { { yuv420, 1920, 1080 }, { nv12, 1280, 720 } },  { { yuv420, 1280, 720 }, { nv12, 1920, 1080 } },
        { { yuv420, 1920, 1080 }, { nv12, 1920, 1080 } },
    };
    if (index >= (int)HB_COUNT(shapes))
        return false;
    const hb_scale_params_t params = {
        .output = shapes[index][1],
        .from = { .siting_y = HB_SITING_CENTER, .full_range = true },
        .to = { .siting_y = HB_SITING_CENTER },
    };
    *test = scale_case(shapes[index][0], params);
    return true;
}

static check_case_t unsharp_case(hb_shape_t input, hb_unsharp_params_t params)
{
    check_case_t test = { .kernel = &hb_kernel_unsharp, .params.unsharp = params, .input = input };
    int length = snprintf(test.text, sizeof test.text, SHAPE_TEXT, SHAPE_ARGS(input));
    for (int i = 0; i < HB_COMPONENTS; i++) {
        const hb_unsharp_mask_t *mask = &params.component[i];
        length += snprintf(test.text + length, sizeof test.text - length, ", %dx%d at %.3f", mask->size_x, mask->size_y,
                           mask->amount_q16 / 65536.0);
    }
    return test;
}

static hb_unsharp_mask_t random_mask(check_random_t *random)
{
    const int strongest = (int)(HB_UNSHARP_MAX_STRENGTH * 65536);
    const int radius = check_one_in(random, 4) ? HB_UNSHARP_MAX_SIZE / 2 : check_random_int(random, 3, 9);
    hb_unsharp_mask_t mask = { .size_x = 2 * check_random_int(random, 1, radius) + 1 };
    mask.size_y = check_one_in(random, 2) ? mask.size_x : 2 * check_random_int(random, 1, radius) + 1;
    mask.amount_q16 = check_one_in(random, 4) ? strongest * check_random_int(random, 0, 3) / 3
                                              : check_random_int(random, 0, strongest);
    return mask;
}

static check_case_t random_unsharp(check_random_t *random)
{
    hb_unsharp_params_t params;
    for (int i = 0; i < HB_COMPONENTS; i++)
        params.component[i] = i > 0 && check_one_in(random, 2) ? params.component[i - 1] : random_mask(random);
    return unsharp_case(random_shape(random), params);
}

static bool timed_unsharp(int index, check_case_t *test)
{
    static const struct {
        const hb_format_t *format;
        int size;
    } cases[] = { { &nv12, 7 }, { &p010, 7 }, { &nv12, 13 } };
    if (index >= (int)HB_COUNT(cases))
        return false;
    const hb_unsharp_mask_t mask = { cases[index].size, cases[index].size, 65536 / 4 };
    *test =
        unsharp_case((hb_shape_t){ *cases[index].format, 1920, 1080 }, (hb_unsharp_params_t){ { mask, mask, mask } });
    return true;
}

static check_case_t orient_case(hb_shape_t input, hb_orientation_t orientation)
{
    check_case_t test = { .kernel = &hb_kernel_orient, .params.orient = { orientation }, .input = input };
    snprintf(test.text, sizeof test.text, SHAPE_TEXT "%s%s%s", SHAPE_ARGS(input),
             orientation.transpose ? ", transpose" : "", orientation.flip_x ? ", flip x" : "",
             orientation.flip_y ? ", flip y" : "");
    return test;
}

static check_case_t random_orient(check_random_t *random)
{
    const int bits = check_random_int(random, 0, 7);
    hb_shape_t input = random_shape(random);
    input.height = random_size(random, 200);
    return orient_case(input, (hb_orientation_t){ bits & 1, bits & 2, bits & 4 });
}

static bool timed_orient(int index, check_case_t *test)
{
    static const struct {
        const hb_format_t *format;
        hb_orientation_t orientation;
    } cases[] = {
        { &nv12, { .transpose = true, .flip_x = true } },
        { &p010, { .transpose = true, .flip_x = true } },
        { &nv12, { .flip_x = true, .flip_y = true } },
    };
    if (index >= (int)HB_COUNT(cases))
        return false;
    *test = orient_case((hb_shape_t){ *cases[index].format, 1920, 1080 }, cases[index].orientation);
    return true;
}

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
        .input = { interleaved ? p010 : planar, width, height },
    };
    snprintf(test.text, sizeof test.text, SHAPE_TEXT " to %d-bit, grid %d%s", SHAPE_ARGS(test.input), depth, (int)grid,
             clips ? ", clipping" : "");
    return test;
}

static check_case_t random_color(check_random_t *random)
{
    const int bits = check_random_int(random, 0, 7);
    const int width = 2 * random_size(random, 150), height = 2 * random_size(random, 40);
    return color_case(bits & 1, width, height, bits & 2 ? 10 : 8,
                      check_one_in(random, 2) ? HB_COLOR_GRID_HDR : HB_COLOR_GRID_EVEN, bits & 4);
}

static bool timed_color(int index, check_case_t *test)
{
    *test = color_case(false, 1920, 1080, 8, HB_COLOR_GRID_HDR, false);
    return index == 0;
}

const check_subject_t check_subjects[] = {
    { &hb_kernel_scale, random_scale, timed_scale },
    { &hb_kernel_unsharp, random_unsharp, timed_unsharp },
    { &hb_kernel_orient, random_orient, timed_orient },
    { &hb_kernel_color, random_color, timed_color },
};
const size_t check_subject_count = HB_COUNT(check_subjects);

/* A kernel must ignore what lies below the sample in a word. */
static void fill_spare_bits(check_random_t *random, const hb_samples_t *samples, int y)
{
    for (int x = 0; x < samples->width; x++) {
        uint16_t *word = (uint16_t *)(samples->data + y * samples->stride + x * samples->step);
        *word |= check_random_bits(random) & ((1U << samples->format.shift) - 1);
    }
}

void check_fill(check_random_t *random, const hb_picture_t *picture)
{
    const int max = hb_sample_max(picture->shape.format);
    const int kind = check_random_int(random, 0, 9);
    for (int component = 0; component < HB_COMPONENTS; component++) {
        const hb_samples_t samples = hb_samples_of(picture, component);
        const int flat = max * check_one_in(random, 2);
        for (int y = 0; y < samples.height; y++) {
            for (int x = 0; x < samples.width; x++) {
                const int noise = (int)(check_random_bits(random) & max);
                hb_sample_put(&samples, x, y, kind == 0 ? flat : kind <= 3 ? max * (noise & 1) : noise);
            }
            if (samples.format.shift)
                fill_spare_bits(random, &samples, y);
        }
    }
}
