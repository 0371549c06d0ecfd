/* Ends a long read on request. The first yes stands, so that what was cut short is never taken for the whole. */
#ifndef HB_BASE_INTERRUPT_H
#define HB_BASE_INTERRUPT_H

#include <handbrake/status.h>

#include <libavformat/avio.h>

#include <stdatomic.h>
#include <stdbool.h>

/* Zeros never fire. It is as thread-safe as its callback. */
typedef struct hb_interrupt {
    bool (*is_canceled)(void *opaque);
    void *opaque;
    atomic_bool has_fired;
} hb_interrupt_t;

/* For a demuxer, to which the file then seems to end. */
AVIOInterruptCB hb_interrupt_callback(hb_interrupt_t *interrupt);

/* Asks now. HB_ERR_CANCELED if it fires, or has fired. */
hb_status_t hb_interrupt_check(hb_interrupt_t *interrupt, hb_error_t *error);

/* For the end of work that it may have cut short: HB_ERR_CANCELED if it has fired, and otherwise `status`. */
hb_status_t hb_interrupt_overrule(const hb_interrupt_t *interrupt, hb_status_t status, hb_error_t *error);

#endif
