/* Apart from settings.c, as the command's headers and libhb's own cannot meet. */
#include "apps/cli/options.h"
#include "libhb/job/filter/spec.h"
#include "test/fuzz/support/fuzz.h"
#include "test/fuzz/support/settings.h"

static void sow_choices(const hb_choice_t *choices)
{
    for (; choices && choices->name; choices++)
        fuzz_words(choices->name, '\n');
}

void settings_sow_words(void)
{
    for (const option_group_t *group = option_groups; group->heading; group++) {
        for (const option_spec_t *option = group->options; option->name; option++)
            fuzz_words(option->choices ? option->choices : "", ' ');
    }
    for (const hb_filter_spec_t *const *spec = hb_filter_specs; *spec; spec++) {
        sow_choices((*spec)->presets);
        sow_choices((*spec)->tunes);
        for (const hb_filter_key_t *key = (*spec)->keys; key && key->name; key++)
            sow_choices(key->choices);
    }
    fuzz_words("custom off auto any und eng fre scan none 29.97 30000/1001 seconds:1.5 frames:3 pts:9000 1-2 1,2", ' ');
}
