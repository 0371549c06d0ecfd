/* A byte that chooses a filter, and its custom string. The settings that come of it must read back as themselves. */
#include "libhb/job/filter/spec.h"
#include "libhb/job/json.h"
#include "test/fuzz/support/fuzz.h"
#include "test/fuzz/support/settings.h"

#include <handbrake/menu.h>

#include <stdlib.h>

static int filter_count;

static void sow(void)
{
    settings_sow_words();
    fuzz_words("= : 0x102030 #ffffff 0.25 90 270", ' ');
    for (; hb_filter_specs[filter_count]; filter_count++) {
        hb_filter_key_names_t names;
        hb_filter_key_names(hb_filter_specs[filter_count], &names);
        for (const char *const *name = names.list; *name; name++) {
            char word[64];
            snprintf(word, sizeof word, ":%s=", *name);
            fuzz_words(word, ' ');
            fuzz_seed_format("%c%s=1", filter_count + 1, *name);
        }
    }
}

/* NULL if they switch the filter off. */
static char *read_and_write(const hb_filter_spec_t *spec, const char *settings)
{
    hb_error_t error;
    hb_document_t document;
    hb_filters_t filters = { 0 };
    const hb_fields_t fields = hb_document_open(&document, "settings", settings, &error);
    hb_filter_read(spec, &fields, &filters);
    REQUIRE_OK(hb_document_close(&document), &error);
    char *written = hb_filter_is_on(spec, &filters) ? hb_json_dump(hb_filter_json(spec, &filters)) : NULL;
    free(filters.lut.file);
    return written;
}

static void run(fuzz_input_t input)
{
    const hb_filter_spec_t *spec = hb_filter_specs[(fuzz_take_byte(&input) + filter_count - 1) % filter_count];
    char *given = hb_generate_filter_settings_json(spec->id, "custom", NULL, input.text);
    char *first = given ? read_and_write(spec, given) : NULL, *second = first ? read_and_write(spec, first) : NULL;
    if (first)
        fuzz_require_same(first, second);
    free(second);
    free(first);
    free(given);
}

FUZZ_TARGET(.sow = sow, .run = run)
