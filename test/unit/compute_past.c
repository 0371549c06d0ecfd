/* A chain whose steps read earlier pictures, a second input and a state, as it moves between back ends and decoders.
 * The reference is plain C, from start to end. */
#include "libhb/compute/private.h"
#include "test/support/compute.h"
#include "test/support/fake_hardware.h"
#include "test/support/kernel.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>
#include <time.h>

enum {
    WIDTH = 22,
    HEIGHT = 12,
    INPUTS = 8,
    EARLIER = 2,
    STEPS = 4
};

static const hb_shape_t planar = { { .depth = 8, .chroma_shift_x = 1, .chroma_shift_y = 1 }, WIDTH, HEIGHT };

typedef struct fixture {
    hb_step_t steps[STEPS];
    hb_compute_t *reference, *compute;
    hb_pool_t *pool;
    hb_buffer_t *inputs[INPUTS], *expected[INPUTS], *outputs[INPUTS];
    hb_chain_t *chain, *other_chain;
    hb_error_t error;
} fixture_t;

static void make_steps(hb_step_t steps[STEPS])
{
    const hb_nlmeans_component_t denoise = { 30, 1, .patch_size = 3, .range = 3, .frame_count = EARLIER + 1 };
    const hb_pad_params_t pad = { WIDTH + 8, HEIGHT, .x = 4, .has_backdrop = true };
    steps[0] = (hb_step_t){ HB_KERNEL_NLMEANS, .nlmeans = { { denoise, denoise, denoise } } };
    steps[1] = (hb_step_t){ HB_KERNEL_STRETCH, .stretch = { .window = 4, .max_gain_q16 = 3 << 16 } };
    steps[2] = (hb_step_t){ HB_KERNEL_SCALE, .scale = { .output = { planar.format, WIDTH / 2, HEIGHT / 2 } } };
    steps[3] = (hb_step_t){ HB_KERNEL_PAD, .pad = pad, .second_from = 1 };
}

static void close_all(hb_buffer_t *buffers[INPUTS])
{
    for (int i = 0; i < INPUTS; i++)
        hb_buffer_close(&buffers[i]);
}

/* One shot: faint noise, and a highlight whose level changes. */
static int set_up(void **state)
{
    fixture_t *f = *state = calloc(1, sizeof *f);
    if (!f || !(f->pool = hb_pool_create(NULL)))
        return -1;
    make_steps(f->steps);
    for (int i = 0; i < INPUTS; i++) {
        HB_TRY(hb_pool_get_picture(f->pool, &planar, &f->inputs[i], &f->error));
        const hb_block_t *block = f->inputs[i]->block;
        fill_with_noise(block, i);
        for (size_t at = 0; at < block->size; at++)
            block->data[at] = 110 + block->data[at] / 16;
        block->data[0] = 190 + i * 29 % 50;
    }
    HB_TRY(hb_compute_open(&(hb_job_compute_t){ HB_BACKEND_C, -1, HB_HW_DECODE_OFF }, &f->reference, &f->error));
    return run_series(f->reference, f->inputs, f->expected, INPUTS, f->steps, STEPS, &f->error);
}

static void close_chains(fixture_t *f)
{
    close_all(f->outputs);
    hb_chain_close(&f->chain);
    hb_chain_close(&f->other_chain);
}

static int tear_down(void **state)
{
    fixture_t *f = *state;
    close_chains(f);
    close_all(f->inputs);
    close_all(f->expected);
    hb_pool_close(&f->pool);
    hb_compute_close(&f->compute);
    hb_compute_close(&f->reference);
    free(f);
    return 0;
}

static fixture_t *open_on(void **state, hb_backend_t backend)
{
    fixture_t *f = *state;
    close_chains(f);
    hb_compute_close(&f->compute);
    const hb_cl_device_t *device = backend == HB_BACKEND_SIMD ? NULL : hb_cl_best_device(listed_devices(), false);
    if (!device && backend != HB_BACKEND_SIMD)
        skip();
    const int index = device ? (int)(device - listed_devices()->devices) : -1;
    const hb_job_compute_t settings = { backend, index, HB_HW_DECODE_OFF };
    assert_int_equal(hb_compute_open(&settings, &f->compute, &f->error), HB_OK);
    assert_int_equal(hb_chain_open(f->compute, &planar, f->steps, STEPS, &f->chain, &f->error), HB_OK);
    return f;
}

static void feed(fixture_t *f, int first, int end)
{
    assert_int_equal(feed_chain(f->chain, f->inputs + first, f->outputs + first, end - first, &f->error), HB_OK);
}

/* Whatever its layout. */
static bool is_expected(const fixture_t *f, int index)
{
    return test_largest_difference(&f->outputs[index]->picture, &f->expected[index]->picture) == 0;
}

static void assert_all_expected(const fixture_t *f)
{
    for (int i = 0; i < INPUTS; i++)
        assert_true(is_expected(f, i));
}

static void a_picture_depends_on_the_window_and_its_earlier_pictures_and_no_more(void **state)
{
    const int lead_in = EARLIER + ((fixture_t *)*state)->steps[1].stretch.window - 1;
    fixture_t *f = open_on(state, HB_BACKEND_SIMD);
    feed(f, 1, INPUTS);
    for (int i = 1; i < INPUTS; i++)
        assert_true(i < 1 + lead_in || is_expected(f, i));
    assert_false(is_expected(f, 1 + EARLIER));
}

static void a_device_keeps_the_past_and_is_sent_each_picture_once(void **state)
{
    fixture_t *f = open_on(state, HB_BACKEND_OPENCL);
    feed(f, 0, INPUTS);
    assert_all_expected(f);
    assert_int_equal(kernel_total(f->compute, false, "Frames"), 0);
    assert_int_equal(f->compute->counters.uploads, INPUTS + EARLIER);
}

/* The device is lost between two submissions, with as many pictures in flight as there can be. */
static void the_cpu_takes_over_at_any_picture(void **state)
{
    for (int lost_at = 1; lost_at < INPUTS; lost_at += 2) {
        fixture_t *f = open_on(state, HB_BACKEND_OPENCL);
        int collected = 0;
        for (int i = 0; i < INPUTS; i++) {
            while (hb_chain_is_full(f->chain))
                assert_int_equal(hb_chain_collect(f->chain, &f->outputs[collected++], &f->error), HB_OK);
            if (i == lost_at)
                f->compute->context->retired = true;
            assert_int_equal(hb_chain_submit(f->chain, hb_buffer_ref(f->inputs[i]), &f->error), HB_OK);
        }
        while (collected < INPUTS)
            assert_int_equal(hb_chain_collect(f->chain, &f->outputs[collected++], &f->error), HB_OK);
        assert_all_expected(f);
        assert_true(kernel_total(f->compute, false, "Frames") > (INPUTS - lost_at) * STEPS);
    }
}

static void a_device_takes_over_from_the_cpu(void **state)
{
    fixture_t *f = open_on(state, HB_BACKEND_AUTO);
    hb_compute_expect(f->compute, INT32_MAX);
    assert_int_equal(hb_chain_open(f->reference, &planar, f->steps, STEPS, &f->other_chain, &f->error), HB_OK);
    for (const time_t start = time(NULL); kernel_total(f->compute, true, "Frames") < INPUTS * STEPS;) {
        assert_true(time(NULL) - start < 120);
        close_all(f->outputs);
        close_all(f->expected);
        feed(f, 0, INPUTS);
        assert_int_equal(feed_chain(f->other_chain, f->inputs, f->expected, INPUTS, &f->error), HB_OK);
        assert_all_expected(f);
        nanosleep(&(struct timespec){ .tv_nsec = 20000000 }, NULL);
    }
    assert_true(kernel_total(f->compute, false, "Frames") > 0);
}

static void hand_over(fixture_t *f, const hb_shape_t *shape)
{
    hb_chain_close(&f->other_chain);
    f->other_chain = f->chain;
    assert_int_equal(hb_chain_open(f->compute, shape, f->steps, STEPS, &f->chain, &f->error), HB_OK);
    assert_int_equal(hb_chain_succeed(f->chain, f->other_chain, &f->error), HB_OK);
}

static void the_past_follows_a_hardware_decoder_in_and_out(void **state)
{
    enum {
        FIRST = 3,
        END = 6
    };
    fixture_t *f = open_on(state, HB_BACKEND_SIMD);
    hb_compute_t *compute = f->compute;
    hb_hardware_close(&compute->hardware);
    assert_non_null(compute->hardware = hb_hardware_create(&fake_hardware_class, true, compute->watch,
                                                           &compute->allocator, &compute->counters));
    hb_hardware_start(compute->hardware, NULL);
    const hb_shape_t interleaved = hb_hardware_shape(planar);
    for (int i = FIRST; i < END; i++) {
        hb_buffer_t *surface = NULL;
        assert_int_equal(hb_pool_get_picture(compute->hardware->surfaces, &interleaved, &surface, &f->error), HB_OK);
        hb_copy_samples(&f->inputs[i]->picture, &surface->picture);
        hb_buffer_close(&f->inputs[i]);
        f->inputs[i] = surface;
    }

    feed(f, 0, FIRST);
    hand_over(f, &interleaved);
    feed(f, FIRST, END);
    hand_over(f, &planar);
    feed(f, END, INPUTS);
    assert_all_expected(f);
    assert_int_equal(compute->counters.hardware_downloads, END - FIRST);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_picture_depends_on_the_window_and_its_earlier_pictures_and_no_more, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(a_device_keeps_the_past_and_is_sent_each_picture_once, set_up, tear_down),
        cmocka_unit_test_setup_teardown(the_cpu_takes_over_at_any_picture, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_device_takes_over_from_the_cpu, set_up, tear_down),
        cmocka_unit_test_setup_teardown(the_past_follows_a_hardware_decoder_in_and_out, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
