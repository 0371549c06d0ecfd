#include "compose.h"

#include "audio_flags.h"
#include "blocks.h"
#include "console.h"
#include "idle_flags.h"
#include "libhb/job/json_path.h"
#include "overrides.h"
#include "preset_sources.h"
#include "report.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool is_same_file(const char *a, const char *b)
{
    struct stat first, second;
    return a && b && stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

/* Adds what a preset cannot hold. */
static hb_status_t complete(const request_t *request, json_t *draft, hb_job_t **job, hb_error_t *error)
{
    if (request->output &&
        json_object_set_new(json_object_get(draft, "Destination"), "File", hb_json_path(request->output)) != 0)
        return cli_fail_memory(error);
    if (request->estimates && json_object_set_new(json_object_get(draft, "Downshift"), "Estimate", json_true()) != 0)
        return cli_fail_memory(error);

    char *json = json_dumps(draft, JSON_INDENT(4) | JSON_SORT_KEYS | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15));
    if (!json)
        return cli_fail_memory(error);
    if (request->log_level >= HB_LOG_VERBOSE)
        fprintf(stderr, "json job:\n%s\n", json);
    hb_status_t status = hb_job_parse(json, job, error);
    free(json);
    return status;
}

hb_status_t compose_resolve(const request_t *request, const hb_title_t *title, char **job_json, hb_error_t *error)
{
    json_t *preset = json_copy(request->preset);
    hb_status_t status = preset ? audio_flags_number_tracks(request, title, preset, error) : cli_fail_memory(error);
    char *text = json_dumps(preset, 0);
    if (status == HB_OK)
        status = text ? hb_job_resolve(title, text, job_json, error) : cli_fail_memory(error);
    free(text);
    json_decref(preset);
    return status;
}

hb_status_t compose_job(const request_t *request, const hb_title_t *title, hb_job_t **job, hb_error_t *error)
{
    char *json = NULL;
    hb_status_t status = compose_resolve(request, title, &json, error);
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

static hb_status_t check_preset(request_t *request, hb_error_t *error)
{
    char *preset = json_dumps(request->preset, 0);
    if (!preset)
        return cli_fail_memory(error);
    request->scan_params.size = sizeof request->scan_params;
    hb_status_t status = hb_preset_scan_params(preset, &request->scan_params, error);
    free(preset);
    if (status != HB_OK)
        request_blame_flag(request, error);
    return status;
}

/* To libhb an automatic crop is a default, which gives way to copying. A flag asks for it. */
static hb_status_t check_copy(const request_t *request, hb_error_t *error)
{
    const char *flag = request_flag(request, "PictureCropMode");
    const bool is_automatic =
        request_has(request, "PictureCropMode", "auto") || request_has(request, "PictureCropMode", "conservative");
    if (!flag || !is_automatic || !request_has(request, "VideoEncoder", "copy"))
        return HB_OK;
    return cli_fail(error, HB_ERR_INVALID,
                    "%s: a crop needs the video to be encoded, not copied; drop it, or choose an encoder", flag);
}

static hb_status_t check_files(const request_t *request, hb_error_t *error)
{
    if (request->action == ACTION_EXPORT_PRESET)
        return HB_OK;
    if (!request->input)
        return cli_fail(error, HB_ERR_INVALID, "no source: name it with -i FILE, or see --help");
    if (is_same_file(request->input, request->export_file))
        return cli_fail(error, HB_ERR_INVALID, "--preset-export-file: %s is the source; choose another name",
                        request->export_file);
    if (request->scan || request->estimates)
        return HB_OK;
    if (!request->output)
        return cli_fail(error, HB_ERR_INVALID, "no output: name it with -o FILE");

    const char *role = is_same_file(request->chapter_file, request->output) ? "the file of chapter names" : NULL;
    for (int i = 0; i < request->preset_file_count; i++)
        role = is_same_file(request->preset_files[i], request->output) ? "a preset file" : role;
    if (role)
        return cli_fail(error, HB_ERR_INVALID, "the output %s is %s; choose another name", request->output, role);
    return HB_OK;
}

static hb_status_t find_base(const request_t *request, json_t **base, hb_error_t *error)
{
    hb_preset_list_t *list = NULL;
    char *json = NULL;
    hb_status_t status = preset_sources_load(request, &list, error);
    if (status == HB_OK)
        status = hb_preset_list_find(list, request->preset_choice, &json, error);
    if (status == HB_OK && !(*base = json_loads(json, 0, NULL)))
        status = cli_fail_memory(error);
    free(json);
    hb_preset_list_close(&list);
    return status;
}

hb_status_t compose_apply_flags(request_t *request, json_t *base, hb_error_t *error)
{
    /* The text stays valid, as request->preset comes to share it. */
    const char *name = json_string_value(json_object_get(base, "PresetName"));
    request->preset_name = name ? name : "";
    request->has_preset = request->preset_choice || strcmp(request->preset_name, "CLI Default") != 0;
    if (!request->has_preset && request->preset_file_count > 0)
        request_note(request, "none of the imported presets is the default, so CLI Default is used; choose with -Z");

    /* Nobody chose that preset's sound, and libhb's defaults are better: any codec may be copied, the mix is plain
     * stereo, the bit rate suits the codec, and no names are made up. */
    if (!request->has_preset) {
        json_object_del(base, "AudioList");
        json_object_del(base, "AudioCopyMask");
        if (json_object_set_new(base, "AudioAutomaticNamingBehavior", json_string("off")) != 0)
            return cli_fail_memory(error);
    }
    hb_status_t status = overrides_apply(request, base, error);
    if (status == HB_OK && request->has_preset)
        status = audio_flags_merge(request, error);
    return status == HB_OK ? overrides_apply_last(request, error) : status;
}

static hb_status_t export_preset(const request_t *request, hb_error_t *error)
{
    char *file = NULL, *preset = json_dumps(request->preset, 0);
    if (!preset)
        return cli_fail_memory(error);
    const char *name = request->export_name, *description = request->export_description;
    hb_status_t status = request->export_file
                             ? hb_preset_export_file(preset, name, description, request->export_file, error)
                             : hb_preset_export(preset, name, description, &file, error);
    if (file) {
        blocks_print("", report_take_json(file));
        status = console_flush(error);
    }
    free(preset);
    return status;
}

hb_status_t compose_settings(request_t *request, hb_error_t *error)
{
    json_t *base = NULL;
    hb_status_t status = find_base(request, &base, error);
    if (status == HB_OK)
        status = compose_apply_flags(request, base, error);
    json_decref(base);
    if (status == HB_OK)
        status = check_preset(request, error);
    if (status == HB_OK)
        status = check_copy(request, error);
    if (status == HB_OK)
        status = check_files(request, error);
    if (status != HB_OK)
        return status;
    idle_flags_note(request);
    request_warn(request);
    return request->export_name ? export_preset(request, error) : HB_OK;
}
