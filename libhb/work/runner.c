#include "libhb/work/runner.h"

#include "libhb/base/isolation.h"
#include "libhb/base/thread.h"
#include "libhb/work/fifo.h"

#include <stdlib.h>

typedef struct input {
    hb_fifo_t *fifo; /* The writing stage owns it. */
    hb_buffer_t *waiting;
} input_t;

typedef struct hb_stage {
    struct hb_stage *next;
    hb_runner_t *runner;
    hb_work_t *work;
    input_t *inputs;
    int input_count, current_input;
    hb_fifo_t *output;
    pthread_t thread;
    bool joinable, stopped;
    int64_t waited_ns;
    hb_stage_stats_t stats;
} stage_t;

struct hb_runner {
    stage_t *stages;
    pthread_mutex_t lock;
    pthread_cond_t stage_ended, released;
    int running;
    atomic_bool paused;         /* Written under the lock, */
    _Atomic hb_status_t status; /* as is this. */
    hb_error_t error;
    hb_failure_callback_t on_failure;
    void *opaque;
};

hb_runner_t *hb_runner_create(void)
{
    hb_runner_t *runner = calloc(1, sizeof *runner);
    if (runner) {
        pthread_mutex_init(&runner->lock, NULL);
        hb_cond_init(&runner->stage_ended);
        hb_cond_init(&runner->released);
    }
    return runner;
}

hb_status_t hb_runner_add(hb_runner_t *runner, hb_work_t *work, hb_error_t *error)
{
    stage_t *stage = calloc(1, sizeof *stage);
    if (!stage) {
        hb_work_close(&work);
        return hb_fail_memory(error);
    }
    stage->runner = runner;
    stage->work = work;
    stage->stats.name = work->class->name;
    work->stage = stage;

    stage_t **end = &runner->stages;
    while (*end)
        end = &(*end)->next;
    *end = stage;
    return HB_OK;
}

hb_status_t hb_runner_link(hb_work_t *from, hb_work_t *to, int capacity, hb_error_t *error)
{
    stage_t *writer = from->stage, *reader = to->stage;
    input_t *inputs = realloc(reader->inputs, (reader->input_count + 1) * sizeof *inputs);
    if (!inputs)
        return hb_fail_memory(error);
    reader->inputs = inputs;
    writer->output = hb_fifo_create(capacity);
    if (!writer->output)
        return hb_fail_memory(error);
    inputs[reader->input_count++] = (input_t){ .fifo = writer->output };
    return HB_OK;
}

static void fail(hb_runner_t *runner, hb_status_t status, const hb_error_t *error)
{
    pthread_mutex_lock(&runner->lock);
    bool is_first = runner->status == HB_OK;
    if (is_first) {
        runner->error = *error;
        runner->status = status;
        pthread_cond_broadcast(&runner->released);
    }
    pthread_mutex_unlock(&runner->lock);

    for (stage_t *stage = runner->stages; stage; stage = stage->next) {
        if (stage->output)
            hb_fifo_abandon(stage->output);
    }
    if (is_first && runner->on_failure)
        runner->on_failure(runner->opaque, status, error);
}

void hb_runner_on_failure(hb_runner_t *runner, hb_failure_callback_t callback, void *opaque)
{
    runner->on_failure = callback;
    runner->opaque = opaque;
}

void hb_runner_cancel(hb_runner_t *runner)
{
    fail(runner, HB_ERR_CANCELED, &(hb_error_t){ "canceled" });
}

void hb_runner_set_paused(hb_runner_t *runner, bool paused)
{
    pthread_mutex_lock(&runner->lock);
    runner->paused = paused;
    pthread_cond_broadcast(&runner->released);
    pthread_mutex_unlock(&runner->lock);
}

static void wait_while_paused(stage_t *stage)
{
    hb_runner_t *runner = stage->runner;
    if (!runner->paused)
        return;
    int64_t before = hb_clock_ns();
    pthread_mutex_lock(&runner->lock);
    while (runner->paused && runner->status == HB_OK)
        pthread_cond_wait(&runner->released, &runner->lock);
    pthread_mutex_unlock(&runner->lock);
    stage->waited_ns += hb_clock_ns() - before;
}

hb_status_t hb_work_emit(hb_work_t *work, hb_buffer_t *output, hb_error_t *error)
{
    if (!output)
        return hb_fail_memory(error);

    stage_t *stage = work->stage;
    int64_t before = hb_clock_ns();
    if (hb_fifo_push(stage->output, output))
        stage->stats.buffers++;
    else
        stage->stopped = true;
    stage->waited_ns += hb_clock_ns() - before;
    return HB_OK;
}

void hb_work_stop(hb_work_t *work)
{
    work->stage->stopped = true;
}

bool hb_work_is_stopped(const hb_work_t *work)
{
    return work->stage->stopped || work->stage->runner->status != HB_OK;
}

int hb_work_input_index(const hb_work_t *work)
{
    return work->stage->current_input;
}

/* The buffer that is due first among the inputs; NULL when all have ended. */
static hb_buffer_t *take_input(stage_t *stage)
{
    int64_t before = hb_clock_ns();
    const hb_work_class_t *class = stage->work->class;
    input_t *first = NULL;
    for (int i = 0; i < stage->input_count; i++) {
        input_t *input = &stage->inputs[i];
        if (!input->waiting)
            input->waiting = hb_fifo_pop(input->fifo);
        if (input->waiting && (!first || class->due(input->waiting) < class->due(first->waiting)))
            first = input;
    }
    stage->waited_ns += hb_clock_ns() - before;
    if (!first)
        return NULL;

    hb_buffer_t *buffer = first->waiting;
    first->waiting = NULL;
    stage->current_input = (int)(first - stage->inputs);
    stage->stats.buffers += !stage->output;
    return buffer;
}

static hb_status_t drive(stage_t *stage, hb_error_t *error)
{
    hb_work_t *work = stage->work;
    for (wait_while_paused(stage); !hb_work_is_stopped(work); wait_while_paused(stage)) {
        if (work->class->produce) {
            HB_TRY(work->class->produce(work, error));
            continue;
        }

        hb_buffer_t *input = take_input(stage);
        /* A failure sets the status before it abandons the fifos, so it is never mistaken for the end. */
        if (!input)
            return work->class->flush && !hb_work_is_stopped(work) ? work->class->flush(work, error) : HB_OK;
        hb_status_t status = work->class->work(work, input, error);
        hb_buffer_close(&input);
        HB_TRY(status);
    }
    return HB_OK;
}

static void count_running(hb_runner_t *runner, int change)
{
    pthread_mutex_lock(&runner->lock);
    runner->running += change;
    pthread_cond_broadcast(&runner->stage_ended);
    pthread_mutex_unlock(&runner->lock);
}

static void *run_stage(void *argument)
{
    stage_t *stage = argument;
    int64_t start = hb_clock_ns();
    uselocale(hb_plain_locale()); /* Encoders and muxers write numbers as they go. */

    hb_error_t error;
    hb_status_t status = drive(stage, &error);
    if (status != HB_OK)
        fail(stage->runner, status, &error);

    for (int i = 0; i < stage->input_count; i++) {
        hb_buffer_close(&stage->inputs[i].waiting);
        hb_fifo_abandon(stage->inputs[i].fifo);
    }
    if (stage->output)
        hb_fifo_finish(stage->output);

    stage->stats.busy_ns = hb_clock_ns() - start - stage->waited_ns;
    stage->stats.cpu_ns = hb_thread_cpu_ns();
    count_running(stage->runner, -1);
    return NULL;
}

void hb_runner_start(hb_runner_t *runner)
{
    for (stage_t *stage = runner->stages; stage; stage = stage->next) {
        hb_error_t error;
        count_running(runner, 1);
        hb_status_t status = hb_thread_start(&stage->thread, stage->stats.name, run_stage, stage, &error);
        if (status != HB_OK) {
            count_running(runner, -1);
            fail(runner, status, &error);
            return;
        }
        stage->joinable = true;
    }
}

bool hb_runner_ends_within(hb_runner_t *runner, int64_t timeout_ns)
{
    int64_t deadline = hb_clock_ns() + timeout_ns;
    pthread_mutex_lock(&runner->lock);
    while (runner->running > 0 && hb_cond_wait_until(&runner->stage_ended, &runner->lock, deadline))
        continue;
    bool ended = runner->running == 0;
    pthread_mutex_unlock(&runner->lock);
    return ended;
}

hb_status_t hb_runner_wait(hb_runner_t *runner, hb_error_t *error)
{
    for (stage_t *stage = runner->stages; stage; stage = stage->next) {
        if (stage->joinable)
            pthread_join(stage->thread, NULL);
        stage->joinable = false;
    }
    hb_status_t status = runner->status;
    if (status != HB_OK)
        *error = runner->error;
    return status;
}

const hb_stage_stats_t *hb_runner_stats(const hb_runner_t *runner, int index)
{
    const stage_t *stage = runner->stages;
    while (stage && index-- > 0)
        stage = stage->next;
    return stage ? &stage->stats : NULL;
}

void hb_runner_close(hb_runner_t **runner)
{
    hb_runner_t *self = *runner;
    if (!self)
        return;

    hb_error_t ignored;
    hb_runner_cancel(self);
    hb_runner_wait(self, &ignored);
    for (stage_t *stage = self->stages, *next; stage; stage = next) {
        next = stage->next;
        hb_fifo_close(&stage->output);
        hb_work_close(&stage->work);
        free(stage->inputs);
        free(stage);
    }
    pthread_cond_destroy(&self->stage_ended);
    pthread_cond_destroy(&self->released);
    pthread_mutex_destroy(&self->lock);
    free(self);
    *runner = NULL;
}
