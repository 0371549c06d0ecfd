#include "libhb/base/log.h"

#include <libavutil/log.h>

#include <errno.h>
#include <locale.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct {
    pthread_mutex_t lock;
    hb_log_callback_t callback;
    void *opaque;
    atomic_int level;
    LIST_HEAD(, hb_log_channel) channels;
    uint64_t last_channel;
} logger = { .lock = PTHREAD_MUTEX_INITIALIZER };

static _Thread_local hb_log_scope_t current_scope;

hb_log_scope_t hb_log_current_scope(void)
{
    return current_scope;
}

hb_log_scope_t hb_log_enter(hb_log_scope_t scope)
{
    const hb_log_scope_t earlier = current_scope;
    current_scope = scope;
    return earlier;
}

void hb_log_channel_open(hb_log_channel_t *channel)
{
    if (!channel->callback)
        return;
    pthread_mutex_lock(&logger.lock);
    channel->scope = (hb_log_scope_t){ .channel = ++logger.last_channel };
    LIST_INSERT_HEAD(&logger.channels, channel, link);
    pthread_mutex_unlock(&logger.lock);
}

void hb_log_channel_close(hb_log_channel_t *channel)
{
    if (!channel->callback)
        return;
    pthread_mutex_lock(&logger.lock);
    LIST_REMOVE(channel, link);
    pthread_mutex_unlock(&logger.lock);
}

static void deliver(hb_log_level_t level, const char *message)
{
    pthread_mutex_lock(&logger.lock);
    const hb_log_channel_t *channel = LIST_FIRST(&logger.channels);
    while (channel && channel->scope.channel != current_scope.channel)
        channel = LIST_NEXT(channel, link);
    if (channel)
        channel->callback(channel->opaque, level, message);
    else if (logger.callback)
        logger.callback(logger.opaque, level, message);
    pthread_mutex_unlock(&logger.lock);
}

static _Thread_local struct {
    hb_log_listener_t callback;
    void *opaque;
} listening;

/* To free(); NULL if memory ran out. */
static char *printable_message(const char *headline, const char *lines)
{
    /* No byte grows more than a newline, which takes an indent. */
    static const char line_start[] = "\n    ";
    const size_t size = (strlen(headline) + (lines ? strlen(lines) : 0) + 2) * sizeof line_start;
    char *message = malloc(size), *copy = lines ? strdup(lines) : NULL;
    if (message) {
        hb_printable_text(headline, message, size);
        for (char *rest = copy, *end = message, *line; (line = strsep(&rest, "\n"));) {
            end = stpcpy(end + strlen(end), line_start);
            hb_printable_text(line, end, size - (size_t)(end - message));
        }
    }
    free(copy);
    return message;
}

void hb_log_with_lines(hb_log_level_t level, const char *lines, const char *format, ...)
{
    if (current_scope.is_hushed)
        level = HB_LOG_DEBUG;
    if ((int)level > logger.level)
        return;

    char *headline;
    va_list args;
    va_start(args, format);
    int length = vasprintf(&headline, format, args);
    va_end(args);
    if (length < 0)
        return;

    char *message = printable_message(headline, lines);
    free(headline);
    if (!message)
        return;

    /* The callback is the host's, and may be reached from within hb_isolation_begin() or a watch on memory. */
    const locale_t own = uselocale(LC_GLOBAL_LOCALE);
    const int own_errno = errno;
    deliver(level, message);
    errno = own_errno;
    uselocale(own);
    free(message);
}

void hb_log_foreign(hb_log_level_t level, const char *source, const char *format, va_list args)
{
    if ((int)level > logger.level)
        return;

    char text[1024];
    vsnprintf(text, sizeof text, format, args);
    size_t length = strlen(text);
    while (length > 0 && text[length - 1] == '\n')
        text[--length] = '\0';
    if (length > 0)
        hb_log(level, "%s: %s", source, text);
}

HB_PRINTF(2, 0) static void tell_listener(int level, const char *format, va_list args)
{
    char text[1024];
    va_list copy;
    va_copy(copy, args);
    vsnprintf(text, sizeof text, format, copy);
    va_end(copy);
    text[strcspn(text, "\n")] = '\0';
    listening.callback(listening.opaque, level <= AV_LOG_ERROR, text);
}

/* FFmpeg reports every concealed glitch as an error; what matters to the user comes back through return values. */
HB_PRINTF(3, 0) static void log_from_ffmpeg(void *context, int level, const char *format, va_list args)
{
    if (level > AV_LOG_VERBOSE)
        return;
    if (listening.callback && level <= AV_LOG_WARNING)
        tell_listener(level, format, args);
    const AVClass *class = context ? *(const AVClass **)context : NULL;
    hb_log_foreign(level <= AV_LOG_WARNING ? HB_LOG_VERBOSE : HB_LOG_DEBUG,
                   class && class->item_name ? class->item_name(context) : "ffmpeg", format, args);
}

static void redirect_ffmpeg(void)
{
    av_log_set_callback(log_from_ffmpeg);
}

void hb_log_claim_ffmpeg(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, redirect_ffmpeg);
}

void hb_log_adjust_level(hb_log_callback_t callback, hb_log_level_t level)
{
    pthread_mutex_lock(&logger.lock);
    if (logger.callback == callback)
        logger.level = (int)level;
    pthread_mutex_unlock(&logger.lock);
}

void hb_log_listen_to_ffmpeg(hb_log_listener_t listener, void *opaque)
{
    listening.callback = listener;
    listening.opaque = opaque;
    hb_log_claim_ffmpeg();
}

void hb_log_set_callback(hb_log_callback_t callback, void *opaque, hb_log_level_t level)
{
    pthread_mutex_lock(&logger.lock);
    logger.callback = callback;
    logger.opaque = opaque;
    logger.level = (int)level;
    pthread_mutex_unlock(&logger.lock);
    hb_log_claim_ffmpeg();
}
