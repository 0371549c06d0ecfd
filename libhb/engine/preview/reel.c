#include "libhb/engine/preview/reel.h"

#include <stdlib.h>
#include <string.h>

typedef struct recorder {
    hb_work_t work;
    hb_reel_t *reel;
} recorder_t;

typedef struct player {
    hb_work_t work;
    const hb_reel_t *reel;
    int next;
} player_t;

static hb_status_t record(hb_work_t *work, hb_buffer_t *input, hb_error_t *error)
{
    hb_reel_t *reel = ((recorder_t *)work)->reel;
    (void)error;
    if (reel->count == reel->capacity) {
        hb_buffer_close(&reel->pictures[0]);
        memmove((void *)reel->pictures, (void *)(reel->pictures + 1), --reel->count * sizeof(hb_buffer_t *));
    }
    reel->pictures[reel->count++] = hb_buffer_ref(input);
    return HB_OK;
}

hb_status_t hb_reel_recorder_open(hb_reel_t *reel, int capacity, hb_work_t **work, hb_error_t *error)
{
    static const hb_work_class_t class = { .name = "reel recorder", .work = record };

    hb_reel_clear(reel);
    reel->pictures = (hb_buffer_t **)calloc(capacity, sizeof(hb_buffer_t *));
    reel->capacity = capacity;
    recorder_t *self = reel->pictures ? hb_work_create(&class, sizeof *self) : NULL;
    if (!self)
        return hb_fail_memory(error);
    self->reel = reel;
    *work = &self->work;
    return HB_OK;
}

static hb_status_t play(hb_work_t *work, hb_error_t *error)
{
    player_t *self = (player_t *)work;
    if (self->next < self->reel->count)
        return hb_work_emit(work, hb_buffer_view(self->reel->pictures[self->next++]), error);
    hb_work_stop(work);
    return HB_OK;
}

hb_status_t hb_reel_player_open(const hb_reel_t *reel, hb_work_t **work, hb_error_t *error)
{
    static const hb_work_class_t class = { .name = "reel player", .produce = play };

    player_t *self = hb_work_create(&class, sizeof *self);
    if (!self)
        return hb_fail_memory(error);
    self->reel = reel;
    *work = &self->work;
    return HB_OK;
}

void hb_reel_clear(hb_reel_t *reel)
{
    for (int i = 0; i < reel->count; i++)
        hb_buffer_close(&reel->pictures[i]);
    free((void *)reel->pictures);
    *reel = (hb_reel_t){ 0 };
}
