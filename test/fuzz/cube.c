/* A .cube file. Any table that is accepted gives finite colours. */
#include "libhb/filter/color/cube.h"
#include "test/fuzz/support/fuzz.h"

#include <math.h>
#include <stdlib.h>

#define CORNERS "0 0 0\n1 0 0\n0 1 0\n1 1 0\n0 0 1\n1 0 1\n0 1 1\n1 1 1\n"

static void sow(void)
{
    fuzz_words("TITLE LUT_1D_SIZE LUT_3D_SIZE DOMAIN_MIN DOMAIN_MAX LUT_1D_INPUT_RANGE LUT_3D_INPUT_RANGE", ' ');
    fuzz_words("1e9|-1e9|1e-6|256|65536|\r\n|0 0 0\n", '|');
    FUZZ_SEED("TITLE \"a\"\n# b\nDOMAIN_MIN 0 0 0\nDOMAIN_MAX 1 2 1\nLUT_3D_SIZE 2\n" CORNERS);
    FUZZ_SEED("\xEF\xBB\xBFLUT_1D_SIZE 3\r\n0 0 0\r\n.5 +.25 5e-1\r\n1 1 1");
    FUZZ_SEED("LUT_1D_SIZE 2\nLUT_1D_INPUT_RANGE -1 2\nLUT_3D_SIZE 2\nLUT_3D_INPUT_RANGE 0 1\n0 0 0\n1 1 1\n" CORNERS);
}

static void run(fuzz_input_t input)
{
    static const hb_triple_t colors[] = { { { 0, 0, 0 } }, { { 1, 1, 1 } }, { { -4, 0.3F, 100 } }, { { 1, 0.5F, 0 } } };
    hb_error_t error;
    hb_cube_t *cube;
    if (!fuzz_accepted(hb_cube_parse((const char *)input.data, input.size, "name", &cube, &error), &error))
        return;
    for (size_t i = 0; i < sizeof colors / sizeof *colors; i++) {
        const hb_triple_t result = hb_cube_apply(cube, colors[i]);
        REQUIRE(isfinite(result.v[0]) && isfinite(result.v[1]) && isfinite(result.v[2]));
    }
    free(cube);
}

FUZZ_TARGET(.sow = sow, .run = run, .runs = 10000)
