/* InterlaceDetected goes by the pictures, whatever the flags and the scan's options. */
#include <handbrake/title.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

#include <jansson.h>

enum {
    SIZE = 64,
    FRAMES = 10,
    BAR = 12
};

/* A bar moves right; if `combed`, the bottom field shows it half a frame later. */
static void write_source(FILE *file, char flag, bool combed)
{
    fprintf(file, "YUV4MPEG2 W%d H%d F25:1 I%c A1:1 C420mpeg2\n", SIZE, SIZE, flag);
    for (int i = 0; i < FRAMES; i++) {
        uint8_t picture[SIZE * 3 / 2][SIZE];
        memset(picture, 128, sizeof picture);
        for (int y = 0; y < SIZE; y++)
            memset(&picture[y][4 * i + (combed ? y % 2 * 2 : 0)], 220, BAR);
        fputs("FRAME\n", file);
        assert_int_equal(fwrite(picture, sizeof picture, 1, file), 1);
    }
    assert_int_equal(fclose(file), 0);
}

static bool is_detected(char flag, bool combed, unsigned scan_flags)
{
    char path[512];
    const char *folder = getenv("TMPDIR");
    snprintf(path, sizeof path, "%s/downshift-combing-XXXXXX", folder ? folder : P_tmpdir);
    FILE *file = fdopen(mkstemp(path), "w");
    assert_non_null(file);
    write_source(file, flag, combed);

    hb_title_t *title;
    hb_error_t error;
    assert_int_equal(hb_title_scan(path, scan_flags, &title, &error), HB_OK);
    if (scan_flags & HB_SCAN_DETECT_INTERLACE)
        unlink(path);
    char *text = hb_title_json(title);
    unlink(path);
    json_t *root = json_loads(text, 0, NULL);
    const json_t *answer = json_object_get(root, "InterlaceDetected");
    assert_true(json_is_boolean(answer));
    const bool detected = json_is_true(answer);
    json_decref(root);
    free(text);
    hb_title_close(&title);
    return detected;
}

static void the_pictures_decide(void **state)
{
    (void)state;
    for (const char *flag = "pt"; *flag; flag++) {
        for (int combed = 0; combed <= 1; combed++) {
            assert_int_equal(is_detected(*flag, combed, 0), combed);
            assert_int_equal(is_detected(*flag, combed, HB_SCAN_FIND_CROP), combed);
            assert_int_equal(is_detected(*flag, combed, HB_SCAN_DETECT_INTERLACE), combed);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = { cmocka_unit_test(the_pictures_decide) };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
