#include "spell.h"

#include "compose.h"
#include "console.h"
#include "filter_flags.h"
#include "flag_values.h"
#include "option_actions.h"
#include "values.h"

#include <stdlib.h>
#include <string.h>

/* More than there are options and preset keys. */
#define MAX_FLAGS 512

typedef struct flag {
    const option_spec_t *option;
    json_t *value;
    bool is_dropped;
} flag_t;

typedef struct spelling {
    const hb_title_t *title;
    const json_t *preset, *settings;
    const char *output;
    char *job; /* What the settings give. */
    flag_t flags[MAX_FLAGS];
    int count;
} spelling_t;

/* NULL if the flag is written without one. */
static const char *argument_of(const flag_t *flag)
{
    const char *text = json_string_value(flag->value);
    return flag->option->value && !(flag->option->optional && !text[0]) ? text : NULL;
}

/* Whatever the outcome, release `request` with request_clear(). */
static bool run_flags(const spelling_t *spelling, request_t *request)
{
    hb_error_t error;
    json_t *base = json_deep_copy(spelling->preset);
    bool works = request_init(request, &error) == HB_OK && base;
    request->preset_choice = json_string_value(json_object_get(spelling->preset, "PresetName"));
    request->output = spelling->output;
    for (const flag_t *flag = spelling->flags; works && flag < spelling->flags + spelling->count; flag++)
        works = flag->is_dropped || option_apply(request, flag->option, argument_of(flag), &error) == HB_OK;
    works = works && compose_apply_flags(request, base, &error) == HB_OK;
    json_decref(base);
    return works;
}

/* The settings that the flags give so far; NULL if the command would refuse them. */
static json_t *outcome(const spelling_t *spelling)
{
    request_t request;
    json_t *settings = run_flags(spelling, &request) ? json_incref(request.preset) : NULL;
    request_clear(&request);
    return settings;
}

static bool gives_the_job(const spelling_t *spelling)
{
    request_t request;
    hb_error_t error;
    char *job = NULL;
    const bool is_same = run_flags(spelling, &request) &&
                         compose_resolve(&request, spelling->title, &job, &error) == HB_OK &&
                         strcmp(job, spelling->job) == 0;
    free(job);
    request_clear(&request);
    return is_same;
}

/* Consumes `value`. */
static void add(spelling_t *spelling, const option_spec_t *option, json_t *value)
{
    if (value && spelling->count < MAX_FLAGS)
        spelling->flags[spelling->count++] = (flag_t){ .option = option, .value = value };
    else
        json_decref(value);
}

static bool was_tried(const spelling_t *spelling, const option_spec_t *option)
{
    for (int i = 0; i < spelling->count; i++) {
        if (spelling->flags[i].option == option)
            return true;
    }
    return false;
}

static bool would_help(const spelling_t *spelling, const option_spec_t *option, const json_t *present)
{
    json_t *wanted = flag_value(option, spelling->settings), *had = flag_value(option, present);
    /* A tune counts only beside its filter's flag, which it follows in the table. */
    const bool helps = wanted && (!json_equal(wanted, had) ||
                                  (option[1].apply == set_filter_tune && would_help(spelling, option + 1, present)));
    json_decref(wanted);
    json_decref(had);
    return helps;
}

/* A flag may change more than it names, so the table is read until it has nothing to add. Returns the outcome. */
static json_t *add_named_flags(spelling_t *spelling)
{
    json_t *present = outcome(spelling);
    for (int before = -1; present && before != spelling->count;) {
        before = spelling->count;
        for (const option_group_t *group = option_groups; group->heading; group++) {
            for (const option_spec_t *option = group->options; !group->unlisted && option->name; option++) {
                if (was_tried(spelling, option) || !would_help(spelling, option, present))
                    continue;
                add(spelling, option, flag_value(option, spelling->settings));
                json_t *next = outcome(spelling);
                if (next) {
                    json_decref(present);
                    present = next;
                } else if (spelling->count > 0) {
                    spelling->flags[spelling->count - 1].is_dropped = true;
                }
            }
        }
    }
    return present;
}

static const option_spec_t *option_that_sets_any_key(void)
{
    for (const option_group_t *group = option_groups;; group++) {
        for (const option_spec_t *option = group->options; option->name; option++) {
            if (option->apply == set_any_key)
                return option;
        }
    }
}

/* Text needs JSON's quotes only if it could be taken for JSON. */
static json_t *assignment(const char *key, const json_t *value)
{
    const char *text = json_string_value(value);
    json_t *misread = text ? json_loads(text, JSON_DECODE_ANY, NULL) : NULL;
    char *json = json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT);
    json_t *words = json ? json_sprintf("%s=%s", key, text && !misread ? text : json) : NULL;
    free(json);
    json_decref(misread);
    return words;
}

static const json_t *or_null(const json_t *value)
{
    return value ? value : json_null();
}

/* What no named flag has said is said with --set. */
static void add_other_keys(spelling_t *spelling, const json_t *present)
{
    json_t *keys = known_keys_json(), *unused;
    const char *key;
    json_object_foreach (keys, key, unused) {
        const json_t *wanted = or_null(json_object_get(spelling->settings, key));
        if (!json_equal(wanted, or_null(json_object_get(present, key))))
            add(spelling, option_that_sets_any_key(), assignment(key, wanted));
    }
    json_decref(keys);
}

/* From the end, so that a named flag outlasts a --set that says the same. */
static void drop_idle_flags(spelling_t *spelling)
{
    for (bool has_dropped = true; has_dropped;) {
        has_dropped = false;
        for (int i = spelling->count - 1; i >= 0; i--) {
            flag_t *flag = &spelling->flags[i];
            if (flag->is_dropped)
                continue;
            flag->is_dropped = true;
            flag->is_dropped = gives_the_job(spelling);
            has_dropped |= flag->is_dropped;
        }
    }
}

/* Returns false if memory ran out. */
static bool write_flag(const flag_t *flag, json_t *words)
{
    const option_spec_t *option = flag->option;
    const char *argument = argument_of(flag);
    if (option->optional && argument && !(option->bare && strcmp(argument, option->bare) == 0))
        return json_array_append_new(words, json_sprintf("--%s=%s", option->name, argument)) == 0;
    return json_array_append_new(words, json_sprintf("--%s", option->name)) == 0 &&
           (option->optional || !argument || json_array_append(words, flag->value) == 0);
}

static hb_status_t spell(spelling_t *spelling, json_t *words, hb_error_t *error)
{
    json_t *present = add_named_flags(spelling);
    add_other_keys(spelling, present);
    json_decref(present);
    if (!gives_the_job(spelling))
        return cli_fail(error, HB_ERR_INVALID, "no flags give these settings");
    drop_idle_flags(spelling);
    for (int i = 0; i < spelling->count; i++) {
        if (!spelling->flags[i].is_dropped && !write_flag(&spelling->flags[i], words))
            return cli_fail_memory(error);
    }
    return HB_OK;
}

hb_status_t spell_flags(const hb_title_t *title, const json_t *preset, const json_t *settings, const char *output,
                        json_t **words, hb_error_t *error)
{
    spelling_t spelling = { .title = title, .preset = preset, .settings = settings, .output = output };
    char *text = json_dumps(settings, 0);
    *words = json_array();
    hb_status_t status = text && *words ? hb_job_resolve(title, text, &spelling.job, error) : cli_fail_memory(error);
    if (status == HB_OK)
        status = spell(&spelling, *words, error);
    if (status != HB_OK) {
        json_decref(*words);
        *words = NULL;
    }
    for (int i = 0; i < spelling.count; i++)
        json_decref(spelling.flags[i].value);
    free(spelling.job);
    free(text);
    return status;
}
