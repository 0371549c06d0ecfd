/* What HandBrake's interface keeps for the whole process. */
#include "libhb/api/global.h"

#include "kernels/common.h"
#include "libhb/base/log.h"

#include <handbrake/handle.h>

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static struct {
    pthread_mutex_t lock;
    void (*logger)(const char *message);
    hb_log_level_t level;
    hb_error_handler_t *error_handler;
    atomic_bool avoids_hardware;
} global = { .lock = PTHREAD_MUTEX_INITIALIZER, .level = HB_LOG_INFO };

int hb_global_init(void)
{
    hb_log_claim_ffmpeg();
    return 0;
}

int hb_global_init_no_hardware(void)
{
    global.avoids_hardware = true;
    return hb_global_init();
}

void hb_global_close(void)
{
    global.avoids_hardware = false;
    hb_register_logger(NULL);
    hb_register_error_handler(NULL);
}

bool hb_global_avoids_hardware(void)
{
    return global.avoids_hardware;
}

static void log_line(void *opaque, hb_log_level_t level, const char *message)
{
    void (*const *logger)(const char *) = opaque;
    const time_t now = time(NULL);
    struct tm clock = { 0 };
    localtime_r(&now, &clock);
    char *line;
    if (asprintf(&line, "[%02d:%02d:%02d] %s%s\n", clock.tm_hour, clock.tm_min, clock.tm_sec,
                 level == HB_LOG_WARNING ? "Warning: " : "", message) < 0)
        return;
    (*logger)(line);
    free(line);
}

void hb_register_logger(void (*log_cb)(const char *message))
{
    pthread_mutex_lock(&global.lock);
    if (global.logger)
        hb_log_set_callback(NULL, NULL, HB_LOG_WARNING);
    global.logger = log_cb;
    if (log_cb)
        hb_log_set_callback(log_line, (void *)&global.logger, global.level);
    pthread_mutex_unlock(&global.lock);
}

void hb_log_level_set(hb_handle_t *h, int level)
{
    (void)h;
    pthread_mutex_lock(&global.lock);
    global.level = HB_CLAMP(level, HB_LOG_WARNING, HB_LOG_DEBUG);
    hb_log_adjust_level(log_line, global.level);
    pthread_mutex_unlock(&global.lock);
}

void hb_register_error_handler(hb_error_handler_t *handler)
{
    pthread_mutex_lock(&global.lock);
    global.error_handler = handler;
    pthread_mutex_unlock(&global.lock);
}

void hb_report_failure(const hb_error_t *error)
{
    pthread_mutex_lock(&global.lock);
    if (global.error_handler)
        global.error_handler(error->message);
    else
        hb_log(HB_LOG_WARNING, "%s", error->message);
    pthread_mutex_unlock(&global.lock);
}

void hb_snooze(int milliseconds)
{
    nanosleep(&(struct timespec){ .tv_sec = milliseconds / 1000, .tv_nsec = milliseconds % 1000 * 1000000L }, NULL);
}

const char *hb_error_text(int code)
{
    static const char *const texts[] = {
        [HB_ERROR_NONE] = "no error",
        [HB_ERROR_CANCELED] = "canceled",
        [HB_ERROR_WRONG_INPUT] = "a setting or the source cannot be used",
        [HB_ERROR_INIT] = "the destination, an encoder or a device cannot be opened",
        [HB_ERROR_UNKNOWN] = "the work failed",
        [HB_ERROR_READ] = "the source is cut short or damaged",
    };
    return code >= 0 && code < (int)HB_COUNT(texts) ? texts[code] : "no such error code";
}
