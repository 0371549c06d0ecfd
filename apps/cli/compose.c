#include "compose.h"

#include "console.h"
#include "values.h"

#include <stdlib.h>
#include <sys/stat.h>

static bool is_same_file(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

/* Adds what a preset cannot hold. */
static hb_status_t complete(const request_t *request, json_t *draft, hb_job_t **job, hb_error_t *error)
{
    if (json_object_set_new(json_object_get(draft, "Destination"), "File", file_name_json(request->output)) != 0)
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

hb_status_t compose_job(const request_t *request, const hb_title_t *title, hb_job_t **job, hb_error_t *error)
{
    char *json, *preset = json_dumps(request->preset, 0);
    if (!preset)
        return cli_fail_memory(error);
    hb_status_t status = hb_job_resolve(title, preset, &json, error);
    free(preset);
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
    hb_status_t status = hb_preset_check(preset, &request->scan_flags, error);
    free(preset);
    if (status != HB_OK)
        request_blame_flag(request, error);
    return status;
}

static hb_status_t check_files(const request_t *request, hb_error_t *error)
{
    if (!request->input)
        return cli_fail(error, HB_ERR_INVALID, "no source: name it with -i FILE, or see --help");
    if (request->scan)
        return HB_OK;
    if (!request->output)
        return cli_fail(error, HB_ERR_INVALID, "no output: name it with -o FILE");
    if (request->chapter_file && is_same_file(request->chapter_file, request->output))
        return cli_fail(error, HB_ERR_INVALID, "the output %s is the file of chapter names; choose another name",
                        request->output);
    return HB_OK;
}

hb_status_t compose_settings(request_t *request, hb_error_t *error)
{
    request->preset_name = "CLI Default";
    hb_status_t status = check_preset(request, error);
    if (status == HB_OK)
        status = check_files(request, error);
    if (status == HB_OK)
        request_warn(request);
    return status;
}
