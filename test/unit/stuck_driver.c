/* A job can be canceled while a driver hangs, and is freed if the driver ever goes on. */
#include "libhb/compute/chain.h"
#include "test/support/icd.h"

#include <handbrake/log.h>

#include <poll.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static const hb_shape_t shape = { { .depth = 8, .chroma_shift_x = 1, .chroma_shift_y = 1 }, 64, 32 };
static const hb_step_t step = { HB_KERNEL_UNSHARP,
                                .unsharp.component = { { .size_x = 3, .size_y = 3, .amount_q16 = 9999 } } };

static int warnings;

static void count_warning(void *opaque, hb_log_level_t level, const char *message)
{
    (void)opaque, (void)level, (void)message;
    warnings++;
}

static bool is_canceled_once_asked(void *opaque)
{
    (void)opaque;
    return icd.live_objects() > 0;
}

static void let_the_driver_go_on(const char *expected)
{
    assert_int_equal(warnings, 0);
    assert_true(icd.live_objects() > 0);
    assert_string_equal(icd.plan(NULL), expected);
    while (icd.live_objects() > 0)
        poll(NULL, 0, 5);
}

static void while_it_starts(void **state)
{
    (void)state;
    hb_compute_t *compute = NULL;
    hb_interrupt_t interrupt = { .is_canceled = is_canceled_once_asked };
    const hb_job_compute_t settings = { HB_BACKEND_OPENCL, -1, HB_HW_DECODE_OFF };
    icd.plan("hang@clCreateCommandQueue:1");
    assert_int_equal(hb_compute_open_with(&settings, &interrupt, &compute, &(hb_error_t){ 0 }), HB_ERR_CANCELED);
    let_the_driver_go_on("clCreateCommandQueue");
}

static hb_buffer_t *black_picture(hb_pool_t *pool)
{
    hb_buffer_t *picture = NULL;
    assert_int_equal(hb_pool_get_picture(pool, &shape, &picture, &(hb_error_t){ 0 }), HB_OK);
    memset(picture->block->data, 0, picture->block->size);
    return picture;
}

static void with_a_picture_in_flight(void **state)
{
    (void)state;
    hb_error_t error;
    hb_compute_t *compute = NULL;
    hb_chain_t *chain = NULL;
    hb_buffer_t *output = NULL;
    hb_pool_t *pool = hb_pool_create(NULL);
    assert_int_equal(hb_compute_open(&(hb_job_compute_t){ HB_BACKEND_OPENCL, -1, HB_HW_DECODE_OFF }, &compute, &error),
                     HB_OK);
    assert_int_equal(hb_chain_open(compute, &shape, &step, 1, &chain, &error), HB_OK);
    icd.plan("hang@clEnqueueWriteBuffer:1");
    hb_buffer_t *input = black_picture(pool);
    const uint8_t *lent = input->block->data;
    assert_int_equal(hb_chain_submit(chain, input, &error), HB_OK);

    hb_compute_hurry(compute);
    assert_int_equal(hb_chain_collect(chain, &output, &error), HB_OK);
    assert_null(output->block->handle);
    hb_buffer_close(&output);
    hb_chain_close(&chain);
    hb_compute_close(&compute);

    input = black_picture(pool);
    assert_ptr_not_equal(input->block->data, lent);
    hb_buffer_close(&input);
    hb_pool_close(&pool);
    let_the_driver_go_on("clEnqueueWriteBuffer");
}

int main(void)
{
    /* Longer than the test may run: only the cancellation can end a wait. */
    setenv("DOWNSHIFT_DEVICE_SECONDS", "3600", 1);
    if (!icd_install())
        return 1;
    hb_log_set_callback(count_warning, NULL, HB_LOG_WARNING);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(while_it_starts),
        cmocka_unit_test(with_a_picture_in_flight),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
