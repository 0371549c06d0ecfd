/* Reading and applying .cube files. */
#include "libhb/filter/color/cube.h"
#include "test/support/kernel.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* Gives green for red, blue for green and red for blue. */
#define TURN_ROWS "0 0 0\n0 1 0\n0 0 1\n0 1 1\n1 0 0\n1 1 0\n1 0 1\n1 1 1\n"
#define TURN      "LUT_3D_SIZE 2\n" TURN_ROWS

/* From a copy that has no terminator, so that a sanitizer sees a read beyond it. */
static hb_status_t parse(const char *text, size_t size, hb_cube_t **cube, hb_error_t *error)
{
    char *copy = malloc(size + !size);
    test_require(copy, "allocate memory");
    const hb_status_t status = hb_cube_parse(memcpy(copy, text, size), size, "a.cube", cube, error);
    free(copy);
    return status;
}

static void tables_give_what_they_say(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        hb_triple_t in, out;
    } cases[] = {
        { TURN, { { 0.1F, 0.5F, 0.7F } }, { { 0.7F, 0.1F, 0.5F } } },
        { TURN, { { 0.5F, 0.5F, 0.5F } }, { { 0.5F, 0.5F, 0.5F } } },
        { TURN, { { -0.1F, 1.9F, 0.5F } }, { { 0.5F, -0.1F, 1.9F } } },
        { "\xEF\xBB\xBF# Made by\r\nTITLE \"caf\xC3\xA9 #1\"\r\n\r\n\tLUT_1D_SIZE\t2 # two\r\n1e0 +.5 0.\r0 0.5 2",
          { { 0.25F, 0.25F, 0.25F } },
          { { 0.75F, 0.5F, 0.5F } } },
        { "DOMAIN_MIN 0 -1 0\nDOMAIN_MAX 2 1 0.5\n" TURN, { { 1.5F, 0.2F, 0.8F } }, { { 1, 0.75F, 0.6F } } },
        { "LUT_3D_INPUT_RANGE 0 4\n" TURN, { { 1, 2, 3 } }, { { 0.75F, 0.25F, 0.5F } } },
        { "LUT_1D_SIZE 3\nLUT_1D_INPUT_RANGE 0 2\nLUT_3D_SIZE 2\n0 0 0\n0.8 0.4 0.2\n1 1 1\n" TURN_ROWS,
          { { 1, 1, 1 } },
          { { 0.2F, 0.8F, 0.4F } } },
        /* Only the last corner is lit: tetrahedral interpolation gives the least input, trilinear their product. */
        { "LUT_3D_SIZE 2\n0 0 0\n0 0 0\n0 0 0\n0 0 0\n0 0 0\n0 0 0\n0 0 0\n1 1 1",
          { { 0.5F, 0.25F, 0.75F } },
          { { 0.25F, 0.25F, 0.25F } } },
    };
    for (size_t n = 0; n < HB_COUNT(cases); n++) {
        hb_cube_t *cube;
        hb_error_t error;
        assert_int_equal(parse(cases[n].text, strlen(cases[n].text), &cube, &error), HB_OK);
        const hb_triple_t found = hb_cube_apply(cube, cases[n].in);
        for (int i = 0; i < 3; i++)
            assert_float_equal(found.v[i], cases[n].out.v[i], 1e-5);
        free(cube);
    }
}

static void errors_name_the_line_and_the_cause(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        { "", "a.cube, line 1: expected LUT_3D_SIZE or LUT_1D_SIZE" },
        { "# A\r\n\r\n0 0 0\r\n", "line 3: expected LUT_3D_SIZE or LUT_1D_SIZE" },
        { "LUT_3D_SIZE 257\n", "line 1: the size must be a whole number from 2 to 256" },
        { "LUT_1D_SIZE 1\n", "from 2 to 65536" },
        { "LUT_1D_SIZE 2.5\n", "whole number" },
        { "LUT_3D_SIZE 2\nLUT_3D_SIZE 3\n", "line 2: the size is given twice" },
        { "LUT_3D_SIZE 256\n0 0 0\n", "line 2: the table ends after 1 of its 16777216 rows" },
        { TURN "1 1 1\n", "line 10: the table has more than its 8 rows" },
        { TURN "DOMAIN_MAX 2 2 2\n", "line 10: \"DOMAIN_MAX\" is not a number" },
        { "LUT_1D_SIZE 2\n0 0\n", "line 2: expected 3 numbers" },
        { "LUT_1D_SIZE 2\n0 0 0 0\n", "line 2: expected 3 numbers" },
        { "LUT_1D_SIZE 2\n0,5 0 0\n", "\"0,5\" is not a number" },
        { "LUT_1D_SIZE 2\n0 nan 0\n", "\"nan\" is not a number" },
        { "LUT_1D_SIZE 2\n0 1e999 0\n", "1e999 is too large" },
        { "DOMAIN_MAX 1 0 1\n" TURN, "domain must end above" },
        { "\x1B[2JLUT\n", "line 1: \"?[2JLUT\" is none of the keywords" },
    };
    for (size_t n = 0; n < HB_COUNT(cases); n++) {
        hb_cube_t *cube;
        hb_error_t error;
        assert_int_equal(parse(cases[n][0], strlen(cases[n][0]), &cube, &error), HB_ERR_INVALID);
        assert_null(cube);
        if (!strstr(error.message, cases[n][1]))
            fail_msg("\"%s\" lacks \"%s\"", error.message, cases[n][1]);
    }
}

static void a_damaged_file_is_refused_or_usable(void **state)
{
    (void)state;
    static const char whole[] = "DOMAIN_MAX 1 1 1\nLUT_1D_SIZE 2\nLUT_3D_SIZE 2\n0 0 0\n1 1 1\n" TURN_ROWS;
    static const char bytes[] = "\n\r #-.e0129\xFF";
    check_random_t random = { 1 };
    int usable = 0;
    for (int n = 0; n < 20000; n++) {
        char text[sizeof whole];
        memcpy(text, whole, sizeof whole);
        for (int changes = check_random_int(&random, 1, 3); changes > 0; changes--)
            text[check_random_int(&random, 0, sizeof whole - 1)] =
                bytes[check_random_int(&random, 0, sizeof bytes - 1)];
        const size_t size =
            check_one_in(&random, 4) ? (size_t)check_random_int(&random, 0, sizeof whole) : strlen(whole);

        hb_cube_t *cube;
        hb_error_t error;
        if (parse(text, size, &cube, &error) != HB_OK)
            continue;
        const hb_triple_t found = hb_cube_apply(cube, (hb_triple_t){ { -1, 0.5F, 2 } });
        assert_true(isfinite(found.v[0] + found.v[1] + found.v[2]));
        usable++;
        free(cube);
    }
    assert_in_range(usable, 100, 10000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tables_give_what_they_say),
        cmocka_unit_test(errors_name_the_line_and_the_cause),
        cmocka_unit_test(a_damaged_file_is_refused_or_usable),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
