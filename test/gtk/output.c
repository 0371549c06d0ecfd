/* The rules by which an output may replace a file. Run it in an empty folder. */
#include "apps/gtk/output.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <sys/stat.h>
#include <unistd.h>

static void only_an_unclaimed_file_is_replaced_and_only_with_consent(G_GNUC_UNUSED void **state)
{
    static const char *const files[] = { "source.mp4", "old.mp4", "old 2.mp4", "promised.mp4" };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        assert_true(g_file_set_contents(files[i], "", 0, NULL));
    assert_int_equal(link("source.mp4", "hard.mp4") | symlink("source.mp4", "soft.mp4") | symlink(".", "here"), 0);
    assert_int_equal(symlink("nowhere", "dangling.mp4") | mkdir("folder.mp4", 0700) | mkfifo("pipe.mp4", 0600), 0);

    g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) queued = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(sources, g_strdup("source.mp4"));
    g_ptr_array_add(queued, g_strdup("promised.mp4"));
    g_ptr_array_add(queued, g_strdup("later.mp4"));
    g_autoptr(GHashTable) claims = ds_claims_new(sources, queued);

    /* One batch, in this order. */
    static const struct {
        const char *wanted;
        DsClash clash;
        const char *without_consent, *with_consent;
    } cases[] = {
        { "new.mp4", DS_CLASH_NONE, "new.mp4", "new.mp4" },
        { "here/new.mp4", DS_CLASH_BATCH, "here/new 2.mp4", "here/new 2.mp4" },
        { "old.mp4", DS_CLASH_FILE, "old 3.mp4", "old.mp4" },
        { "old.mp4", DS_CLASH_BATCH, "old 4.mp4", "old 4.mp4" },
        { "source.mp4", DS_CLASH_SOURCE, "source 2.mp4", "source 2.mp4" },
        { "here/source.mp4", DS_CLASH_SOURCE, "here/source 3.mp4", "here/source 3.mp4" },
        { "hard.mp4", DS_CLASH_SOURCE, "hard 2.mp4", "hard 2.mp4" },
        { "soft.mp4", DS_CLASH_SOURCE, "soft 2.mp4", "soft 2.mp4" },
        { "promised.mp4", DS_CLASH_QUEUED, "promised 2.mp4", "promised 2.mp4" },
        { "here/later.mp4", DS_CLASH_QUEUED, "here/later 2.mp4", "here/later 2.mp4" },
        { "dangling.mp4", DS_CLASH_OTHER, "dangling 2.mp4", "dangling 2.mp4" },
        { "folder.mp4", DS_CLASH_OTHER, "folder 2.mp4", "folder 2.mp4" },
        { "pipe.mp4", DS_CLASH_OTHER, "pipe 2.mp4", "pipe 2.mp4" },
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        DsOutput output = { .wanted = g_strdup(cases[i].wanted) };
        ds_output_inspect(&output, claims);
        assert_string_equal(ds_output_get_path(&output, FALSE), cases[i].without_consent);
        assert_string_equal(ds_output_get_path(&output, TRUE), cases[i].with_consent);
        assert_int_equal(output.clash, cases[i].clash);
        assert_false(ds_output_replaces(&output, FALSE));
        assert_int_equal(ds_output_replaces(&output, TRUE), cases[i].clash == DS_CLASH_FILE);
        ds_output_clear(&output);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = { cmocka_unit_test(only_an_unclaimed_file_is_replaced_and_only_with_consent) };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
