#include "kernels/common.h"
#include "libhb/api/global.h"
#include "libhb/api/handle/private.h"
#include "libhb/base/log.h"
#include "libhb/base/thread.h"

#include <stdlib.h>
#include <string.h>

hb_handle_t *hb_init(int verbose)
{
    static const struct {
        const char *name;
        void *(*main)(void *handle);
    } threads[] = { { "scanner", hb_scanner_main }, { "worker", hb_worker_main }, { "herald", hb_herald_main } };

    hb_handle_t *h = calloc(1, sizeof *h);
    if (!h)
        return NULL;
    pthread_mutex_init(&h->lock, NULL);
    pthread_mutex_init(&h->preview_lock, NULL);
    pthread_mutex_init(&h->herald.call_lock, NULL);
    hb_cond_init(&h->changed);
    TAILQ_INIT(&h->herald.queue);
    h->state.state = HB_STATE_IDLE;
    h->scanner.set.list_title = &h->scanner.list;
    hb_log_level_set(h, verbose);

    for (; h->thread_count < (int)HB_COUNT(threads); h->thread_count++) {
        const int i = h->thread_count;
        hb_error_t error;
        if (hb_thread_start(&h->threads[i], threads[i].name, threads[i].main, h, &error) != HB_OK) {
            hb_report_failure(&error);
            hb_close(&h);
            break;
        }
    }
    return h;
}

void hb_close(hb_handle_t **h)
{
    hb_handle_t *self = *h;
    if (!self)
        return;
    /* First, so that no callback starts more work. */
    hb_set_state_callback(self, NULL, NULL);
    hb_stop(self);
    pthread_mutex_lock(&self->lock);
    self->is_closing = true;
    pthread_cond_broadcast(&self->changed);
    pthread_mutex_unlock(&self->lock);
    for (int i = 0; i < self->thread_count; i++)
        pthread_join(self->threads[i], NULL);

    hb_previewer_close(&self->previewer);
    pthread_cond_destroy(&self->changed);
    pthread_mutex_destroy(&self->herald.call_lock);
    pthread_mutex_destroy(&self->preview_lock);
    pthread_mutex_destroy(&self->lock);
    free(self);
    *h = NULL;
}

const char *hb_get_version(hb_handle_t *h)
{
    (void)h;
    return "1.6.1";
}

int hb_get_build(hb_handle_t *h)
{
    (void)h;
    return 2023012900;
}

void hb_handle_fail(hb_handle_t *h, const hb_error_t *error)
{
    pthread_mutex_lock(&h->lock);
    h->error = *error;
    pthread_mutex_unlock(&h->lock);
    hb_report_failure(error);
}

char *hb_get_error(hb_handle_t *h)
{
    pthread_mutex_lock(&h->lock);
    char *message = h->error.message[0] ? strdup(h->error.message) : NULL;
    pthread_mutex_unlock(&h->lock);
    return message;
}
