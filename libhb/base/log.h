/* Writing to the log. Thread-safe. */
#ifndef HB_BASE_LOG_H
#define HB_BASE_LOG_H

#include "libhb/base/error.h"

#include <handbrake/log.h>

#include <stdarg.h>

void hb_log(hb_log_level_t level, const char *format, ...) HB_PRINTF(2, 3);

/* For another library's messages: they come out as "SOURCE: text", without their final newline. */
void hb_log_foreign(hb_log_level_t level, const char *source, const char *format, va_list args) HB_PRINTF(3, 0);

#endif
