/* Shared by the tests of preset files and lists. */
#ifndef TEST_PRESET_SUPPORT_H
#define TEST_PRESET_SUPPORT_H

#include <handbrake/log.h>
#include <handbrake/presets.h>

#include "job_support.h"

#include <libavutil/avstring.h>

#include <unistd.h>

/* One a line, since the last list_of(). */
static char warnings[2048];

static inline void keep_warning(void *opaque, hb_log_level_t level, const char *message)
{
    (void)opaque;
    (void)level;
    av_strlcatf(warnings, sizeof warnings, "%s\n", message);
}

/* Consumes `text`. */
static inline json_t *parsed(char *text)
{
    json_t *value = json_loads(text, 0, NULL);
    free(text);
    assert_non_null(value);
    return value;
}

/* Without the built-in presets. `file` may be NULL. */
static inline hb_preset_list_t *list_of(const char *file)
{
    hb_error_t error;
    hb_preset_list_t *list;
    warnings[0] = '\0';
    hb_log_set_callback(keep_warning, NULL, HB_LOG_WARNING);
    assert_int_equal(hb_preset_list_create(&list, &error), HB_OK);

    json_t *root = file ? load(file) : NULL;
    char *text = json_dumps(root, 0);
    if (text && hb_preset_list_import_json(list, text, &error) != HB_OK)
        fail_msg("%s gave: %s", text, error.message);
    free(text);
    json_decref(root);
    return list;
}

static inline json_t *find(const hb_preset_list_t *list, const char *name)
{
    char *text;
    hb_error_t error;
    if (hb_preset_list_find(list, name, &text, &error) != HB_OK)
        fail_msg("%s", error.message);
    return parsed(text);
}

static inline void assert_has(const json_t *preset, const char *settings)
{
    const char *key;
    json_t *expected = load(settings), *value;
    json_object_foreach (expected, key, value) {
        const json_t *actual = json_object_get(preset, key);
        if (!json_equal(actual, value))
            fail_msg("%s is %s, against %s", key, actual ? json_dumps(actual, JSON_ENCODE_ANY) : "absent", settings);
    }
    json_decref(expected);
}

static inline void assert_finds(const hb_preset_list_t *list, const char *name, const char *settings)
{
    json_t *preset = find(list, name);
    assert_has(preset, settings);
    json_decref(preset);
}

static inline hb_status_t check(const json_t *preset, hb_error_t *error)
{
    unsigned scan_flags;
    char *text = json_dumps(preset, 0);
    const hb_status_t status = hb_preset_check(text, &scan_flags, error);
    free(text);
    return status;
}

static inline void assert_usable(const json_t *preset)
{
    hb_error_t error;
    if (check(preset, &error) != HB_OK)
        fail_msg("%s: %s", json_string_value(json_object_get(preset, "PresetName")), error.message);
}

/* The state is the name of an empty file. */
static inline int make_file(void **state)
{
    *state = strdup("/tmp/downshift-presets-XXXXXX");
    return *state ? close(mkstemp(*state)) : -1;
}

static inline int remove_file(void **state)
{
    const int result = unlink(*state);
    free(*state);
    return result;
}

#endif
