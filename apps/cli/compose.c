#include "compose.h"

#include "console.h"

#include <stdlib.h>

/* JSON strings are UTF-8, so a job takes any other file name as an array of bytes. */
static json_t *file_name_json(const char *path)
{
    json_t *name = json_string(path);
    if (name)
        return name;
    name = json_array();
    for (; *path; path++) {
        if (json_array_append_new(name, json_integer((unsigned char)*path)) != 0) {
            json_decref(name);
            return NULL;
        }
    }
    return name;
}

/* Narrows a job's "Audio", which has one output for each track of the source, to the tracks numbered. */
static hb_status_t pick_audio(json_t *audio, const json_t *numbers, hb_error_t *error)
{
    json_t *all = json_object_get(audio, "AudioList");
    size_t count = json_array_size(all);
    if (count == 0) {
        console_warning("-a/--audio: the source has no sound");
        return HB_OK;
    }

    json_t *picked = json_array();
    hb_status_t status = HB_OK;
    for (size_t i = 0; status == HB_OK && i < json_array_size(numbers); i++) {
        size_t number = (size_t)json_integer_value(json_array_get(numbers, i));
        if (number > count)
            status = cli_fail(error, HB_ERR_INVALID, "-a/--audio: the source has no track %zu; its last is %zu", number,
                              count);
        else if (json_array_append(picked, json_array_get(all, number - 1)) != 0)
            status = cli_fail_memory(error);
    }
    if (status == HB_OK && json_object_set(audio, "AudioList", picked) != 0)
        status = cli_fail_memory(error);
    json_decref(picked);
    return status;
}

/* Adds what a preset cannot hold. */
static hb_status_t complete(const request_t *request, json_t *draft, hb_job_t **job, hb_error_t *error)
{
    if (json_object_set_new(json_object_get(draft, "Destination"), "File", file_name_json(request->output)) != 0)
        return cli_fail_memory(error);
    if (json_array_size(request->audio_tracks) > 0) {
        hb_status_t status = pick_audio(json_object_get(draft, "Audio"), request->audio_tracks, error);
        if (status != HB_OK)
            return status;
    }

    char *json = json_dumps(draft, JSON_INDENT(4) | JSON_SORT_KEYS | JSON_REAL_PRECISION(15));
    if (!json)
        return cli_fail_memory(error);
    if (request->log_level >= HB_LOG_VERBOSE)
        fprintf(stderr, "json job:\n%s\n", json);
    hb_status_t status = hb_job_parse(json, job, error);
    free(json);
    return status;
}

static hb_status_t resolve(const request_t *request, const char *preset, const hb_title_t *title, hb_job_t **job,
                           hb_error_t *error)
{
    char *json;
    hb_status_t status = hb_job_resolve(title, preset, &json, error);
    if (status != HB_OK) {
        request_blame_flag(request, error);
        return status;
    }
    json_t *draft = json_loads(json, 0, NULL);
    free(json);
    status = draft ? complete(request, draft, job, error) : cli_fail_memory(error);
    json_decref(draft);
    return status;
}

static hb_status_t check(const request_t *request, const char *preset, unsigned *scan_flags, hb_error_t *error)
{
    hb_status_t status = hb_preset_check(preset, scan_flags, error);
    if (status != HB_OK) {
        request_blame_flag(request, error);
        return status;
    }
    if (!request->input)
        return cli_fail(error, HB_ERR_INVALID, "no source: name it with -i FILE, or see --help");
    if (!request->output)
        return cli_fail(error, HB_ERR_INVALID, "no output: name it with -o FILE");
    request_warn(request);
    return HB_OK;
}

hb_status_t compose_job(const request_t *request, hb_title_t **title, hb_job_t **job, hb_error_t *error)
{
    char *preset = json_dumps(request->preset, 0);
    if (!preset)
        return cli_fail_memory(error);

    unsigned scan_flags;
    hb_status_t status = check(request, preset, &scan_flags, error);
    if (status == HB_OK)
        status = hb_title_scan(request->input, scan_flags, title, error);
    if (status == HB_OK)
        status = resolve(request, preset, *title, job, error);
    free(preset);
    return status;
}
