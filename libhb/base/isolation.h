/* Keeps the host program's thread settings from the libraries, and theirs from the host. */
#ifndef HB_BASE_ISOLATION_H
#define HB_BASE_ISOLATION_H

#include <locale.h>
#include <sched.h>
#include <signal.h>

/* What a thread had before. */
typedef struct hb_isolation {
    locale_t locale;
    sigset_t signals;
    int policy;
    struct sched_param priority;
} hb_isolation_t;

/* Goes around a call that sets a library up, on a thread that may be the host's. In between, numbers are read and
 * written with a full stop, and threads that are started take no signals. The end also undoes the real-time priority
 * that SVT-AV1 gives root's thread.
 *
 * Jansson must not be called in between: it learns the decimal point through a buffer that all threads share. */
hb_isolation_t hb_isolation_begin(void);
void hb_isolation_end(const hb_isolation_t *before);

/* The "C" locale, which is never freed. Zero, which uselocale() ignores, if memory ran out. */
locale_t hb_plain_locale(void);

#endif
