/* What HandBrake's interface keeps for the whole process. Thread-safe. */
#ifndef HB_API_GLOBAL_H
#define HB_API_GLOBAL_H

#include <handbrake/status.h>

#include <stdbool.h>

/* For calls that have no way to return the reason: tells the error handler, or else the log. */
void hb_report_failure(const hb_error_t *error);

/* Whether hb_global_init_no_hardware() is in force. */
bool hb_global_avoids_hardware(void);

#endif
