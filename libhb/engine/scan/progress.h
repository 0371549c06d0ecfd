/* Tells a scan's caller how far it is, and hears whether to go on. */
#ifndef HB_ENGINE_SCAN_PROGRESS_H
#define HB_ENGINE_SCAN_PROGRESS_H

#include "libhb/base/interrupt.h"

#include <handbrake/title.h>

typedef struct hb_scan_progress {
    hb_scan_params_t params;
    int previews_done;
    hb_interrupt_t interrupt; /* Each question is a report too. */
} hb_scan_progress_t;

#endif
