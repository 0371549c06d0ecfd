/* Finds the probe program, and runs it with a time limit. Thread-safe, and needs nothing of the host program's signals
 * or descriptors. */
#ifndef HB_COMPUTE_PROBE_PROCESS_H
#define HB_COMPUTE_PROBE_PROCESS_H

#include "libhb/base/interrupt.h"
#include "libhb/compute/probe/report.h"

/* Fills in the report whatever happens. */
void hb_probe_run(const char *verb, const char *library, int ordinal, hb_interrupt_t *interrupt,
                  hb_probe_report_t *report);

#endif
