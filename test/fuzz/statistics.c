/* A first pass's statistics, and the bit rates that follow from them. */
#include "libhb/engine/segment/statistics.h"
#include "test/fuzz/support/fuzz.h"

static void sow(void)
{
    fuzz_words("\nin:| type:b| misc:| tex:| mv:|inf|99999999999999999999", '|');
    FUZZ_SEED("#options: 64x48\nin:0 out:0 type:I q:20.1 tex:9000 mv:800 misc:700 ;\n"
              "in:1 out:1 type:b q:25.0 tex:90 mv:8 misc:70 ;\n");
    FUZZ_SEED("in:0 tex:-9000 mv:nan misc:-7000\n");
}

static void run(fuzz_input_t input)
{
    hb_error_t error;
    hb_demand_t parts[] = { { .seconds = 0.04 }, { .seconds = 60, .fixed_bits = 1e4, .elastic_bits = 1e7 } };
    const char *path = fuzz_file("statistics", input);
    hb_statistics_check(path, 2, 64, 48, &error);
    if (hb_statistics_read(path, &parts[0], &error) != HB_OK)
        return;
    hb_share_bit_rate(parts, 2, 1000, input.size % 2 ? 4000 : 0);
    REQUIRE(parts[0].kbps > 0 && parts[1].kbps > 0);
}

FUZZ_TARGET(.sow = sow, .run = run)
