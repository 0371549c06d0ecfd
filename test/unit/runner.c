/* The fifo, and each way in which a pipeline can end. */
#include "libhb/work/runner.h"

#include "libhb/work/fifo.h"

#include <libavcodec/packet.h>

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define ENDLESS    INT64_MAX
#define CAPACITY   2
#define MAX_RECORD 128

/* What a stage is to do, and what happened to it. It outlives the runner. */
typedef struct script {
    int64_t next, step, limit; /* A source emits times from `next` up to `limit`. */
    int stops_after, fails_after;
    bool is_last;
    int count, flushes, closes;
    int64_t times[MAX_RECORD];
    int inputs[MAX_RECORD];
} script_t;

typedef struct actor {
    hb_work_t work;
    script_t *script;
} actor_t;

static hb_buffer_t *buffer_at(int64_t time)
{
    hb_buffer_t *buffer = hb_buffer_from_packet(av_packet_alloc());
    if (buffer)
        buffer->pts = time;
    return buffer;
}

static hb_status_t produce(hb_work_t *work, hb_error_t *error)
{
    script_t *script = ((actor_t *)work)->script;
    int64_t time = script->next;
    script->next += script->step;
    if (time < script->limit)
        return hb_work_emit(work, buffer_at(time), error);
    hb_work_stop(work);
    return HB_OK;
}

static hb_status_t take(hb_work_t *work, hb_buffer_t *input, hb_error_t *error)
{
    script_t *script = ((actor_t *)work)->script;
    script->times[script->count % MAX_RECORD] = input->pts;
    script->inputs[script->count++ % MAX_RECORD] = hb_work_input_index(work);
    if (script->count == script->fails_after)
        return hb_fail(error, HB_ERR_INVALID, "as scripted");
    if (script->count == script->stops_after)
        hb_work_stop(work);
    return script->is_last ? HB_OK : hb_work_emit(work, hb_buffer_ref(input), error);
}

static hb_status_t flush(hb_work_t *work, hb_error_t *error)
{
    script_t *script = ((actor_t *)work)->script;
    script->flushes++;
    return script->is_last ? HB_OK : hb_work_emit(work, buffer_at(-1), error);
}

static int64_t due(const hb_buffer_t *input)
{
    return input->pts;
}

static void close_actor(hb_work_t *work)
{
    ((actor_t *)work)->script->closes++;
}

static hb_work_t *add(hb_runner_t *runner, script_t *script)
{
    static const hb_work_class_t source = { .name = "source", .produce = produce, .close = close_actor };
    static const hb_work_class_t taker = {
        .name = "taker", .work = take, .flush = flush, .due = due, .close = close_actor
    };
    actor_t *actor = hb_work_create(script->step ? &source : &taker, sizeof *actor);
    assert_non_null(actor);
    actor->script = script;
    assert_int_equal(hb_runner_add(runner, &actor->work, &(hb_error_t){ 0 }), HB_OK);
    return &actor->work;
}

static void join(hb_work_t *from, hb_work_t *to)
{
    assert_int_equal(hb_runner_link(from, to, CAPACITY, &(hb_error_t){ 0 }), HB_OK);
}

typedef struct line {
    script_t source, middle, sink;
    hb_runner_t *runner;
    hb_error_t error;
} line_t;

static void start(line_t *line)
{
    line->source.step = 1;
    line->sink.is_last = true;
    line->runner = hb_runner_create();
    hb_work_t *middle = add(line->runner, &line->middle);
    join(add(line->runner, &line->source), middle);
    join(middle, add(line->runner, &line->sink));
    hb_runner_start(line->runner);
}

static void expect_end(line_t *line, hb_status_t status)
{
    assert_int_equal(hb_runner_wait(line->runner, &line->error), status);
    assert_true(hb_runner_ends_within(line->runner, 0));
    hb_runner_close(&line->runner);
    assert_true(line->source.closes == 1 && line->middle.closes == 1 && line->sink.closes == 1);
}

static void the_end_flows_forward_after_every_buffer(void **state)
{
    (void)state;
    line_t line = { .source.limit = 100 };
    start(&line);
    expect_end(&line, HB_OK);
    assert_int_equal(line.sink.count, 101);
    for (int i = 0; i < 100; i++)
        assert_int_equal(line.sink.times[i], i);
    assert_int_equal(line.sink.times[100], -1);
    assert_true(line.middle.flushes == 1 && line.sink.flushes == 1);
}

static void an_early_stop_ends_the_source_and_flushes_what_follows(void **state)
{
    (void)state;
    line_t line = { .source.limit = ENDLESS, .middle.stops_after = 10 };
    start(&line);
    expect_end(&line, HB_OK);
    assert_int_equal(line.sink.count, 10);
    assert_true(line.middle.flushes == 0 && line.sink.flushes == 1);
}

static void an_error_is_never_taken_for_the_end(void **state)
{
    (void)state;
    for (int attempt = 0; attempt < 100; attempt++) {
        line_t line = { .source.limit = ENDLESS };
        (attempt % 2 ? &line.middle : &line.sink)->fails_after = 5;
        start(&line);
        expect_end(&line, HB_ERR_INVALID);
        assert_string_equal(line.error.message, "as scripted");
        assert_int_equal(line.middle.flushes + line.sink.flushes, 0);
    }
}

static void a_cancellation_stops_every_stage(void **state)
{
    (void)state;
    line_t line = { .source.limit = ENDLESS };
    start(&line);
    assert_false(hb_runner_ends_within(line.runner, 1000000));
    hb_runner_cancel(line.runner);
    expect_end(&line, HB_ERR_CANCELED);
    assert_int_equal(line.middle.flushes + line.sink.flushes, 0);
}

static void inputs_are_merged_by_what_is_due_first(void **state)
{
    (void)state;
    script_t even = { .step = 2, .limit = 100 }, odd = { .next = 1, .step = 2, .limit = 20 },
             sink = { .is_last = true };
    hb_runner_t *runner = hb_runner_create();
    hb_work_t *merger = add(runner, &sink);
    join(add(runner, &even), merger);
    join(add(runner, &odd), merger);
    hb_runner_start(runner);
    assert_int_equal(hb_runner_wait(runner, &(hb_error_t){ 0 }), HB_OK);
    hb_runner_close(&runner);

    assert_int_equal(sink.count, 60);
    for (int i = 0; i < sink.count; i++) {
        assert_int_equal(sink.times[i], i < 20 ? i : 2 * i - 20);
        assert_int_equal(sink.inputs[i], sink.times[i] % 2);
    }
}

static void a_finished_fifo_drains_and_an_abandoned_one_does_not(void **state)
{
    (void)state;
    hb_buffer_t *buffer = buffer_at(7);
    hb_fifo_t *fifo = hb_fifo_create(CAPACITY);
    assert_true(hb_fifo_push(fifo, hb_buffer_ref(buffer)));
    assert_true(hb_fifo_push(fifo, hb_buffer_ref(buffer)));
    hb_fifo_finish(fifo);
    hb_buffer_t *popped = hb_fifo_pop(fifo);
    assert_ptr_equal(popped, buffer);

    hb_fifo_abandon(fifo);
    assert_null(hb_fifo_pop(fifo));
    assert_false(hb_fifo_push(fifo, popped));
    hb_fifo_close(&fifo);
    assert_int_equal(buffer->references, 1);
    hb_buffer_close(&buffer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_end_flows_forward_after_every_buffer),
        cmocka_unit_test(an_early_stop_ends_the_source_and_flushes_what_follows),
        cmocka_unit_test(an_error_is_never_taken_for_the_end),
        cmocka_unit_test(a_cancellation_stops_every_stage),
        cmocka_unit_test(inputs_are_merged_by_what_is_due_first),
        cmocka_unit_test(a_finished_fifo_drains_and_an_abandoned_one_does_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
