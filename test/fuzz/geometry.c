/* Properties of the output's size, for any source, crop and rules. */
#include "libhb/job/geometry.h"
#include "test/fuzz/support/fuzz.h"

#include <math.h>

static void sow(void)
{
    fuzz_seed_noise(56);
}

static int size_or_none(fuzz_input_t *input)
{
    return fuzz_take_byte(input) % 2 ? fuzz_take_number(input, 1, HB_MAX_SIDE) : 0;
}

static AVRational take_aspect(fuzz_input_t *input)
{
    const int num = fuzz_take_number(input, 1, HB_MAX_SAR_TERM);
    return (AVRational){ num, fuzz_take_number(input, 1, HB_MAX_SAR_TERM) };
}

static hb_geometry_rules_t take_rules(fuzz_input_t *input)
{
    const uint8_t flags = fuzz_take_byte(input);
    hb_geometry_rules_t rules = {
        .anamorphic = fuzz_take_byte(input) % (HB_PAR_STRICT + 1),
        .modulus = 2 << flags % 4,
        .use_maximum_size = flags & 4,
        .allow_upscaling = flags & 8,
        .keep_display_aspect = flags & 16,
    };
    int *const sizes[] = { &rules.width, &rules.height, &rules.max_width, &rules.max_height, &rules.display_width };
    for (size_t i = 0; i < HB_COUNT(sizes); i++)
        *sizes[i] = size_or_none(input);
    rules.sar = take_aspect(input);
    return rules;
}

static void check_side(int side, int cropped, int maximum, const hb_geometry_rules_t *rules)
{
    const bool is_strict = rules->anamorphic == HB_PAR_STRICT;
    REQUIRE(side >= HB_MIN_SIDE && side <= HB_MAX_SIDE && side % (is_strict ? 2 : rules->modulus) == 0);
    REQUIRE(!maximum || side <= HB_MAX(maximum, HB_MIN_SIDE));
    if (is_strict || !(rules->allow_upscaling || rules->width || rules->height))
        REQUIRE(side <= HB_MAX(cropped, HB_MIN_SIDE));
}

static void check_aspect(const hb_dimensions_t *cropped, const hb_dimensions_t *output,
                         const hb_geometry_rules_t *rules)
{
    const AVRational sar = output->sar;
    REQUIRE(sar.num >= 1 && sar.num <= HB_MAX_SAR_TERM && sar.den >= 1 && sar.den <= HB_MAX_SAR_TERM);
    REQUIRE(rules->anamorphic != HB_PAR_NONE || sar.num == sar.den);

    const bool is_free = rules->anamorphic == HB_PAR_AUTO || rules->anamorphic == HB_PAR_LOOSE;
    const double exact = av_q2d(cropped->sar) * cropped->width / cropped->height * output->height / output->width;
    if (((is_free && rules->keep_display_aspect) || rules->anamorphic == HB_PAR_STRICT) && fabs(log10(exact)) < 4)
        REQUIRE(fabs(av_q2d(sar) / exact - 1) < 1e-4);
}

static void run(fuzz_input_t input)
{
    hb_dimensions_t source = { .sar = take_aspect(&input) }, output;
    source.width = fuzz_take_number(&input, 1, HB_MAX_SIDE);
    source.height = fuzz_take_number(&input, 1, HB_MAX_SIDE);
    hb_crop_t crop;
    crop.top = fuzz_take_number(&input, 0, source.height - 1);
    crop.bottom = fuzz_take_number(&input, 0, source.height - 1 - crop.top);
    crop.left = fuzz_take_number(&input, 0, source.width - 1);
    crop.right = fuzz_take_number(&input, 0, source.width - 1 - crop.left);
    const hb_dimensions_t cropped = { source.width - crop.left - crop.right, source.height - crop.top - crop.bottom,
                                      source.sar };

    hb_error_t error;
    const hb_geometry_rules_t rules = take_rules(&input);
    if (!fuzz_accepted(hb_geometry_fit(&source, crop, &rules, &output, &error), &error))
        return;
    check_side(output.width, cropped.width, rules.max_width, &rules);
    check_side(output.height, cropped.height, rules.max_height, &rules);
    check_aspect(&cropped, &output, &rules);
}

FUZZ_TARGET(.sow = sow, .run = run, .runs = 20000)
