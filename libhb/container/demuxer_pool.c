#include "libhb/container/demuxer_pool.h"

#include <pthread.h>
#include <stdlib.h>

/* Segments seldom end together, and each takes a demuxer as soon as the one before has returned it. */
#define MAX_IDLE 16

struct hb_demuxer_pool {
    pthread_mutex_t lock;
    hb_demuxer_t *idle[MAX_IDLE];
    int count;
};

hb_demuxer_pool_t *hb_demuxer_pool_create(void)
{
    hb_demuxer_pool_t *self = calloc(1, sizeof *self);
    if (self)
        pthread_mutex_init(&self->lock, NULL);
    return self;
}

hb_status_t hb_demuxer_pool_take(hb_demuxer_pool_t *self, const hb_demuxer_params_t *params, hb_demuxer_t **demuxer,
                                 hb_error_t *error)
{
    pthread_mutex_lock(&self->lock);
    *demuxer = self->count > 0 ? self->idle[--self->count] : NULL;
    pthread_mutex_unlock(&self->lock);
    if (!*demuxer)
        return hb_demuxer_open(params, demuxer, error);
    hb_demuxer_take_over(*demuxer, params->interrupt);
    return HB_OK;
}

void hb_demuxer_pool_return(hb_demuxer_pool_t *self, hb_demuxer_t **demuxer)
{
    pthread_mutex_lock(&self->lock);
    if (*demuxer && self->count < MAX_IDLE && hb_demuxer_set_aside(*demuxer)) {
        self->idle[self->count++] = *demuxer;
        *demuxer = NULL;
    }
    pthread_mutex_unlock(&self->lock);
    hb_demuxer_close(demuxer);
}

void hb_demuxer_pool_close(hb_demuxer_pool_t **pool)
{
    hb_demuxer_pool_t *self = *pool;
    if (!self)
        return;
    while (self->count > 0)
        hb_demuxer_close(&self->idle[--self->count]);
    pthread_mutex_destroy(&self->lock);
    free(self);
    *pool = NULL;
}
