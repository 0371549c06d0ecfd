/* A receipt is the small file that says that a task is done. It spares those who ask from reading segments. */
#ifndef HB_ENGINE_STEPS_RECEIPT_H
#define HB_ENGINE_STEPS_RECEIPT_H

#include "libhb/engine/steps/plan.h"

/* Consumes `facts`, an object of what later steps need to know, which is NULL if memory ran out. */
hb_status_t hb_receipt_write(const hb_job_plan_t *plan, int task, json_t *facts, hb_error_t *error);

/* A new reference to those facts; NULL unless the task is done, under this very plan. */
json_t *hb_receipt_read(const hb_job_plan_t *plan, int task);

bool hb_receipt_exists(const hb_job_plan_t *plan, int task);
void hb_receipt_remove(const hb_job_plan_t *plan, int task);

/* HB_ERR_STARTUP, with their numbers, if any of the tasks from `first` to `last` is not done. */
hb_status_t hb_receipts_require(const hb_job_plan_t *plan, int first, int last, hb_error_t *error);

#endif
