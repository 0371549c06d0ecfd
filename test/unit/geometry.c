/* The size and pixel aspect of the output. Expected values are worked out from the rules in docs/cli.md. */
#include "libhb/job/geometry.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define KEEP .keep_display_aspect = true

typedef struct example {
    hb_dimensions_t source;
    hb_crop_t crop;
    hb_geometry_rules_t rules;
    hb_dimensions_t expected;
} example_t;

static hb_status_t fit(hb_dimensions_t source, hb_crop_t crop, hb_geometry_rules_t rules, hb_dimensions_t *output,
                       hb_error_t *error)
{
    rules.use_maximum_size = true;
    rules.modulus = rules.modulus ? rules.modulus : 2;
    return hb_geometry_fit(&source, crop, &rules, output, error);
}

static void check_examples(const example_t *examples, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        hb_dimensions_t got, expected = examples[i].expected;
        hb_error_t error;
        assert_int_equal(fit(examples[i].source, examples[i].crop, examples[i].rules, &got, &error), HB_OK);
        if (got.width != expected.width || got.height != expected.height || av_cmp_q(got.sar, expected.sar) != 0)
            fail_msg("example %zu gave %dx%d, %d:%d", i, got.width, got.height, got.sar.num, got.sar.den);
    }
}

// clang-format off
#define HD     { 1280, 720, { 1, 1 } }
#define PAL    { 720, 576, { 64, 45 } }
#define SQUARE .anamorphic = HB_PAR_NONE
#define LOOSE  .anamorphic = HB_PAR_LOOSE
#define CUSTOM .anamorphic = HB_PAR_CUSTOM

static void automatic_mode_sets_sides_apart(void **state)
{
    (void)state;
    static const example_t examples[] = {
        { HD,  { 0 },            { KEEP },                                   { 1280, 720, { 1, 1 } } },
        { PAL, { 0 },            { KEEP },                                   { 720, 576, { 64, 45 } } },
        { HD,  { 0 },            { KEEP, .width = 640 },                     { 640, 720, { 2, 1 } } },
        { HD,  { 0 },            { KEEP, .max_height = 361 },                { 1280, 360, { 1, 2 } } },
        { HD,  { 0 },            { KEEP, .max_width = 4000 },                { 1280, 720, { 1, 1 } } },
        { HD,  { 0 },            { KEEP, .width = 2560, .height = 1440 },    { 2560, 1440, { 1, 1 } } },
        { HD,  { 0 },            { KEEP, .width = 2560, .max_width = 1920 }, { 1920, 720, { 2, 3 } } },
        { HD,  { 40, 40, 0, 0 }, { KEEP },                                   { 1280, 640, { 1, 1 } } },
        { HD,  { 40, 40, 0, 0 }, { KEEP, .width = 640 },                     { 640, 720, { 9, 4 } } },
        { HD,  { 0, 8, 0, 0 },   { KEEP, .modulus = 16 },                    { 1280, 704, { 88, 89 } } },
        { HD,  { 0 },            { .width = 500, .height = 500 },            { 500, 500, { 1, 1 } } },
        { { 321, 181, { 1, 1 } }, { 0 }, { KEEP },                           { 320, 180, { 2889, 2896 } } },
        { { 2, 2, { 1, 1 } },     { 0 }, { KEEP },                           { 32, 32, { 1, 1 } } },
    };
    check_examples(examples, HB_COUNT(examples));
}

static void other_modes_tie_one_side_to_the_other(void **state)
{
    (void)state;
    static const example_t examples[] = {
        { HD,  { 0 }, { KEEP, SQUARE, .width = 639 },                        { 640, 360, { 1, 1 } } },
        { HD,  { 0 }, { KEEP, SQUARE, .width = 100, .height = 240 },         { 426, 240, { 1, 1 } } },
        { HD,  { 0 }, { KEEP, SQUARE, .max_width = 960, .max_height = 360 }, { 640, 360, { 1, 1 } } },
        { HD,  { 0 }, { KEEP, SQUARE, .width = 32 },                         { 56, 32, { 1, 1 } } },
        { HD,  { 0 }, { KEEP, SQUARE, .allow_upscaling = true, .max_width = 1920, .max_height = 1920 },
                                                                             { 1920, 1080, { 1, 1 } } },
        { HD,  { 0 }, { SQUARE, .width = 400, .height = 400 },               { 400, 400, { 1, 1 } } },
        { PAL, { 0 }, { KEEP, SQUARE, .height = 576 },                       { 1024, 576, { 1, 1 } } },
        { PAL, { 0 }, { KEEP, LOOSE, .width = 360 },                         { 360, 288, { 64, 45 } } },
        { HD,  { 0 }, { KEEP, LOOSE, .width = 630, .modulus = 16 },          { 640, 368, { 46, 45 } } },
        { HD,  { 0 }, { KEEP, CUSTOM, .sar = { 4, 3 }, .height = 720 },      { 960, 720, { 4, 3 } } },
        { PAL, { 0 }, { CUSTOM, .sar = { 32, 22 } },                         { 720, 576, { 16, 11 } } },
        { PAL, { 0 }, { CUSTOM, .sar = { 1, 1 }, .display_width = 768 },     { 720, 576, { 16, 15 } } },
    };
    check_examples(examples, HB_COUNT(examples));
}
// clang-format on

static void check_any_result(hb_dimensions_t source, hb_geometry_rules_t rules)
{
    hb_dimensions_t got;
    hb_error_t error;
    if (fit(source, (hb_crop_t){ 0 }, rules, &got, &error) != HB_OK) {
        assert_non_null(strstr(error.message, "16384"));
        return;
    }
    assert_in_range(got.width, HB_MIN_SIDE, HB_MAX_SIDE);
    assert_in_range(got.height, HB_MIN_SIDE, HB_MAX_SIDE);
    assert_int_equal(got.width % 2 + got.height % 2, 0);
    assert_in_range(got.sar.num, 1, HB_MAX_SAR_TERM);
    assert_in_range(got.sar.den, 1, HB_MAX_SAR_TERM);
}

static void extreme_sources_give_a_usable_size_or_an_error(void **state)
{
    (void)state;
    static const int sides[] = { 1, 33, 1081, HB_MAX_SIDE, 40001 }, requests[] = { 0, 1, 853, HB_MAX_SIDE };
    static const AVRational shapes[] = { { 1, 1 }, { INT32_MAX, 1 }, { 1, INT32_MAX }, { INT32_MAX, INT32_MAX - 1 } };
    for (size_t size = 0; size < HB_COUNT(sides) * HB_COUNT(sides); size++) {
        for (size_t shape = 0; shape < HB_COUNT(shapes); shape++) {
            hb_dimensions_t source = { sides[size / HB_COUNT(sides)], sides[size % HB_COUNT(sides)], shapes[shape] };
            for (size_t request = 0; request < HB_COUNT(requests) * HB_COUNT(requests); request++) {
                hb_geometry_rules_t rules = { KEEP, .sar = { 40, 33 }, .width = requests[request / HB_COUNT(requests)],
                                              .height = requests[request % HB_COUNT(requests)] };
                for (; rules.anamorphic <= HB_PAR_CUSTOM; rules.anamorphic++)
                    check_any_result(source, rules);
            }
        }
    }
}

static void a_crop_must_leave_a_picture(void **state)
{
    (void)state;
    hb_error_t error;
    assert_int_equal(hb_crop_check((hb_crop_t){ 50, 49, 100, 99 }, 200, 100, &error), HB_OK);
    assert_int_equal(hb_crop_check((hb_crop_t){ 50, 50, 0, 0 }, 200, 100, &error), HB_ERR_INVALID);
    assert_non_null(strstr(error.message, "100 rows"));
    assert_int_equal(hb_crop_check((hb_crop_t){ 0, 0, 200, 0 }, 200, 100, &error), HB_ERR_INVALID);
    assert_non_null(strstr(error.message, "200 columns"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(automatic_mode_sets_sides_apart),
        cmocka_unit_test(other_modes_tie_one_side_to_the_other),
        cmocka_unit_test(extreme_sources_give_a_usable_size_or_an_error),
        cmocka_unit_test(a_crop_must_leave_a_picture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
