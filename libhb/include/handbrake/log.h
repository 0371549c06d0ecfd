/* The process-wide log. libhb prints nothing itself: with no callback, messages are dropped. From its first
 * use it takes over FFmpeg's process-wide log, too. */
#ifndef HANDBRAKE_LOG_H
#define HANDBRAKE_LOG_H

#include <handbrake/status.h>

#include <stddef.h>

/* Errors are not logged: they come back in an hb_error_t. */
typedef enum hb_log_level {
    HB_LOG_WARNING = 0, /* The result may not be what was asked for. */
    HB_LOG_INFO = 1,    /* A few lines a job. */
    HB_LOG_VERBOSE = 2, /* Decisions, and what FFmpeg and x264 report. */
    HB_LOG_DEBUG = 3,
} hb_log_level_t;

/* Called on any thread, one call at a time; must not call libhb. `message` is one line, as hb_printable_text()
 * leaves it, with no final newline. Only a compiler's log brings more lines, each indented. */
typedef void (*hb_log_callback_t)(void *opaque, hb_log_level_t level, const char *message);

/* Sends messages up to `level` to `callback`, which may be NULL.
 * Thread-safe; once it returns, the earlier callback is no longer called. */
HB_API void hb_log_set_callback(hb_log_callback_t callback, void *opaque, hb_log_level_t level);

/* Makes any bytes, such as a file's name or title, one line of UTF-8 that a terminal will not obey: control characters
 * and bytes that are not UTF-8 become \xNN, and Unicode's line separators \uNNNN. A second pass changes nothing.
 * Fills `buffer`, whose `size` is at least 8, with whole characters. Returns the rest of `text`, which did not fit. */
HB_API const char *hb_printable_text(const char *text, char *buffer, size_t size);

#endif
