#include "libhb/base/error.h"

#include <handbrake/log.h>

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void hb_error_set(hb_error_t *error, const char *format, ...)
{
    hb_error_t raw;
    va_list args;
    va_start(args, format);
    vsnprintf(raw.message, sizeof raw.message, format, args);
    va_end(args);
    hb_printable_text(raw.message, error->message, sizeof error->message);
}

void hb_error_add_prefix(hb_error_t *error, const char *format, ...)
{
    hb_error_t cause = *error, prefix;
    va_list args;
    va_start(args, format);
    vsnprintf(prefix.message, sizeof prefix.message, format, args);
    va_end(args);
    hb_error_set(error, "%s: %s", prefix.message, cause.message);
}
