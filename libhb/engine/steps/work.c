#include "libhb/engine/steps/work.h"

#include "libhb/base/log.h"
#include "libhb/engine/steps/receipt.h"
#include "libhb/engine/steps/sound.h"
#include "libhb/job/json.h"

/* Any more would not be exact. */
#define MAX_BITS 9e15

static bool read_demands(const hb_job_plan_t *plan, int number, double tick, hb_demand_t *demands)
{
    const hb_task_t task = hb_plan_task(plan, number);
    json_t *facts = hb_receipt_read(plan, number), *list = json_object_get(facts, "Demands");
    bool is_whole = true;
    for (int i = task.first; i < task.end && is_whole; i++) {
        json_int_t ticks = 0, fixed = 0, elastic = 0;
        is_whole = json_unpack(json_array_get(list, i - task.first), "[III]", &ticks, &fixed, &elastic) == 0 &&
                   ticks >= 0 && fixed >= 0 && elastic >= 0;
        demands[i] = (hb_demand_t){ .seconds = (double)ticks * tick,
                                    .fixed_bits = (double)fixed,
                                    .elastic_bits = (double)elastic };
    }
    if (facts && !is_whole)
        hb_receipt_remove(plan, number);
    json_decref(facts);
    return is_whole;
}

hb_status_t hb_share_open(const hb_job_plan_t *plan, const hb_segment_setup_t *setup, hb_task_t task, hb_share_t *share,
                          hb_error_t *error)
{
    *share = (hb_share_t){ .plan = plan, .task = task };
    if (task.kind != HB_TASK_FINAL_PASS || !hb_is_two_pass(plan->job))
        return HB_OK;
    if (!(share->demands = calloc(plan->segment_count, sizeof *share->demands)))
        return hb_fail_memory(error);

    const int first = plan->sound_count + 1, last = plan->sound_count + plan->share_count;
    bool is_whole = true;
    for (int number = first; number <= last; number++)
        is_whole &= read_demands(plan, number, av_q2d(setup->context->timeline.time_base), share->demands);
    if (!is_whole) {
        hb_error_set(error, "run this task again"); /* Unless one is still missing. */
        hb_receipts_require(plan, first, last, error);
        return hb_error_prefix(error, HB_ERR_STARTUP, "the first pass is not finished");
    }
    if (setup->traits.states_bits)
        hb_share_bit_rate(share->demands, plan->segment_count, setup->context->job->video.bitrate_kbps,
                          setup->traits.vbv_kbps);
    return HB_OK;
}

static hb_segment_task_t segment_task(const hb_share_t *share, int index)
{
    const hb_segment_t *segment = &share->plan->segments[index];
    if (share->demands)
        return hb_second_pass_task(segment, &share->demands[index]);
    return (hb_segment_task_t){ *segment,
                                .pass = share->task.kind == HB_TASK_FIRST_PASS ? HB_PASS_FIRST : HB_PASS_ONLY };
}

hb_status_t hb_share_next(void *opaque, hb_segment_task_t *task, hb_error_t *error)
{
    (void)error;
    hb_share_t *share = opaque;
    const int index = share->task.first + share->given++;
    *task = segment_task(share, index);
    task->ends_share = index == share->task.end - 1;
    return HB_OK;
}

static hb_status_t check_segment(const hb_segment_setup_t *setup, const hb_segment_task_t *task, json_t *demands,
                                 hb_error_t *error)
{
    hb_segment_summary_t summary;
    HB_TRY(hb_interrupt_check(&setup->context->interrupt, error));
    HB_TRY(hb_segment_verify(setup, task, NULL, NULL, &summary, error));
    if (task->pass != HB_PASS_FIRST)
        return HB_OK;
    hb_demand_t demand;
    HB_TRY(hb_segment_demand(setup, task, &summary, &demand, error));
    json_t *item =
        json_pack("[III]", (json_int_t)(summary.end - summary.start), (json_int_t)HB_MIN(demand.fixed_bits, MAX_BITS),
                  (json_int_t)HB_MIN(demand.elastic_bits, MAX_BITS));
    return json_array_append_new(demands, item) == 0 ? HB_OK : hb_fail_memory(error);
}

static hb_status_t check_task(const hb_job_plan_t *plan, const hb_segment_setup_t *setup, hb_task_t task,
                              json_t *demands, hb_error_t *error)
{
    if (task.kind == HB_TASK_SOUND)
        return hb_sound_verify(setup, task.first, error);
    hb_share_t share;
    hb_status_t status = hb_share_open(plan, setup, task, &share, error);
    for (int i = task.first; i < task.end && status == HB_OK; i++) {
        const hb_segment_task_t each = segment_task(&share, i);
        status = check_segment(setup, &each, demands, error);
    }
    free(share.demands);
    return status == HB_ERR_STARTUP ? HB_ERR_INCOMPLETE : status;
}

hb_status_t hb_task_settle(const hb_job_plan_t *plan, const hb_segment_setup_t *setup, int number, hb_error_t *error)
{
    json_t *demands = json_array();
    const hb_status_t status = check_task(plan, setup, hb_plan_task(plan, number), demands, error);
    if (status == HB_OK)
        return hb_receipt_write(plan, number, hb_json_with(json_object(), "Demands", demands), error);
    if (status == HB_ERR_INCOMPLETE)
        hb_receipt_remove(plan, number);
    json_decref(demands);
    return status;
}

hb_status_t hb_tasks_audit(const hb_job_plan_t *plan, const hb_segment_setup_t *setup, bool first_passes,
                           hb_error_t *error)
{
    for (int number = 1; number <= hb_plan_task_count(plan); number++) {
        if (!first_passes && hb_plan_task(plan, number).kind == HB_TASK_FIRST_PASS)
            continue;
        const hb_status_t status = hb_task_settle(plan, setup, number, error);
        if (status != HB_OK && status != HB_ERR_INCOMPLETE)
            return status;
    }
    return HB_OK;
}
