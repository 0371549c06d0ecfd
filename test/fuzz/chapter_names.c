/* The file that --markers names. */
#include "apps/cli/values.h"
#include "test/fuzz/support/fuzz.h"

#include <stdlib.h>

static void sow(void)
{
    fuzz_words("9999,|\"\"|\\,|\r\n|\xEF\xBB\xBF", '|');
    FUZZ_SEED("1,Opening\n2, One\\, two\r\n\n5,\"He said \"\"no\"\"\"");
    FUZZ_SEED("\xEF\xBB\xBF"
              "3,Caf\xC3\xA9\n");
}

static void run(fuzz_input_t input)
{
    hb_error_t error;
    json_t *names;
    if (!fuzz_accepted(chapter_names_json(fuzz_file("names.csv", input), &names, &error), &error))
        return;
    char *text = json_dumps(names, 0);
    REQUIRE(text);
    free(text);
    json_decref(names);
}

FUZZ_TARGET(.sow = sow, .run = run)
