#include "libhb/engine/turn.h"

#include "libhb/base/error.h"
#include "libhb/base/log.h"
#include "libhb/base/thread.h"

#include <time.h>

/* An interrupt has to be asked: it wakes nobody. */
#define POLL_NS (HB_NS_PER_SECOND / 50)

static atomic_bool is_taken;

hb_status_t hb_turn_take(hb_interrupt_t *interrupt, hb_error_t *error)
{
    for (bool has_told = false; atomic_exchange(&is_taken, true); has_told = true) {
        if (!has_told)
            hb_log(HB_LOG_INFO, "Waiting for another job to end: a process can run only one such encoder at a time");
        HB_TRY(hb_interrupt_check(interrupt, error));
        nanosleep(&(struct timespec){ .tv_nsec = POLL_NS }, NULL);
    }
    return HB_OK;
}

void hb_turn_give_up(void)
{
    is_taken = false;
}
