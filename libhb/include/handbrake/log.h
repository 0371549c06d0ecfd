/* The process-wide log. libhb prints nothing itself: with no callback, messages are dropped. From its first
 * use it takes over FFmpeg's process-wide log, too. */
#ifndef HANDBRAKE_LOG_H
#define HANDBRAKE_LOG_H

#include <handbrake/status.h>

/* Errors are not logged: they come back in an hb_error_t. */
typedef enum hb_log_level {
    HB_LOG_WARNING = 0, /* The result may not be what was asked for. */
    HB_LOG_INFO = 1,    /* A few lines a job. */
    HB_LOG_VERBOSE = 2, /* Decisions, and what FFmpeg and x264 report. */
    HB_LOG_DEBUG = 3,
} hb_log_level_t;

/* Called on any thread, one call at a time; must not call libhb. `message` has no final newline. */
typedef void (*hb_log_callback_t)(void *opaque, hb_log_level_t level, const char *message);

/* Sends messages up to `level` to `callback`, which may be NULL.
 * Thread-safe; once it returns, the earlier callback is no longer called. */
HB_API void hb_log_set_callback(hb_log_callback_t callback, void *opaque, hb_log_level_t level);

#endif
