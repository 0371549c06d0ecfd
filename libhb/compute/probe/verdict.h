/* Whether a driver can be trusted: the probe program's answers, remembered in $XDG_CACHE_HOME/downshift/drivers until
 * the driver changes. Where that cannot be written, they are remembered for this process. Thread-safe. */
#ifndef HB_COMPUTE_PROBE_VERDICT_H
#define HB_COMPUTE_PROBE_VERDICT_H

#include "libhb/base/interrupt.h"
#include "libhb/compute/probe/report.h"

typedef struct hb_probe_options {
    bool afresh;       /* Replace what is remembered. */
    bool is_impatient; /* Put off a trial that hung last time, or was slow when its job ended. */
    hb_interrupt_t *interrupt;
} hb_probe_options_t;

/* The verbs are in report.h. `device` is for "test", and otherwise NULL. */
void hb_probe_ask(const char *verb, const char *library, const hb_cl_device_t *device, hb_probe_options_t options,
                  hb_probe_report_t *report);

/* The report's reason, and how to have another trial if it will be remembered. */
void hb_probe_explain(const hb_probe_report_t *report, hb_probe_options_t options, char *text, size_t size);

#endif
