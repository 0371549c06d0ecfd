/* How a folder's jobs divide a machine. */
#include "libhb/engine/folder/share.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#define GIB (INT64_C(1) << 30)

static hb_share_t share_of(hb_job_t *job, int64_t memory, int height, int seconds, double part)
{
    const hb_title_t title = { .duration_us = seconds * INT64_C(1000000),
                               .video = { .width = height * 16 / 9, .height = height } };
    job->picture.width = title.video.width;
    job->picture.height = height;
    job->compute = (hb_job_compute_t){ .opencl_device = -1 };
    return hb_choose_share((hb_limits_t){ .cores = 16, .memory = memory }, job, &title, part, 99);
}

static void a_short_clip_gets_a_core_and_no_gpu(void **state)
{
    (void)state;
    hb_job_t job = { 0 };
    const hb_share_t share = share_of(&job, 64 * GIB, 1080, 5, 0.01);
    assert_int_equal(share.cores, 1);
    assert_int_equal(share.limits.cores, 1);
    assert_false(hb_job_compute_may_use_gpu(&job.compute));

    job.picture.filters.nlmeans.on = true;
    assert_int_equal(share_of(&job, 64 * GIB, 1080, 5, 0.01).cores, 4);
    assert_true(hb_job_compute_may_use_gpu(&job.compute));
}

static void a_long_or_lone_file_gets_the_machine(void **state)
{
    (void)state;
    hb_job_t job = { 0 };
    assert_int_equal(share_of(&job, 64 * GIB, 1080, 5, 1).cores, 16);
    assert_int_equal(share_of(&job, 64 * GIB, 1080, 600, 0.01).cores, 16);
    assert_true(hb_job_compute_may_use_gpu(&job.compute));

    job.video.encoder = &(hb_video_encoder_t){ .family = &(hb_video_family_t){ .runs_alone = true } };
    assert_int_equal(share_of(&job, 64 * GIB, 1080, 5, 0.01).cores, 16);
}

static void little_memory_means_fewer_jobs(void **state)
{
    (void)state;
    hb_job_t job = { 0 };
    assert_in_range(share_of(&job, 16 * GIB, 2160, 5, 0.01).cores, 4, 8);
    assert_int_equal(share_of(&job, 2 * GIB, 2160, 5, 0.01).cores, 16);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_short_clip_gets_a_core_and_no_gpu),
        cmocka_unit_test(a_long_or_lone_file_gets_the_machine),
        cmocka_unit_test(little_memory_means_fewer_jobs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
