/* What the tests that are clients of the public API share: a folder of their own, with a small source in it. */
#ifndef TEST_UNIT_CLIENT_SUPPORT_H
#define TEST_UNIT_CLIENT_SUPPORT_H

#include <handbrake/handbrake.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Frame N of the source is flat, at level FIRST_LEVEL + N, so a lossless output shows which frames it holds. */
enum {
    SIZE = 64,
    RATE = 25,
    FRAMES = 100,
    FIRST_LEVEL = 50,
    TICKS_PER_FRAME = 90000 / RATE,
};

#define SOURCE "source.y4m"

/* Many seconds of work, so that it is still going when it is cancelled. */
static const char slow[] =
    "{ \"VideoPreset\": \"placebo\", \"PictureForceWidth\": 1920, \"PictureForceHeight\": 1920 }";

typedef struct fixture {
    char folder[PATH_MAX];
    hb_title_t *title;
} fixture_t;

#define assert_status(call, status, error)                                                                             \
    do {                                                                                                               \
        hb_status_t actual = (call);                                                                                   \
        if (actual != (status))                                                                                        \
            fail_msg("%s gave %d: %s", #call, actual, actual == HB_OK ? "" : (error).message);                         \
    } while (0)

static void write_source(void)
{
    FILE *file = fopen(SOURCE, "wb");
    assert_non_null(file);
    fprintf(file, "YUV4MPEG2 W%d H%d F%d:1 Ip A1:1 C420mpeg2\n", SIZE, SIZE, RATE);
    uint8_t picture[SIZE * SIZE * 3 / 2];
    memset(picture, 128, sizeof picture);
    for (int i = 0; i < FRAMES; i++) {
        memset(picture, FIRST_LEVEL + i, SIZE * SIZE);
        fputs("FRAME\n", file);
        assert_int_equal(fwrite(picture, sizeof picture, 1, file), 1);
    }
    assert_int_equal(fclose(file), 0);
}

/* Each test runs in an empty folder of its own. */
static int set_up(void **state)
{
    fixture_t *fixture = *state = test_calloc(1, sizeof *fixture);
    const char *parent = getenv("TMPDIR");
    snprintf(fixture->folder, sizeof fixture->folder, "%s/downshift-run-XXXXXX", parent ? parent : P_tmpdir);
    assert_non_null(mkdtemp(fixture->folder));
    assert_int_equal(chdir(fixture->folder), 0);
    write_source();
    hb_error_t error;
    assert_status(hb_title_scan(SOURCE, 0, &fixture->title, &error), HB_OK, error);
    return 0;
}

/* Empties the test's folder, and gives the number of files that there were, hidden ones included. */
static int remove_files(const fixture_t *fixture)
{
    DIR *folder = opendir(fixture->folder);
    if (!folder)
        return -1;
    int count = 0;
    for (const struct dirent *entry; (entry = readdir(folder));)
        count += unlinkat(dirfd(folder), entry->d_name, 0) == 0;
    closedir(folder);
    return count;
}

static int tear_down(void **state)
{
    fixture_t *fixture = *state;
    hb_title_close(&fixture->title);
    remove_files(fixture);
    int result = chdir("/") == 0 ? rmdir(fixture->folder) : -1;
    test_free(fixture);
    return result;
}

#endif
