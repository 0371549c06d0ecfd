#include "libhb/job/json_file.h"

#include "libhb/base/destination.h"
#include "libhb/base/error.h"
#include "libhb/base/limits.h"
#include "libhb/base/text_file.h"
#include "libhb/job/json.h"

#include <libavutil/avstring.h>

#include <stdlib.h>
#include <string.h>

hb_status_t hb_json_text_read(const char *text, const char *name, json_t **root, hb_error_t *error)
{
    av_strstart(text, "\xEF\xBB\xBF", &text);
    *root = NULL;
    HB_TRY(hb_check_json_limits(name, text, error));
    json_error_t fault;
    if (!hb_json_load(text, root, &fault))
        return hb_fail_memory(error);
    if (*root)
        return HB_OK;

    const char *start = text + strspn(text, " \t\r\n");
    if (!*start)
        return hb_fail(error, HB_ERR_INVALID, "%s is empty", name);
    return hb_fail(error, HB_ERR_INVALID, "%s:%d:%d: %s: %s", name, fault.line, fault.column,
                   *start == '<' ? "this is XML or a web page, not JSON" : "broken JSON", fault.text);
}

hb_status_t hb_json_file_read(const char *path, const char *kind, json_t **root, hb_error_t *error)
{
    char *text;
    *root = NULL;
    const hb_text_kind_t json = { kind, "JSON is best saved as UTF-8", HB_MAX_JSON_BYTES };
    HB_TRY(hb_text_file_read(path, &json, NULL, &text, error));
    const hb_status_t status = hb_json_text_read(text, path, root, error);
    free(text);
    return status;
}

hb_status_t hb_json_file_write(const char *path, json_t *root, hb_error_t *error)
{
    char *text = hb_json_dump(root);
    hb_destination_t *destination = NULL;
    hb_status_t status = text ? hb_destination_open(path, "", &destination, error) : hb_fail_memory(error);
    if (status == HB_OK && (hb_destination_write(destination, text, strlen(text), error) != HB_OK ||
                            hb_destination_write(destination, "\n", 1, error) != HB_OK))
        status = HB_ERR_STARTUP;
    if (status == HB_OK)
        status = hb_destination_publish(destination, error);
    hb_destination_close(&destination);
    free(text);
    return status;
}
