/* Writing to the log. Thread-safe. */
#ifndef HB_BASE_LOG_H
#define HB_BASE_LOG_H

#include "libhb/base/error.h"

#include <handbrake/log.h>

#include <stdarg.h>
#include <stdbool.h>

void hb_log(hb_log_level_t level, const char *format, ...) HB_PRINTF(2, 3);

/* For another library's messages: they come out as "SOURCE: text", without their final newline. */
void hb_log_foreign(hb_log_level_t level, const char *source, const char *format, va_list args) HB_PRINTF(3, 0);

/* Changes the level, if `callback` is still the one in use. */
void hb_log_adjust_level(hb_log_callback_t callback, hb_log_level_t level);

/* While set, all that the calling thread logs counts as HB_LOG_DEBUG. For work that is repeated many times a second. */
void hb_log_hush_thread(bool hushed);

/* Keeps FFmpeg from printing, by sending its process-wide log to ours. Only the first call does anything. */
void hb_log_claim_ffmpeg(void);

/* Until it is called with NULL, also shows `listener` the warnings and errors that FFmpeg logs on this thread. */
typedef void (*hb_log_listener_t)(void *opaque, bool is_error, const char *text);
void hb_log_listen_to_ffmpeg(hb_log_listener_t listener, void *opaque);

#endif
