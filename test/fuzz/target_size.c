/* A size as the user writes it, and the record of a search for one. What is said of a size is never less than it, and
 * a search that is taken up has a usable rate and room for its result. */
#include "libhb/base/byte_size.h"
#include "libhb/engine/size/record.h"
#include "libhb/engine/size/search.h"
#include "test/fuzz/support/fuzz.h"

static void sow(void)
{
    fuzz_words("kB|MiB|TB|TiB|B|,|.| |000|999999999999", '|');
    FUZZ_SEED("25MB");
    FUZZ_SEED("1,5 gib");
    FUZZ_SEED("{\"Version\":1,\"Key\":\"1\",\"Tries\":[[980,1500000]]}");
}

static void run(fuzz_input_t input)
{
    int64_t bytes, said;
    hb_error_t error;
    if (fuzz_accepted(hb_byte_size_parse(input.text, &bytes, &error), &error)) {
        REQUIRE_OK(hb_byte_size_parse(hb_byte_size_text(bytes).text, &said, &error), &error);
        REQUIRE(bytes > 0 && said >= bytes && said <= bytes + bytes / 100);
    }

    hb_size_search_t search = { .target = 1350000, .other_bytes = 100000, .seconds = 10, .max_kbps = 5000 };
    REQUIRE(hb_size_record_parse(input.text, "1", &search) || search.count == 0);
    const int kbps = hb_size_search_next(&search);
    REQUIRE(kbps > 0 && kbps <= search.max_kbps && search.count < HB_MAX_SIZE_TRIES);
}

FUZZ_TARGET(.sow = sow, .run = run)
