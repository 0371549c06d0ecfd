/* Chains on each back end, against plain C. They use the best OpenCL device, and skip what needs one if there is none.
 */
#include "libhb/compute/opencl/devices.h"
#include "test/support/compute.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>
#include <pthread.h>
#include <stdlib.h>
#include <time.h>

enum {
    WIDTH = 132,
    HEIGHT = 76,
    INPUTS = 7,
    STEPS = 2
};

static const hb_shape_t source = { { .depth = 8, .chroma_shift_x = 1, .chroma_shift_y = 1 }, WIDTH, HEIGHT };

typedef struct fixture {
    hb_step_t steps[STEPS];
    hb_compute_t *reference, *compute;
    hb_pool_t *pool;
    hb_buffer_t *inputs[INPUTS];
    hb_chain_t *chain;
    hb_error_t error;
} fixture_t;

static int set_up(void **state)
{
    fixture_t *f = *state = calloc(1, sizeof *f);
    if (!f)
        return -1;
    scale_and_sharpen(f->steps, WIDTH / 2, HEIGHT / 2);
    return hb_compute_open(&(hb_job_compute_t){ HB_BACKEND_C, -1, HB_HW_DECODE_OFF }, &f->reference, &f->error);
}

static int tear_down(void **state)
{
    fixture_t *f = *state;
    hb_chain_close(&f->chain);
    for (int i = 0; i < INPUTS; i++)
        hb_buffer_close(&f->inputs[i]);
    hb_pool_close(&f->pool);
    hb_compute_close(&f->compute);
    hb_compute_close(&f->reference);
    free(f);
    return 0;
}

static const hb_cl_device_t *best_device(void)
{
    const hb_cl_device_t *device = hb_cl_best_device(listed_devices(), false);
    if (!device) {
        skip();
        abort(); /* skip() does not return, but is not declared so. */
    }
    return device;
}

static hb_buffer_t *noise(fixture_t *f, const hb_shape_t *shape, int seed)
{
    hb_buffer_t *buffer = NULL;
    assert_int_equal(hb_pool_get_picture(f->pool, shape, &buffer, &f->error), HB_OK);
    fill_with_noise(buffer->block, seed);
    buffer->pts = seed;
    return buffer;
}

/* The automatic back end is given the best device by its index, or it would pass a CPU over. */
static fixture_t *open_on(void **state, hb_backend_t backend)
{
    fixture_t *f = *state;
    const int index = backend == HB_BACKEND_SIMD ? -1 : (int)(best_device() - listed_devices()->devices);
    assert_int_equal(hb_compute_open(&(hb_job_compute_t){ backend, index, HB_HW_DECODE_OFF }, &f->compute, &f->error),
                     HB_OK);
    assert_non_null(f->pool = hb_pool_create(hb_compute_allocator(f->compute)));
    for (int i = 0; i < INPUTS; i++)
        f->inputs[i] = noise(f, &source, i);
    assert_int_equal(hb_chain_open(f->compute, &source, f->steps, STEPS, &f->chain, &f->error), HB_OK);
    return f;
}

static json_int_t count_of(const fixture_t *f, const char *key)
{
    json_t *stats = hb_compute_stats(f->compute);
    assert_true(json_is_integer(json_object_get(stats, key)));
    const json_int_t count = json_integer_value(json_object_get(stats, key));
    json_decref(stats);
    return count;
}

/* Consumes `output`. */
static void assert_result(fixture_t *f, hb_buffer_t *input, hb_buffer_t *output)
{
    hb_buffer_t *expected = run_once(f->reference, input, f->steps, STEPS, &f->error);
    const bool same =
        output && expected && output->pts == input->pts && hb_picture_equal(&output->picture, &expected->picture);
    hb_buffer_close(&expected);
    hb_buffer_close(&output);
    assert_true(same);
}

/* Keeps the chain full, and returns the most pictures that were pending. */
static int run_all_inputs(fixture_t *f)
{
    int most = 0;
    for (int submitted = 0, collected = 0; collected < INPUTS; collected++) {
        while (submitted < INPUTS && !hb_chain_is_full(f->chain))
            assert_int_equal(hb_chain_submit(f->chain, hb_buffer_ref(f->inputs[submitted++]), &f->error), HB_OK);
        most = HB_MAX(most, hb_chain_pending(f->chain));
        hb_buffer_t *output = NULL;
        assert_int_equal(hb_chain_collect(f->chain, &output, &f->error), HB_OK);
        assert_result(f, f->inputs[collected], output);
    }
    return most;
}

static void the_cpu_holds_one_picture_and_transfers_none(void **state)
{
    fixture_t *f = open_on(state, HB_BACKEND_SIMD);
    assert_int_equal(run_all_inputs(f), 1);
    assert_int_equal(kernel_total(f->compute, false, "Frames"), INPUTS * STEPS);
    assert_int_equal(count_of(f, "Uploads") + count_of(f, "Downloads"), 0);
}

static void a_device_holds_several_pictures_with_one_transfer_each_way(void **state)
{
    fixture_t *f = open_on(state, HB_BACKEND_OPENCL);
    assert_true(run_all_inputs(f) > 1);
    assert_int_equal(kernel_total(f->compute, true, "Frames"), INPUTS * STEPS);
    assert_int_equal(kernel_total(f->compute, false, "Frames"), 0);
    assert_int_equal(count_of(f, "UploadCommands"), INPUTS);
    assert_int_equal(count_of(f, "PageableUploads"), 0);
    assert_int_equal(count_of(f, "Downloads"), best_device()->shares_memory ? 0 : INPUTS);
}

static void a_cropped_view_sends_only_its_rows(void **state)
{
    fixture_t *f = open_on(state, HB_BACKEND_OPENCL);
    const hb_shape_t large = { source.format, 1024, 2048 };
    hb_buffer_t *whole = noise(f, &large, 1), *view = hb_buffer_view(whole);
    view->picture = hb_picture_crop(&whole->picture, 6, 900, WIDTH, HEIGHT);
    assert_result(f, view, run_once(f->compute, view, f->steps, STEPS, &f->error));
    hb_buffer_close(&view);
    hb_buffer_close(&whole);
    assert_int_equal(count_of(f, "Uploads"), 1);
    assert_in_range(count_of(f, "UploadBytes"), WIDTH * HEIGHT * 3 / 2, 1024 * HEIGHT * 3 / 2);
}

static void foreign_memory_is_counted_as_pageable(void **state)
{
    fixture_t *f = open_on(state, HB_BACKEND_OPENCL);
    hb_buffer_t foreign = { .picture = f->inputs[0]->picture, .references = 1 };
    for (int plane = 0; plane < HB_MAX_PLANES; plane++)
        assert_non_null(foreign.picture.data[plane] = malloc(foreign.picture.stride[plane] * HEIGHT));
    copy_picture(&foreign.picture, &f->inputs[0]->picture);
    assert_result(f, f->inputs[0], run_once(f->compute, &foreign, f->steps, STEPS, &f->error));
    for (int plane = 0; plane < HB_MAX_PLANES; plane++)
        free(foreign.picture.data[plane]);
    assert_int_equal(count_of(f, "PageableUploads"), 1);
}

static void a_reduction_too_steep_for_local_memory_stays_on_the_device(void **state)
{
    fixture_t *f = open_on(state, HB_BACKEND_OPENCL);
    scale_and_sharpen(f->steps, 6, 10);
    hb_buffer_t *wide = noise(f, &(hb_shape_t){ source.format, 2500, 9 }, 1);
    assert_result(f, wide, run_once(f->compute, wide, f->steps, STEPS, &f->error));
    hb_buffer_close(&wide);
    assert_int_equal(kernel_total(f->compute, true, "Frames"), STEPS);
}

static void *run_own_chain(void *argument)
{
    fixture_t *f = argument;
    hb_error_t error;
    return run_once(f->compute, f->inputs[0], f->steps, STEPS, &error);
}

static void chains_on_several_threads_share_programs_and_tables(void **state)
{
    if (strstr(best_device()->name, "Oclgrind"))
        skip(); /* It aborts if two threads run kernels at once. */
    fixture_t *f = open_on(state, HB_BACKEND_OPENCL);
    pthread_t threads[3];
    void *outputs[HB_COUNT(threads)];
    for (size_t i = 0; i < HB_COUNT(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, run_own_chain, f), 0);
    for (size_t i = 0; i < HB_COUNT(threads); i++)
        pthread_join(threads[i], &outputs[i]);
    for (size_t i = 0; i < HB_COUNT(threads); i++)
        assert_result(f, f->inputs[0], outputs[i]);
    assert_int_equal(count_of(f, "ProgramsBuilt"), STEPS);
    assert_int_equal(count_of(f, "TableUploads"), 5); /* Two axes each for luma and chroma, and one mask. */
}

static void closing_a_chain_releases_what_is_in_flight(void **state)
{
    fixture_t *f = open_on(state, HB_BACKEND_OPENCL);
    while (!hb_chain_is_full(f->chain))
        assert_int_equal(hb_chain_submit(f->chain, hb_buffer_ref(f->inputs[0]), &f->error), HB_OK);
    assert_true(f->inputs[0]->references > 2);
    hb_chain_close(&f->chain);
    assert_int_equal(f->inputs[0]->references, 1);
}

static void a_short_job_stays_on_the_cpu(void **state)
{
    fixture_t *f = open_on(state, HB_BACKEND_AUTO);
    hb_compute_expect(f->compute, 3 * INPUTS);
    for (int i = 0; i < 3; i++)
        run_all_inputs(f);
    hb_chain_close(&f->chain); /* Waits for a device that is starting. */
    assert_int_equal(count_of(f, "ProgramsBuilt"), 0);
}

static void a_long_job_starts_on_the_cpu_and_moves_over_with_its_pools(void **state)
{
    fixture_t *f = open_on(state, HB_BACKEND_AUTO);
    hb_compute_expect(f->compute, INT32_MAX);
    for (const time_t start = time(NULL); kernel_total(f->compute, true, "Frames") == 0;) {
        assert_true(time(NULL) - start < 120);
        run_all_inputs(f);
        nanosleep(&(struct timespec){ .tv_nsec = 10000000 }, NULL);
    }
    assert_true(kernel_total(f->compute, false, "Frames") > 0);

    assert_null(f->inputs[0]->block->handle);
    hb_buffer_close(&f->inputs[0]);
    f->inputs[0] = noise(f, &source, 0);
    assert_non_null(f->inputs[0]->block->handle);
}

static void an_index_past_the_list_is_refused(void **state)
{
    fixture_t *f = *state;
    best_device();
    const hb_job_compute_t settings = { HB_BACKEND_OPENCL, listed_devices()->count, HB_HW_DECODE_OFF };
    assert_int_equal(hb_compute_open(&settings, &f->compute, &f->error), HB_ERR_INVALID);
    assert_non_null(strstr(f->error.message, "no OpenCL device"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(the_cpu_holds_one_picture_and_transfers_none, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_device_holds_several_pictures_with_one_transfer_each_way, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_cropped_view_sends_only_its_rows, set_up, tear_down),
        cmocka_unit_test_setup_teardown(foreign_memory_is_counted_as_pageable, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_reduction_too_steep_for_local_memory_stays_on_the_device, set_up, tear_down),
        cmocka_unit_test_setup_teardown(chains_on_several_threads_share_programs_and_tables, set_up, tear_down),
        cmocka_unit_test_setup_teardown(closing_a_chain_releases_what_is_in_flight, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_short_job_stays_on_the_cpu, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_long_job_starts_on_the_cpu_and_moves_over_with_its_pools, set_up, tear_down),
        cmocka_unit_test_setup_teardown(an_index_past_the_list_is_refused, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
