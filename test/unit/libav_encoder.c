/* What whole jobs cannot show of the encoders that are reached through libavcodec. */
#include "libhb/codec/encoder/libav_context.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

static void a_missing_encoder_is_a_startup_failure(void **state)
{
    (void)state;
    hb_libav_encoder_t absent = *hb_x265_library.libav;
    absent.name = "libabsent";
    const hb_encoder_request_t request = {
        .library = &(hb_encoder_library_t){ .libav = &absent },
        .video = &(hb_job_video_t){ .encoder = hb_video_encoder_named("x265") },
        .format = &(hb_video_format_t){ .width = 64, .height = 64, .depth = 8 },
        .part = &(hb_encoder_part_t){ 0 },
    };
    hb_work_t *work;
    hb_error_t error;
    assert_int_equal(hb_libav_open(&request, NULL, NULL, &work, &error), HB_ERR_STARTUP);
    assert_string_equal(error.message, "cannot encode with x265: this FFmpeg was built without libabsent");
}

static void *open_and_close_often(void *failures)
{
    const hb_encoder_request_t request = {
        .library = &hb_svt_av1_library,
        .video = &(
            hb_job_video_t){ .encoder = hb_video_encoder_named("svt_av1"), .preset = (char[]){ "12" }, .quality = 30 },
        .format = &(hb_video_format_t){ .width = 64,
                                        .height = 64,
                                        .depth = 8,
                                        .sar = { 1, 1 },
                                        .time_base = { 1, 25 },
                                        .frame_rate = { 25, 1 },
                                        .color = { AVCOL_PRI_BT709, AVCOL_TRC_BT709, AVCOL_SPC_BT709, AVCOL_RANGE_MPEG,
                                                   AVCHROMA_LOC_LEFT } },
        .part = &(hb_encoder_part_t){ .threads = 1 },
    };
    for (int i = 0; i < 12; i++) {
        hb_error_t error;
        hb_libav_context_t context = { 0 };
        *(int *)failures += hb_libav_context_open(&context, &request, HB_LOG_WARNING, &error) != HB_OK;
        hb_libav_context_close(&context);
    }
    return NULL;
}

/* One that closes while another opens corrupts the heap. */
static void svt_av1_encoders_open_and_close_side_by_side(void **state)
{
    (void)state;
    pthread_t threads[4];
    int failures[4] = { 0 };
    for (int i = 0; i < 4; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, open_and_close_often, &failures[i]), 0);
    for (int i = 0; i < 4; i++)
        pthread_join(threads[i], NULL);
    assert_int_equal(failures[0] + failures[1] + failures[2] + failures[3], 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_missing_encoder_is_a_startup_failure),
        cmocka_unit_test(svt_av1_encoders_open_and_close_side_by_side),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
