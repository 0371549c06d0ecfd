/* Any bytes, made printable and made UTF-8. Text that is so already must come through as it is. */
#include "libhb/base/text.h"
#include "libhb/base/error.h"
#include "libhb/job/json_path.h"
#include "test/fuzz/support/fuzz.h"

#include <handbrake/log.h>

static void sow(void)
{
    fuzz_words("\xed\xa0\x80 \xf4\x90\x80\x80 \xe0\x80\x9b \xc0\x8a \xef\xbf\xbf \xe2\x80\xa8 \xf0\x9f\x8e\xac", ' ');
    FUZZ_SEED("a\x1b[2J\r\ncaf\xc3\xa9 caf\xe9");
}

static void run(fuzz_input_t input)
{
    hb_error_t error, again;
    hb_error_set(&error, "%*s%s", (int)(input.size % 2 * 1000), "", input.text);
    fuzz_require_printable(error.message);
    REQUIRE(!*hb_printable_text(error.message, again.message, sizeof again.message));
    fuzz_require_same(error.message, again.message);

    json_t *path = hb_json_path(input.text);
    char *text = hb_json_path_text(path);
    fuzz_require_same(text, input.text);
    json_t *mended = json_string(hb_utf8_mend(text));
    REQUIRE(mended && (!json_is_string(path) || json_equal(path, mended)));
    json_decref(mended);
    json_decref(path);
    free(text);
}

FUZZ_TARGET(.sow = sow, .run = run)
