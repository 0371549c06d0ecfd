/* The built-in presets, finding and changing presets in a list, and export. */
#include "libhb/job/presets/builtin.h"
#include "libhb/job/presets/tree.h"
#include "preset_support.h"

#define STORE                                                                                                          \
    "{'VersionMajor': 50, 'PresetList': ["                                                                             \
    " {'PresetName': 'General', 'Folder': true, 'Type': 0, 'ChildrenArray': ["                                         \
    "  {'PresetName': 'Fast 1080p30', 'Type': 0, 'PictureWidth': 1}]},"                                                \
    " {'PresetName': 'Mine', 'Folder': true, 'ChildrenArray': ["                                                       \
    "  {'PresetName': 'Fast 1080p30', 'PictureWidth': 2}, {'PresetName': 'TV 4/3 ', 'PictureWidth': 3},"               \
    "  {'PresetName': 'Old', 'Folder': true, 'ChildrenArray': [{'PresetName': 'Normal', 'PictureWidth': 4}]}]}]}"

static hb_preset_list_t *with_builtin(const char *file)
{
    hb_error_t error;
    hb_preset_list_t *list = list_of(file);
    assert_int_equal(hb_preset_list_add_builtin(list, &error), HB_OK);
    return list;
}

static void assert_not_found(const hb_preset_list_t *list, const char *name, const char *message)
{
    char *text;
    hb_error_t error;
    assert_refused(hb_preset_list_find(list, name, &text, &error), &error, &(refusal_t){ name, message });
    assert_null(text);
}

static char *job_of(const hb_title_t *title, const json_t *preset)
{
    hb_error_t error;
    char *text = json_dumps(preset, 0), *job = NULL;
    if (hb_job_resolve(title, text, &job, &error) != HB_OK)
        fail_msg("%s: %s", json_string_value(json_object_get(preset, "PresetName")), error.message);
    free(text);
    return job;
}

/* Returns the exported preset, having checked that it gives the same job once imported. */
static json_t *round_trip(const hb_title_t *title, const json_t *preset)
{
    hb_error_t error;
    hb_preset_list_t *list = list_of(NULL);
    char *text = json_dumps(preset, 0), *file;
    if (hb_preset_export(text, "Copy", NULL, &file, &error) != HB_OK)
        fail_msg("%s: %s", json_string_value(json_object_get(preset, "PresetName")), error.message);
    assert_int_equal(hb_preset_list_import_json(list, file, &error), HB_OK);
    assert_null(strstr(warnings, "unknown"));

    json_t *copy = find(list, "Copy");
    char *before = job_of(title, preset), *after = job_of(title, copy);
    assert_string_equal(before, after);
    free(before);
    free(after);
    free(file);
    free(text);
    hb_preset_list_close(&list);
    return copy;
}

static void every_builtin_gives_a_job_and_survives_export(void **state)
{
    json_t *folders = parsed(hb_presets_builtin_get_json()), *presets = hb_tree_presets(folders);
    assert_int_equal(json_array_size(presets), 85);
    for (size_t i = 0; i < json_array_size(presets); i++) {
        const json_t *preset = json_array_get(presets, i);
        assert_true(json_string_length(json_object_get(preset, "PresetDescription")) > 20);
        json_decref(round_trip(*state, preset));
    }
    json_decref(presets);
    json_decref(folders);
}

static void every_old_name_has_a_successor(void **state)
{
    (void)state;
    hb_preset_list_t *list = with_builtin(NULL);
    assert_finds(list, "Legacy/Normal", "{'PresetName': 'Fast 1080p30'}");
    assert_non_null(strstr(warnings, "using its successor, \"Fast 1080p30\""));

    const char *old_name;
    json_t *successors = hb_builtin_successors(), *new_name;
    json_object_foreach (successors, old_name, new_name) {
        json_t *preset = find(list, old_name);
        assert_string_equal(hb_tree_name(preset), json_string_value(new_name));
        json_decref(preset);
    }
    json_decref(successors);
    hb_preset_list_close(&list);
}

static void the_users_presets_are_found_first(void **state)
{
    (void)state;
    hb_preset_list_t *list = with_builtin(STORE);
    assert_finds(list, "Fast 1080p30", "{'PictureWidth': 2}");
    assert_finds(list, "General/Fast 1080p30", "{'PictureWidth': 1}");
    assert_finds(list, "General/Fast 720p30", "{'PictureWidth': 1280}");
    assert_finds(list, "TV 4/3 ", "{'PictureWidth': 3}");
    assert_finds(list, "Mine/TV 4/3", "{'PictureWidth': 3}");
    assert_finds(list, "Normal", "{'PictureWidth': 4}");
    assert_finds(list, "Mine/Old/Normal", "{'PictureWidth': 4}");
    assert_string_equal(warnings, "");

    assert_not_found(list, "fast 720p30",
                     "Invalid preset fast 720p30: there is none of that name; the nearest is \"Fast 720p30\"");
    assert_not_found(list, "Web/Fast 720p30", "Invalid preset Web/Fast 720p30: there is none");
    assert_not_found(list, "Mine", "Invalid preset Mine: this is a folder");
    assert_not_found(list, "H.265 NVENC 1080p", "Invalid preset H.265 NVENC 1080p: it needs a hardware encoder");
    hb_preset_list_close(&list);
}

static void the_default_is_the_marked_one_or_the_only_one(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        { NULL, "{'PresetName': 'CLI Default'}" },
        { "{'PresetName': 'A'}", "{'PresetName': 'A'}" },
        { "[{'PresetName': 'A'}, {'PresetName': 'B', 'Default': true}]", "{'PresetName': 'B'}" },
        { STORE, "{'PresetName': 'CLI Default'}" },
    };
    for (size_t i = 0; i < HB_COUNT(cases); i++) {
        hb_preset_list_t *list = with_builtin(cases[i][0]);
        assert_finds(list, NULL, cases[i][1]);
        hb_preset_list_close(&list);
    }
    hb_preset_list_t *list = with_builtin("{'PresetList': []}");
    assert_not_found(list, NULL, "the imported files hold no preset");
    hb_preset_list_close(&list);
}

static void changes_are_saved_without_the_builtins(void **state)
{
    hb_error_t error;
    hb_preset_list_t *list = with_builtin(NULL);
    assert_int_equal(hb_preset_list_put(list, "Mine", "{\"PresetName\": \"A\", \"PictureWidth\": 1}", &error), HB_OK);
    assert_int_equal(hb_preset_list_put(list, "Mine", "{\"PresetName\": \"B\"}", &error), HB_OK);
    assert_int_equal(hb_preset_list_put(list, NULL, "{\"PresetName\": \"C\"}", &error), HB_OK);
    assert_int_equal(hb_preset_list_set_default(list, "B", &error), HB_OK);
    assert_int_equal(hb_preset_list_set_default(list, "A", &error), HB_OK);
    assert_int_equal(hb_preset_list_put(list, "Mine", "{\"PresetName\": \"A\", \"PictureWidth\": 2}", &error), HB_OK);
    assert_int_equal(hb_preset_list_rename(list, "Mine/A", "Z", &error), HB_OK);
    assert_int_equal(hb_preset_list_rename(list, "Mine", "Ours", &error), HB_OK);
    assert_int_equal(hb_preset_list_remove(list, "C", &error), HB_OK);

    assert_int_equal(hb_preset_list_put(list, NULL, "{}", &error), HB_ERR_INVALID);
    assert_int_equal(hb_preset_list_rename(list, "Z", "B", &error), HB_ERR_INVALID);
    assert_int_equal(hb_preset_list_rename(list, "Z", "", &error), HB_ERR_INVALID);
    assert_int_equal(hb_preset_list_remove(list, "C", &error), HB_ERR_INVALID);
    assert_int_equal(hb_preset_list_remove(list, "Fast 720p30", &error), HB_ERR_INVALID);
    assert_int_equal(hb_preset_list_save(list, "/nonexistent/presets.json", &error), HB_ERR_STARTUP);
    assert_int_equal(hb_preset_list_save(list, *state, &error), HB_OK);
    hb_preset_list_close(&list);

    list = list_of(NULL);
    assert_int_equal(hb_preset_list_import_file(list, *state, &error), HB_OK);
    assert_finds(list, NULL, "{'PresetName': 'Z', 'PictureWidth': 2, 'Type': 1}");
    assert_finds(list, "Ours/B", "{'Default': false}");
    json_t *file = parsed(hb_preset_list_json(list)), *presets = hb_tree_presets(json_object_get(file, "PresetList"));
    json_t *defaults = parsed(hb_preset_defaults_json());
    assert_int_equal(json_array_size(presets), 2);
    assert_int_equal(json_object_size(json_array_get(presets, 0)), json_object_size(defaults));
    assert_usable(defaults);
    json_decref(defaults);
    json_decref(presets);
    json_decref(file);
    hb_preset_list_close(&list);
}

static void export_spells_settings_as_handbrake_does(void **state)
{
    hb_preset_list_t *list = with_builtin(NULL);
    json_t *preset = find(list, NULL);
    json_t *changes = load("{'PictureCropMode': 'none', 'VideoColorMatrixCodeOverride': '709', 'VideoLevel': 4,"
                           " 'VideoFramerate': '30000/1001', 'VideoFramerateMode': 'cfr', 'VideoProfile': 'HIGH',"
                           " 'PictureWidth': '640', 'PicturePad': 'top=8:left=4:color=navy',"
                           " 'DownshiftBlurPreset': 'default', 'DownshiftStartAt': ['seconds', 2]}");
    json_object_update(preset, changes);
    json_t *copy = round_trip(*state, preset);
    assert_has(copy, "{'PictureCropMode': 2, 'PictureAutoCrop': false, 'VideoColorMatrixCodeOverride': 3,"
                     " 'VideoLevel': '4.0', 'VideoFramerate': '29.97', 'VideoProfile': 'high', 'PictureWidth': 644,"
                     " 'PicturePadMode': 'custom', 'PicturePadTop': 8, 'DownshiftVersion': 1, 'Type': 1}");
    assert_non_null(strstr(warnings, "of the exported preset: DownshiftBlurPreset, DownshiftStartAt\n"));

    char *file;
    hb_error_t error;
    assert_int_equal(hb_preset_export("{\"VideoPreset\": \"warp\"}", "A", NULL, &file, &error), HB_ERR_INVALID);
    json_decref(copy);
    json_decref(changes);
    json_decref(preset);
    hb_preset_list_close(&list);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(every_builtin_gives_a_job_and_survives_export, make_title, close_title),
        cmocka_unit_test(every_old_name_has_a_successor),
        cmocka_unit_test(the_users_presets_are_found_first),
        cmocka_unit_test(the_default_is_the_marked_one_or_the_only_one),
        cmocka_unit_test_setup_teardown(changes_are_saved_without_the_builtins, make_file, remove_file),
        cmocka_unit_test_setup_teardown(export_spells_settings_as_handbrake_does, make_title, close_title),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
