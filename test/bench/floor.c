/* The floor under any transcoder: x264 alone, fed finished pictures from memory, in several instances at once.
 * It does nothing else, so the time of the process is the figure. */
#include <stdint.h>

#include <x264.h>

#include <fcntl.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>

#define MAX_INSTANCES 256
#define FRAME_RATE    60

typedef struct work {
    x264_param_t param;
    uint8_t *pictures; /* NV12, shown over and over. */
    size_t picture_size, picture_count;
    int frames; /* For each instance. */
} work_t;

static bool encode_all(x264_t *x264, const work_t *work)
{
    const int width = work->param.i_width;
    x264_picture_t input, output;
    x264_nal_t *units;
    int unit_count;
    x264_picture_init(&input);
    input.img = (x264_image_t){ .i_csp = X264_CSP_NV12, .i_plane = 2, .i_stride = { width, width } };

    for (int i = 0; i < work->frames || x264_encoder_delayed_frames(x264) > 0; i++) {
        input.i_pts = i;
        input.img.plane[0] = work->pictures + i % work->picture_count * work->picture_size;
        input.img.plane[1] = input.img.plane[0] + (size_t)width * work->param.i_height;
        if (x264_encoder_encode(x264, &units, &unit_count, i < work->frames ? &input : NULL, &output) < 0)
            return false;
    }
    return true;
}

/* Returns NULL on failure. */
static void *run_instance(void *argument)
{
    const work_t *work = argument;
    x264_param_t param = work->param;
    x264_t *x264 = x264_encoder_open(&param);
    bool succeeded = x264 && encode_all(x264, work);
    if (x264)
        x264_encoder_close(x264);
    return succeeded ? argument : NULL;
}

static bool map_pictures(const char *path, work_t *work)
{
    struct stat file;
    int fd = open(path, O_RDONLY);
    if (fd < 0 || fstat(fd, &file) != 0)
        return false;
    work->picture_size = (size_t)work->param.i_width * work->param.i_height * 3 / 2;
    work->picture_count = file.st_size / work->picture_size;
    work->pictures = mmap(NULL, file.st_size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, fd, 0);
    return work->picture_count > 0 && work->pictures != MAP_FAILED;
}

static int number(const char *text)
{
    return (int)strtol(text, NULL, 10);
}

static int fail(const char *message)
{
    fprintf(stderr, "floor: %s\n", message);
    return 1;
}

int main(int argc, char **argv)
{
    static work_t work;
    if (argc != 9 || x264_param_default_preset(&work.param, argv[4], NULL) < 0)
        return fail("usage: floor NV12_FILE WIDTH HEIGHT PRESET CRF INSTANCES THREADS_EACH FRAMES_EACH");

    const int instances = number(argv[6]);
    work.param.i_width = number(argv[2]);
    work.param.i_height = number(argv[3]);
    work.param.rc.f_rf_constant = (float)number(argv[5]);
    work.param.i_threads = number(argv[7]);
    work.param.i_log_level = X264_LOG_ERROR;
    work.param.b_vfr_input = 0;
    work.param.i_fps_num = work.param.i_keyint_min = FRAME_RATE;
    work.param.i_keyint_max = 10 * FRAME_RATE;
    work.frames = number(argv[8]);
    if (instances < 1 || instances > MAX_INSTANCES || work.param.i_width < 2 || work.param.i_height < 2)
        return fail("the size or the number of instances is out of range");
    if (!map_pictures(argv[1], &work))
        return fail("cannot read a picture from the file");

    pthread_t threads[MAX_INSTANCES];
    for (int i = 0; i < instances; i++) {
        if (pthread_create(&threads[i], NULL, run_instance, &work) != 0)
            return fail("cannot start a thread");
    }
    int failures = 0;
    for (int i = 0; i < instances; i++) {
        void *result;
        pthread_join(threads[i], &result);
        failures += !result;
    }
    return failures ? fail("x264 failed") : 0;
}
