/* Threads and clocks. */
#ifndef HB_BASE_THREAD_H
#define HB_BASE_THREAD_H

#include <handbrake/status.h>

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

#define HB_NS_PER_SECOND INT64_C(1000000000)

/* Starts a thread that takes no signals, so that those stay with the application. `name` is cut to 15 bytes. */
hb_status_t hb_thread_start(pthread_t *thread, const char *name, void *(*main)(void *), void *argument,
                            hb_error_t *error);

/* A condition whose timed waits follow hb_clock_ns(), and so do not jump with the date. False at the deadline. */
void hb_cond_init(pthread_cond_t *cond);
bool hb_cond_wait_until(pthread_cond_t *cond, pthread_mutex_t *lock, int64_t deadline_ns);

/* The cores that this process may use. */
int hb_core_count(void);

/* Monotonic time, and the CPU time of the calling thread. */
int64_t hb_clock_ns(void);
int64_t hb_thread_cpu_ns(void);

#endif
