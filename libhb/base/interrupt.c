#include "libhb/base/interrupt.h"

#include "libhb/base/error.h"

#include <errno.h>

static int fires(void *opaque)
{
    hb_interrupt_t *self = opaque;
    const int own_errno = errno; /* The host's must neither pass for a failed allocation nor hide one. */
    if (!self->has_fired && self->is_canceled && self->is_canceled(self->opaque))
        self->has_fired = true;
    errno = own_errno;
    return self->has_fired;
}

AVIOInterruptCB hb_interrupt_callback(hb_interrupt_t *interrupt)
{
    return (AVIOInterruptCB){ fires, interrupt };
}

hb_status_t hb_interrupt_check(hb_interrupt_t *interrupt, hb_error_t *error)
{
    fires(interrupt);
    return hb_interrupt_overrule(interrupt, HB_OK, error);
}

hb_status_t hb_interrupt_overrule(const hb_interrupt_t *interrupt, hb_status_t status, hb_error_t *error)
{
    return interrupt->has_fired ? hb_fail(error, HB_ERR_CANCELED, "canceled") : status;
}
