#include "test/checkasm/cases.h"

#define SUBJECT_ADDRESS(NAME, name) &check_subject_##name,
const check_subject_t *const check_subjects[HB_KERNEL_COUNT] = { HB_KERNEL_LIST(SUBJECT_ADDRESS) };

const hb_format_t check_yuv420 = { .depth = 8, .chroma_shift_x = 1, .chroma_shift_y = 1 };
const hb_format_t check_nv12 = { .depth = 8, .chroma_shift_x = 1, .chroma_shift_y = 1, .interleaved = true };
const hb_format_t check_p010 = {
    .depth = 10, .shift = 6, .chroma_shift_x = 1, .chroma_shift_y = 1, .interleaved = true
};

const char *check_subsampling_name(hb_format_t format)
{
    static const char *const names[2][2] = { { "4:4:4", "4:4:0" }, { "4:2:2", "4:2:0" } };
    return names[format.chroma_shift_x][format.chroma_shift_y];
}

const char *check_layout_name(hb_format_t format)
{
    if (format.interleaved)
        return format.shift ? "interleaved msb" : "interleaved";
    return format.shift ? "planar msb" : "planar";
}

hb_format_t check_random_format(check_random_t *random, int deepest)
{
    hb_format_t format = check_yuv420;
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

int check_random_size(check_random_t *random, int largest)
{
    if (check_one_in(random, 6))
        return check_random_int(random, 1, 8);
    if (check_one_in(random, 5))
        return 16 * check_random_int(random, 1, largest / 16);
    return check_random_int(random, 1, largest);
}

hb_shape_t check_random_shape(check_random_t *random)
{
    hb_shape_t shape = { .format = check_random_format(random, 12) };
    shape.width = check_random_size(random, 300);
    shape.height = check_random_size(random, 80);
    return shape;
}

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
