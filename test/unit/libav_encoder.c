/* What an FFmpeg that has every encoder cannot show. */
#include "libhb/codec/encoder/libav.h"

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

int main(void)
{
    const struct CMUnitTest tests[] = { cmocka_unit_test(a_missing_encoder_is_a_startup_failure) };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
