/* Writing to the log. Thread-safe. */
#ifndef HB_BASE_LOG_H
#define HB_BASE_LOG_H

#include "libhb/base/error.h"

#include <handbrake/log.h>

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/queue.h>

/* A message is one printable line, whatever its arguments hold. `lines`, unless NULL, follow it, each indented so that
 * none can pose as a message. */
void hb_log_with_lines(hb_log_level_t level, const char *lines, const char *format, ...) HB_PRINTF(3, 4);
#define hb_log(level, ...) hb_log_with_lines(level, NULL, __VA_ARGS__)

/* For another library's messages: they come out as "SOURCE: text", without their final newline. */
void hb_log_foreign(hb_log_level_t level, const char *source, const char *format, va_list args) HB_PRINTF(3, 0);

/* Changes the level, if `callback` is still the one in use. */
void hb_log_adjust_level(hb_log_callback_t callback, hb_log_level_t level);

/* Where a thread's messages go. hb_thread_start() passes it on to the new thread. Zeros are the process-wide log. */
typedef struct hb_log_scope {
    uint64_t channel; /* By its number, since a thread may outlive it. */
    bool is_hushed;   /* All counts as HB_LOG_DEBUG. For work that is repeated many times a second. */
} hb_log_scope_t;

hb_log_scope_t hb_log_current_scope(void);

/* Sets the calling thread's, and returns the one that it had. */
hb_log_scope_t hb_log_enter(hb_log_scope_t scope);

/* While it is open, a channel takes the place of the process-wide callback for the threads in its scope. */
typedef struct hb_log_channel {
    hb_log_callback_t callback;
    void *opaque;
    hb_log_scope_t scope; /* Set by opening it. */
    LIST_ENTRY(hb_log_channel) link;
} hb_log_channel_t;

/* Both do nothing to a channel without a callback. */
void hb_log_channel_open(hb_log_channel_t *channel);
void hb_log_channel_close(hb_log_channel_t *channel);

/* Keeps FFmpeg from printing, by sending its process-wide log to ours. Only the first call does anything. */
void hb_log_claim_ffmpeg(void);

/* Until it is called with NULL, also shows `listener` the warnings and errors that FFmpeg logs on this thread. */
typedef void (*hb_log_listener_t)(void *opaque, bool is_error, const char *text);
void hb_log_listen_to_ffmpeg(hb_log_listener_t listener, void *opaque);

#endif
