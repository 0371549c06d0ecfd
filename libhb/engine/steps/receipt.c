#include "libhb/engine/steps/receipt.h"

#include "libhb/base/error.h"
#include "libhb/base/file.h"
#include "libhb/engine/segment/store.h"
#include "libhb/job/json.h"

#include <libavutil/bprint.h>

#include <inttypes.h>
#include <unistd.h>

/* Leaves room in a message for the advice. */
#define MAX_LIST_BYTES 200

static char *path_in_folder(const hb_job_plan_t *plan, int index, const char *kind)
{
    return hb_store_path(&(hb_store_t){ .folder = plan->folder }, index, kind);
}

hb_status_t hb_receipt_write(const hb_job_plan_t *plan, int task, json_t *facts, hb_error_t *error)
{
    char *text = hb_json_dump(hb_json_with(facts, "Plan", json_sprintf("%016" PRIx64, plan->id)));
    char *path = path_in_folder(plan, task, "receipt");
    const hb_status_t status = text && path ? hb_store_write_text(path, text, error) : hb_fail_memory(error);
    free(path);
    free(text);
    return status == HB_OK ? HB_OK : HB_ERR_FAILED;
}

json_t *hb_receipt_read(const hb_job_plan_t *plan, int task)
{
    char *path = path_in_folder(plan, task, "receipt");
    hb_bytes_t bytes;
    hb_error_t ignored;
    json_t *facts = NULL;
    if (path && hb_file_read(path, HB_MAX_JSON_BYTES, "a receipt", &bytes, &ignored) == HB_OK) {
        if (hb_check_json_limits(path, bytes.data, &ignored) == HB_OK)
            hb_json_load(bytes.data, &facts, NULL);
        free(bytes.data);
    }
    free(path);

    const char *id = json_string_value(json_object_get(facts, "Plan"));
    if (id && strtoull(id, NULL, 16) == plan->id)
        return facts;
    json_decref(facts);
    return NULL;
}

bool hb_receipt_exists(const hb_job_plan_t *plan, int task)
{
    json_t *facts = hb_receipt_read(plan, task);
    const bool exists = facts != NULL;
    json_decref(facts);
    return exists;
}

void hb_receipt_remove(const hb_job_plan_t *plan, int task)
{
    char *path = path_in_folder(plan, task, "receipt");
    if (path)
        unlink(path);
    free(path);
}

hb_status_t hb_receipts_require(const hb_job_plan_t *plan, int first, int last, hb_error_t *error)
{
    AVBPrint list;
    av_bprint_init(&list, 0, AV_BPRINT_SIZE_AUTOMATIC);
    int count = 0, unlisted = 0;
    for (int task = first; task <= last; task++) {
        const int from = task;
        while (task <= last && !hb_receipt_exists(plan, task))
            task++;
        if (task == from)
            continue;
        if (list.len > MAX_LIST_BYTES)
            unlisted += task - from;
        else if (task - from == 1)
            av_bprintf(&list, "%s%d", count > 0 ? ", " : "", from);
        else
            av_bprintf(&list, "%s%d-%d", count > 0 ? ", " : "", from, task - 1);
        count += task - from;
    }
    if (unlisted > 0)
        av_bprintf(&list, " and %d more", unlisted);
    return count == 0 ? HB_OK : hb_fail(error, HB_ERR_STARTUP, "run task%s %s first", count > 1 ? "s" : "", list.str);
}

static bool has_segment(const hb_job_plan_t *plan, hb_task_kind_t kind, int index)
{
    char *path = path_in_folder(plan, index, kind == HB_TASK_FIRST_PASS ? "first.segment" : "segment");
    const bool exists = path && access(path, F_OK) == 0;
    free(path);
    return exists;
}

hb_status_t hb_plan_poll(const hb_job_plan_t *plan, hb_task_state_t *states, double *fraction, hb_error_t *error)
{
    HB_TRY(hb_store_check(plan->folder, (hb_resume_record_t){ plan->key, plan->encoder_threads }, error));
    double encoded = 0, total = 0;
    bool is_measured = true;
    for (int number = 1; number <= hb_plan_task_count(plan); number++) {
        const hb_task_t task = hb_plan_task(plan, number);
        const bool is_done = hb_receipt_exists(plan, number);
        const bool waits = hb_plan_task_round(plan, number) == 2 && !is_measured;
        states[number - 1] = is_done ? HB_TASK_DONE : waits ? HB_TASK_WAITING : HB_TASK_READY;
        is_measured &= is_done || task.kind != HB_TASK_FIRST_PASS;

        for (int i = task.first; i < task.end; i++) {
            const double length = (double)(hb_plan_time_of(plan, i + 1) - hb_plan_time_of(plan, i));
            total += length;
            encoded += is_done || (!waits && has_segment(plan, task.kind, i)) ? length : 0;
        }
    }
    *fraction = total > 0 ? encoded / total : states[hb_plan_task_count(plan) - 1] == HB_TASK_DONE;
    return HB_OK;
}
