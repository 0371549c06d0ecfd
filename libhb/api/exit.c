#include <handbrake/device.h>

#include "libhb/compute/crash_note.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

void hb_exit(int status)
{
    if (!hb_driver_was_entered())
        exit(status);
    /* Not every stream: that would wait for the lock of one that a thread is reading. */
    fflush(stdout);
    fflush(stderr);
#ifdef __SANITIZE_ADDRESS__
    /* It would have run as an exit handler. */
    __lsan_do_leak_check();
#endif
    _exit(status);
}
