#include "libhb/compute/bands.h"

#include "libhb/base/log.h"
#include "libhb/base/thread.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

/* More bands than threads even out cores that are busy with other stages, but each band repeats its neighbours' halo.
 */
#define BANDS_PER_THREAD 3
/* Less than this is done sooner than a thread wakes. */
#define MIN_BAND_SAMPLES (64 * 1024)

typedef struct task {
    struct task *next;
    hb_rows_t rows; /* Or else: */
    hb_measure_t measure;
    const hb_plan_t *plan;
    const hb_picture_t *src, *dst;
    uint8_t *scratch;
    int height, band_height;

    /* Under the lock. */
    int next_row;
    int seats;   /* Threads that have joined; each has its own part of the scratch memory. */
    int working; /* Those that have not yet left. */
    int64_t cpu_ns;
} task_t;

struct hb_bands {
    int thread_count;
    pthread_mutex_t lock;
    pthread_cond_t task_added, task_done;
    task_t *tasks; /* Those with rows left, oldest first. */
    bool started, closing;
    int helper_count;
    pthread_t helpers[];
};

static size_t seat_size(const hb_plan_t *plan)
{
    return HB_ROUND_UP(HB_MAX(plan->scratch_size, plan->tally_count * sizeof(uint32_t)), HB_PICTURE_ALIGN);
}

static task_t **link_to(hb_bands_t *bands, const task_t *task)
{
    task_t **link = &bands->tasks;
    while (*link != task)
        link = &(*link)->next;
    return link;
}

/* Does bands until the task has none left. Called, and returns, with the lock held. */
static void join_task(hb_bands_t *bands, task_t *task)
{
    const int height = task->height;
    const int64_t start_ns = hb_thread_cpu_ns();
    uint8_t *scratch = task->scratch + task->seats++ * seat_size(task->plan);
    if (task->measure)
        memset(scratch, 0, task->plan->tally_count * sizeof(uint32_t));

    task->working++;
    while (task->next_row < height) {
        const int first = task->next_row;
        const int end = HB_MIN(first + task->band_height, height);
        task->next_row = end;
        if (end == height)
            *link_to(bands, task) = task->next;

        pthread_mutex_unlock(&bands->lock);
        if (task->measure)
            task->measure(task->plan, task->src, first, end, (uint32_t *)scratch);
        else
            task->rows(task->plan, task->src, task->dst, first, end, scratch);
        pthread_mutex_lock(&bands->lock);
    }
    task->cpu_ns += hb_thread_cpu_ns() - start_ns;
    if (--task->working == 0)
        pthread_cond_broadcast(&bands->task_done);
}

static void *helper_main(void *argument)
{
    hb_bands_t *bands = argument;
    pthread_mutex_lock(&bands->lock);
    while (!bands->closing) {
        if (bands->tasks)
            join_task(bands, bands->tasks);
        else
            pthread_cond_wait(&bands->task_added, &bands->lock);
    }
    pthread_mutex_unlock(&bands->lock);
    return NULL;
}

static void start_helpers(hb_bands_t *bands)
{
    bands->started = true;
    for (; bands->helper_count < bands->thread_count - 1; bands->helper_count++) {
        hb_error_t error;
        if (hb_thread_start(&bands->helpers[bands->helper_count], "kernels", helper_main, bands, &error) != HB_OK) {
            hb_log(HB_LOG_VERBOSE, "%s", error.message);
            break;
        }
    }
}

static int band_height(const hb_bands_t *bands, const hb_shape_t *shape)
{
    if (bands->thread_count == 1)
        return shape->height;
    const int share = HB_DIVIDE_UP(shape->height, bands->thread_count * BANDS_PER_THREAD);
    const int least = HB_DIVIDE_UP(MIN_BAND_SAMPLES, shape->width);
    return HB_ROUND_UP(HB_MAX(share, least), HB_BAND_ALIGN);
}

hb_bands_t *hb_bands_create(int thread_count)
{
    hb_bands_t *bands = calloc(1, sizeof *bands + thread_count * sizeof(pthread_t));
    if (!bands)
        return NULL;
    bands->thread_count = thread_count;
    pthread_mutex_init(&bands->lock, NULL);
    pthread_cond_init(&bands->task_added, NULL);
    pthread_cond_init(&bands->task_done, NULL);
    return bands;
}

size_t hb_bands_scratch_size(const hb_bands_t *bands, const hb_plan_t *plan)
{
    return seat_size(plan) * bands->thread_count;
}

static void run_task(hb_bands_t *bands, task_t *task, const hb_shape_t *shape)
{
    assert(task->rows || task->measure);
    task->height = shape->height;
    task->band_height = band_height(bands, shape);

    pthread_mutex_lock(&bands->lock);
    *link_to(bands, NULL) = task;
    if (task->band_height < task->height) {
        if (!bands->started)
            start_helpers(bands);
        pthread_cond_broadcast(&bands->task_added);
    }
    join_task(bands, task);
    while (task->working > 0)
        pthread_cond_wait(&bands->task_done, &bands->lock);
    pthread_mutex_unlock(&bands->lock);
}

int64_t hb_bands_run(hb_bands_t *bands, hb_rows_t rows, const hb_plan_t *plan, const hb_picture_t *src,
                     const hb_picture_t *dst, void *scratch)
{
    task_t task = { .rows = rows, .plan = plan, .src = src, .dst = dst, .scratch = scratch };
    run_task(bands, &task, &plan->output);
    return task.cpu_ns;
}

int64_t hb_bands_measure(hb_bands_t *bands, hb_measure_t measure, const hb_plan_t *plan, const hb_picture_t *src,
                         void *scratch)
{
    task_t task = { .measure = measure, .plan = plan, .src = src, .scratch = scratch };
    run_task(bands, &task, &plan->input);

    uint32_t *sums = scratch;
    for (int seat = 1; seat < task.seats; seat++) {
        const uint32_t *tallies = (const uint32_t *)(task.scratch + seat * seat_size(plan));
        for (int i = 0; i < plan->tally_count; i++)
            sums[i] += tallies[i];
    }
    return task.cpu_ns;
}

void hb_bands_close(hb_bands_t **bands)
{
    hb_bands_t *self = *bands;
    *bands = NULL;
    if (!self)
        return;

    pthread_mutex_lock(&self->lock);
    self->closing = true;
    pthread_cond_broadcast(&self->task_added);
    pthread_mutex_unlock(&self->lock);
    for (int i = 0; i < self->helper_count; i++)
        pthread_join(self->helpers[i], NULL);

    pthread_cond_destroy(&self->task_done);
    pthread_cond_destroy(&self->task_added);
    pthread_mutex_destroy(&self->lock);
    free(self);
}
