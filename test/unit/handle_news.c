/* What a handle's state callback hears when there is no memory for the news. The linker puts our calloc() in. */
#include "libhb/api/handle/private.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>
#include <semaphore.h>
#include <stdatomic.h>

static atomic_bool has_no_memory;

void *real_calloc(size_t count, size_t size) __asm__("__real_calloc");
void *scarce_calloc(size_t count, size_t size) __asm__("__wrap_calloc");

void *scarce_calloc(size_t count, size_t size)
{
    return has_no_memory ? NULL : real_calloc(count, size);
}

typedef struct listener {
    sem_t done;
    int count, states[8];
} listener_t;

static void listen(void *opaque, const hb_state_t *state, const hb_outcome_t *outcome)
{
    (void)outcome;
    listener_t *self = opaque;
    self->states[self->count++] = state->state;
    if (state->state == HB_STATE_PAUSED)
        sem_post(&self->done);
}

static void announce(hb_handle_t *h, int state, bool is_an_end)
{
    hb_handle_announce(h, &(hb_state_t){ .state = state }, is_an_end ? &(hb_outcome_t){ HB_ERROR_NONE, "" } : NULL);
}

static void the_ends_are_told_in_order(void **unused)
{
    (void)unused;
    listener_t listener = { 0 };
    sem_init(&listener.done, 0, 0);
    hb_handle_t *h = hb_init(0);
    hb_set_state_callback(h, listen, &listener);
    for (int round = 0; round < 2; round++) {
        listener.count = 0;
        pthread_mutex_lock(&h->lock);
        has_no_memory = true;
        announce(h, HB_STATE_WORKING, true);
        announce(h, HB_STATE_SCANDONE, true);
        announce(h, HB_STATE_WORKDONE, true);
        announce(h, HB_STATE_SCANNING, false);
        has_no_memory = false;
        announce(h, HB_STATE_PAUSED, false);
        pthread_mutex_unlock(&h->lock);

        sem_wait(&listener.done);
        const int expected[] = { HB_STATE_SCANDONE, HB_STATE_WORKDONE, HB_STATE_PAUSED };
        assert_int_equal(listener.count, 3);
        assert_memory_equal(listener.states, expected, sizeof expected);
    }
    hb_close(&h);
}

int main(void)
{
    const struct CMUnitTest tests[] = { cmocka_unit_test(the_ends_are_told_in_order) };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
