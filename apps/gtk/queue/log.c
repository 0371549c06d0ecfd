#include "apps/gtk/queue/log.h"

#include "apps/gtk/sentence.h"

#include <handbrake/log.h>

#include <string.h>

#define MAX_MESSAGE 4096

static GMutex lock;
static char ring[DS_LOG_CAPACITY];
static guint64 written; /* Bytes, ever. */

static GString *shared_warnings;

static void free_warnings(gpointer warnings)
{
    g_string_free(warnings, TRUE);
}

static GPrivate thread_warnings = G_PRIVATE_INIT(free_warnings);

/* With the lock. */
static GString *find_warnings(void)
{
    if (!shared_warnings)
        shared_warnings = g_string_new(NULL);
    GString *own = g_private_get(&thread_warnings);
    return own ? own : shared_warnings;
}

static void keep_warning(const char *message)
{
    g_autofree char *sentence = ds_sentence(message);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    GString *warnings = find_warnings();
    if (warnings->len < MAX_MESSAGE && !strstr(warnings->str, sentence))
        g_string_append_printf(warnings, "%s%s", warnings->len ? "\n" : "", sentence);
}

void ds_log_keep_thread_apart(void)
{
    g_private_replace(&thread_warnings, g_string_new(NULL));
}

char *ds_log_take_warnings(void)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    GString *warnings = find_warnings();
    char *text = warnings->len ? g_strdup(warnings->str) : NULL;
    g_string_truncate(warnings, 0);
    return text;
}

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
    if (level == HB_LOG_WARNING)
        keep_warning(message);
}

void ds_log_start(void)
{
    /* At the next level, the encoder's statistics for each segment would push the warnings out. */
    hb_log_set_callback(on_message, NULL, HB_LOG_INFO);
    ds_log_keep_thread_apart();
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
