/* Threads and clocks. */
#ifndef HB_BASE_THREAD_H
#define HB_BASE_THREAD_H

#include <handbrake/status.h>

#include <pthread.h>
#include <stdint.h>

#define HB_NS_PER_SECOND INT64_C(1000000000)

/* Starts a thread that takes no signals, so that those stay with the application. `name` is cut to 15 bytes. */
hb_status_t hb_thread_start(pthread_t *thread, const char *name, void *(*main)(void *), void *argument,
                            hb_error_t *error);

/* The cores that this process may use. */
int hb_core_count(void);

/* Monotonic time, and the CPU time of the calling thread. */
int64_t hb_clock_ns(void);
int64_t hb_thread_cpu_ns(void);

#endif
