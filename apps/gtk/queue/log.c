#include "apps/gtk/queue/log.h"

#include <handbrake/log.h>

#include <string.h>

#define MAX_MESSAGE 4096

static GMutex lock;
static char ring[DS_LOG_CAPACITY];
static guint64 written; /* Bytes, ever. */

static void add_line(const char *prefix, const char *message)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *time = g_date_time_format(now, "%T");
    g_autofree char *text = g_utf8_make_valid(message, (gssize)strnlen(message, MAX_MESSAGE));
    g_autofree char *line = g_strdup_printf("%s  %s%s\n", time, prefix, text);

    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    for (const char *byte = line; *byte; byte++)
        ring[written++ % DS_LOG_CAPACITY] = *byte;
}

static void on_message(void *opaque, hb_log_level_t level, const char *message)
{
    add_line(level == HB_LOG_WARNING ? "Warning: " : "", message);
}

void ds_log_start(void)
{
    /* At the next level, the encoder's statistics for each segment would push the warnings out. */
    hb_log_set_callback(on_message, NULL, HB_LOG_INFO);
}

void ds_log_add(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    add_line("", message);
}

guint64 ds_log_get_position(void)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    return written;
}

char *ds_log_read(guint64 *position, gsize limit)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    GString *text = g_string_new(NULL);
    guint64 at = *position;
    limit = MIN(limit, DS_LOG_CAPACITY);
    if (written - at > limit) {
        g_string_append(text, "Earlier lines were dropped.\n");
        for (at = written - limit; at < written && ring[at++ % DS_LOG_CAPACITY] != '\n';)
            continue;
    }
    for (; at < written; at++)
        g_string_append_c(text, ring[at % DS_LOG_CAPACITY]);
    *position = written;
    return g_string_free(text, FALSE);
}
