/* usage: presets SOURCE DESTINATION STEPS
 * Works the preset store and a document without a display, for test_gtk_presets.py. STEPS is a JSON array of
 * [VERB, ARGUMENT...]; after each, one line of JSON says how things stand. */
#include "apps/gtk/presets/command_line.h"

#include <locale.h>

static void on_opened(GObject *source, GAsyncResult *result, gpointer document)
{
    (void)source;
    g_autoptr(GError) error = NULL;
    *(DsDocument **)document = ds_document_open_finish(result, &error);
    g_assert_no_error(error);
}

static void perform(DsPresetStore *store, DsDocument *document, const json_t *step, GError **error)
{
    const char *verb = json_string_value(json_array_get(step, 0)), *name = json_string_value(json_array_get(step, 1));
    if (g_str_equal(verb, "apply"))
        ds_preset_store_apply(store, name, document);
    else if (g_str_equal(verb, "set"))
        ds_document_update(document, json_incref(json_array_get(step, 1)));
    else if (g_str_equal(verb, "save"))
        ds_preset_store_save(store, name, "", ds_document_get_settings(document), error);
    else if (g_str_equal(verb, "rename"))
        ds_preset_store_rename(store, name, json_string_value(json_array_get(step, 2)), error);
    else if (g_str_equal(verb, "delete"))
        ds_preset_store_delete(store, name, error);
    else
        g_strfreev(ds_preset_store_import(store, name, error));
}

int main(int argc, char **argv)
{
    g_assert_cmpint(argc, ==, 4);
    setlocale(LC_ALL, "");
    g_autoptr(DsPresetStore) store = ds_preset_store_new();
    g_autoptr(DsDocument) document = NULL;
    ds_document_open_async(argv[1], NULL, on_opened, (gpointer)&document);
    while (!document)
        g_main_context_iteration(NULL, TRUE);
    ds_preset_store_apply(store, NULL, document);
    ds_document_set_destination(document, argv[2]);

    json_t *steps = json_loads(argv[3], 0, NULL);
    for (size_t i = 0; i < json_array_size(steps); i++) {
        g_autoptr(GError) error = NULL;
        perform(store, document, json_array_get(steps, i), &error);
        g_autofree char *line = ds_command_line(store, document), *notice = ds_preset_store_take_notice(store);
        json_t *state =
            json_pack("{ss ss? ss? ss? ss? ss?}", "preset", ds_document_get_preset_name(document), "line", line, "job",
                      ds_document_get_job_json(document), "problem", ds_document_get_problem(document), "notice",
                      notice, "error", error ? error->message : NULL);
        json_dumpf(state, stdout, JSON_ENSURE_ASCII);
        putchar('\n');
        json_decref(state);
    }
    json_decref(steps);
    return 0;
}
