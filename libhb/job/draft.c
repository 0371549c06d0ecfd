#include "libhb/job/draft.h"

#include "libhb/job/fields.h"
#include "libhb/job/json.h"

#include <stdlib.h>

hb_status_t hb_job_parse_draft(const char *json, hb_job_t **job, hb_error_t *error)
{
    hb_document_t document;
    const hb_fields_t root = hb_document_open(&document, "job", json, error);
    json_object_set_new(hb_field_object(&root, "Destination").object, "File", json_string("/dev/null"));
    char *named = hb_fields_ok(&root) ? hb_json_dump(json_incref(root.object)) : NULL;
    HB_TRY(hb_document_close(&document));
    const hb_status_t status = named ? hb_job_parse(named, job, error) : hb_fail_memory(error);
    free(named);
    return status;
}
