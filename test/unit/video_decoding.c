/* However hardware and software take turns, the pictures are those of software alone. */
#include "libhb/codec/video_decoding.h"

#include "libhb/base/ffmpeg.h"
#include "libhb/base/hash.h"
#include "libhb/base/log.h"
#include "test/support/fake_hardware.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#define WIDTH       96
#define HEIGHT      72 /* Coded as more, and cropped. */
#define FRAMES      48
#define MAX_PACKETS (3 * FRAMES)
#define NEVER       MAX_PACKETS
#define IN_FLIGHT   3

typedef struct encoding {
    const char *encoder, *options;
} encoding_t;

/* Open GOPs, with reordering. */
static const encoding_t h264 = { "libx264", "x264-params=keyint=10:open-gop=1:b-adapt=0:bframes=3:scenecut=0" };
static const encoding_t hevc = { "libx265",
                                 "x265-params=keyint=10:min-keyint=10:b-adapt=0:bframes=3:log-level=none:pools=none" };
static const encoding_t vp9 = { "libvpx-vp9", "g=10,cpu-used=8" };

typedef struct stream {
    hb_title_video_t video;
    AVPacket *packets[MAX_PACKETS];
    int count;
} stream_t;

typedef struct trial {
    int ready_at; /* The packet before which the hardware starts; -1 for before the decoder opens. */
    int failing_take, dying_fetch, hanging_copy;
    bool cannot_attach;
    hb_frame_choice_t to_host;
    size_t history_limit;

    hb_hardware_t *hardware;
    hb_buffer_t *in_flight[IN_FLIGHT]; /* Oldest first. */
    uint64_t pictures[MAX_PACKETS];
    int count, on_device, warnings;
    int64_t glitches;
    int takes;
} trial_t;

static void paint(AVFrame *frame, int number)
{
    assert_int_equal(av_frame_make_writable(frame), 0);
    for (int plane = 0; plane < 3; plane++)
        for (int y = 0; y < (plane && frame->format != AV_PIX_FMT_YUV444P ? HEIGHT / 2 : HEIGHT); y++)
            for (int x = 0; x < frame->linesize[plane]; x++)
                frame->data[plane][y * frame->linesize[plane] + x] = (uint8_t)((x + number) * (y + plane) / 7);
    frame->pts = number;
}

/* Adds FRAMES frames. The parameter sets are in the first packet alone, where a later decoder would not see them. */
static void encode(stream_t *stream, const encoding_t *encoding, enum AVPixelFormat format, int width, int flags)
{
    const AVCodec *codec = avcodec_find_encoder_by_name(encoding->encoder);
    if (!codec)
        skip();
    AVCodecContext *context = avcodec_alloc_context3(codec);
    AVFrame *frame = av_frame_alloc();
    frame->format = context->pix_fmt = format;
    frame->width = context->width = width;
    frame->height = context->height = HEIGHT;
    context->time_base = stream->video.track.time_base = (AVRational){ 1, 25 };
    context->flags |= AV_CODEC_FLAG_GLOBAL_HEADER | flags;
    AVDictionary *options = NULL;
    assert_int_equal(av_dict_parse_string(&options, encoding->options, "=", ",", 0), 0);
    assert_int_equal(avcodec_open2(context, codec, &options), 0);
    av_dict_free(&options);
    assert_int_equal(av_frame_get_buffer(frame, 0), 0);

    const int first = stream->count;
    AVPacket *packet = av_packet_alloc();
    for (int i = 0; i <= FRAMES; i++) {
        paint(frame, first + i);
        assert_int_equal(avcodec_send_frame(context, i < FRAMES ? frame : NULL), 0);
        while (avcodec_receive_packet(context, packet) == 0)
            stream->packets[stream->count++] = av_packet_clone(packet);
    }
    AVPacket *opening = stream->packets[first];
    if (context->extradata_size > 0) {
        assert_int_equal(av_grow_packet(opening, context->extradata_size), 0);
        memmove(opening->data + context->extradata_size, opening->data, opening->size - context->extradata_size);
        memcpy(opening->data, context->extradata, context->extradata_size);
    }
    stream->video.track.codec->codec_type = AVMEDIA_TYPE_VIDEO;
    stream->video.track.codec->codec_id = codec->id;
    av_packet_free(&packet);
    av_frame_free(&frame);
    avcodec_free_context(&context);
}

/* Consumes `whole`. Every other picture is cropped, as the picture filter would. */
static void record(trial_t *trial, hb_buffer_t *whole)
{
    hb_buffer_t *buffer = hb_buffer_view(whole);
    const hb_shape_t shape = whole->picture.shape;
    if (trial->count % 2)
        buffer->picture = hb_picture_crop(&whole->picture, 6, 4, shape.width - 8, shape.height - 10);
    hb_buffer_close(&whole);

    if (hb_buffer_is_on_device(buffer)) {
        hb_buffer_t *copy = NULL;
        assert_int_equal(hb_hardware_fetch(trial->hardware, buffer, &copy, &(hb_error_t){ 0 }), HB_OK);
        hb_buffer_close(&buffer);
        buffer = copy;
        trial->on_device++;
    }
    uint64_t hash = hb_hash_number(0, buffer->pts);
    for (int component = 0; component < HB_COMPONENTS; component++) {
        const hb_samples_t samples = hb_samples_of(&buffer->picture, component);
        for (int y = 0; y < samples.height; y++)
            for (int x = 0; x < samples.width; x++)
                hash = hash * 31 + hb_sample_get(&samples, x, y);
    }
    assert_true(trial->count < MAX_PACKETS);
    trial->pictures[trial->count++] = hash;
    hb_buffer_close(&buffer);
}

/* As in a pipeline, a picture is fetched only once the decoder has moved on, or even closed. */
static hb_status_t queue(void *opaque, hb_buffer_t *buffer, hb_error_t *error)
{
    (void)error;
    trial_t *trial = opaque;
    if (trial->in_flight[0])
        record(trial, trial->in_flight[0]);
    for (int i = 0; i < IN_FLIGHT; i++)
        trial->in_flight[i] = i + 1 < IN_FLIGHT ? trial->in_flight[i + 1] : buffer;
    return HB_OK;
}

static void count_warning(void *opaque, hb_log_level_t level, const char *message)
{
    (void)level, (void)message;
    ((trial_t *)opaque)->warnings++;
}

static bool allocate(hb_allocator_t *self, hb_block_t *block)
{
    (void)self;
    return hb_host_allocate(block);
}

static void release(hb_allocator_t *self, hb_block_t *block)
{
    (void)self;
    hb_host_release(block);
}

static void close_hardware(void *hardware)
{
    hb_hardware_close(hardware);
}

static void run(const stream_t *stream, trial_t *trial, int64_t *hardware_frames)
{
    hb_allocator_t host = { .allocate = allocate, .release = release };
    hb_counters_t counters = { 0 };
    setenv("DOWNSHIFT_DEVICE_SECONDS", trial->hanging_copy ? "0.1" : "", 1);
    hb_watch_t *watch = hb_watch_create();
    trial->hardware = hb_hardware_create(&fake_hardware_class, true, watch, &host, &counters);
    fake_hardware_t *fake = (fake_hardware_t *)trial->hardware;
    fake->failing_take = trial->failing_take;
    fake->dying_fetch = trial->dying_fetch;
    fake->hanging_copy = trial->hanging_copy;
    fake->cannot_attach = trial->cannot_attach;
    hb_log_set_callback(count_warning, trial, HB_LOG_WARNING);
    if (trial->ready_at < 0)
        hb_hardware_start(trial->hardware, NULL);

    const hb_video_decoding_params_t params = {
        .video = &stream->video,
        .threads = 3,
        .hardware = trial->ready_at == NEVER ? NULL : trial->hardware,
        .to_host = trial->to_host,
        .history_limit = trial->history_limit ? trial->history_limit : SIZE_MAX,
        .handler = queue,
        .opaque = trial,
        .glitches = &trial->glitches,
    };
    hb_video_decoding_t *decoding;
    hb_error_t error;
    assert_int_equal(hb_video_decoding_open(&params, &decoding, &error), HB_OK);
    for (int i = 0; i <= stream->count; i++) {
        if (i == trial->ready_at)
            hb_hardware_start(trial->hardware, NULL);
        assert_int_equal(hb_video_decoding_feed(decoding, i < stream->count ? stream->packets[i] : NULL, &error),
                         HB_OK);
    }
    hb_video_decoding_close(&decoding);
    for (int i = 0; i < IN_FLIGHT; i++)
        queue(trial, NULL, &error);
    if (!trial->hanging_copy)
        trial->takes = fake->takes;
    fake->hanging_copy = 0;
    hb_watch_close(watch, close_hardware, &trial->hardware);
    while (hb_any_driver_is_stuck())
        poll(NULL, 0, 5);
    hb_log_set_callback(NULL, NULL, HB_LOG_WARNING);
    *hardware_frames = counters.hardware_frames;
}

static trial_t in_software(const stream_t *stream)
{
    trial_t software = { .ready_at = NEVER };
    run(stream, &software, &(int64_t){ 0 });
    assert_true(software.count >= FRAMES - 1);
    return software;
}

/* Gives the number of frames from the hardware. */
static int64_t compare(const stream_t *stream, const trial_t *software, trial_t trial, int warnings)
{
    int64_t hardware_frames;
    run(stream, &trial, &hardware_frames);
    assert_int_equal(trial.count, software->count);
    assert_memory_equal(trial.pictures, software->pictures, sizeof software->pictures);
    assert_int_equal(trial.glitches, software->glitches);
    assert_int_equal(trial.warnings, warnings);
    return hardware_frames;
}

static int64_t check(const stream_t *stream, trial_t trial, int warnings)
{
    const trial_t software = in_software(stream);
    return compare(stream, &software, trial, warnings);
}

static void take_turns_at_every_frame(stream_t *stream, const encoding_t *encoding)
{
    encode(stream, encoding, AV_PIX_FMT_YUV420P, WIDTH, 0);
    const trial_t software = in_software(stream);
    assert_int_equal(compare(stream, &software, (trial_t){ .ready_at = -1 }, 0), FRAMES);
    for (int i = 0; i < FRAMES; i++) {
        assert_true(compare(stream, &software, (trial_t){ .ready_at = i }, 0) >= FRAMES - i);
        assert_int_equal(compare(stream, &software, (trial_t){ .ready_at = -1, .failing_take = i + 1 }, 1), i);
    }
    /* Every picture is among those that are lost. */
    for (int i = 1; i <= FRAMES; i += 1 + IN_FLIGHT)
        assert_int_equal(compare(stream, &software, (trial_t){ .ready_at = -1, .dying_fetch = i }, 1), i + IN_FLIGHT);

    /* The pictures that software has already passed on are taken too, and then dropped. */
    trial_t late = { .ready_at = FRAMES / 2 };
    int64_t frames;
    run(stream, &late, &frames);
    for (int i = 0; i < late.takes; i++)
        assert_int_equal(compare(stream, &software, (trial_t){ .ready_at = FRAMES / 2, .failing_take = i + 1 }, 1),
                         HB_MAX(i - (late.takes - frames), 0));
}

static void h264_takes_turns(void **state)
{
    take_turns_at_every_frame(*state, &h264);
}

static void hevc_takes_turns(void **state)
{
    take_turns_at_every_frame(*state, &hevc);
}

static void vp9_takes_turns(void **state)
{
    take_turns_at_every_frame(*state, &vp9);
}

static void hardware_returns_after_a_part_that_it_cannot_take(void **state)
{
    encode(*state, &h264, AV_PIX_FMT_YUV420P, WIDTH, 0);
    encode(*state, &h264, AV_PIX_FMT_YUV444P, WIDTH, 0);
    encode(*state, &h264, AV_PIX_FMT_YUV420P, WIDTH / 2, 0);
    assert_in_range(check(*state, (trial_t){ .ready_at = -1 }, 0), 3 * FRAMES / 2, 2 * FRAMES);
}

static void damage_is_left_to_software_without_a_warning(void **state)
{
    stream_t *stream = *state;
    encode(stream, &h264, AV_PIX_FMT_YUV420P, WIDTH, 0);
    stream->packets[FRAMES / 3]->flags |= AV_PKT_FLAG_CORRUPT;
    assert_in_range(check(stream, (trial_t){ .ready_at = -1 }, 0), FRAMES / 2, FRAMES - 1);
}

static void pre_roll_is_never_shown(void **state)
{
    stream_t *stream = *state;
    encode(stream, &h264, AV_PIX_FMT_YUV420P, WIDTH, 0);
    encode(stream, &h264, AV_PIX_FMT_YUV420P, WIDTH, 0);
    for (int i = 0; i < stream->count; i++)
        stream->packets[i]->flags |= stream->packets[i]->pts < 14 ? AV_PKT_FLAG_DISCARD : 0;
    assert_int_equal(check(stream, (trial_t){ .ready_at = 12, .failing_take = 3 }, 1), 2);
}

static void check_frames_on_device(stream_t *stream, hb_frame_choice_t to_host, int expected)
{
    trial_t trial = { .ready_at = -1, .to_host = to_host };
    assert_int_equal(check(stream, trial, 0), FRAMES);
    run(stream, &trial, &(int64_t){ 0 });
    assert_int_equal(trial.on_device, expected);
}

static void interlaced_frames_come_to_the_host(void **state)
{
    encode(*state, &(encoding_t){ "libx264", "g=10" }, AV_PIX_FMT_YUV420P, WIDTH, AV_CODEC_FLAG_INTERLACED_DCT);
    check_frames_on_device(*state, HB_FLAGGED_FRAMES, 0);
    check_frames_on_device(*state, HB_NO_FRAMES, FRAMES);
    assert_int_equal(check(*state, (trial_t){ .ready_at = -1, .dying_fetch = 14, .to_host = HB_FLAGGED_FRAMES }, 1),
                     14);
}

static void progressive_frames_come_only_if_all_are_to(void **state)
{
    encode(*state, &h264, AV_PIX_FMT_YUV420P, WIDTH, 0);
    check_frames_on_device(*state, HB_FLAGGED_FRAMES, FRAMES);
    check_frames_on_device(*state, HB_ALL_FRAMES, 0);
}

static void a_gop_too_long_to_keep_goes_to_software(void **state)
{
    encode(*state, &(encoding_t){ "libx264", "g=100,sc_threshold=0" }, AV_PIX_FMT_YUV420P, WIDTH, 0);
    assert_in_range(check(*state, (trial_t){ .ready_at = -1, .history_limit = 16000 }, 0), 1, FRAMES - 1);
}

static void other_failures_give_one_warning(void **state)
{
    encode(*state, &h264, AV_PIX_FMT_YUV420P, WIDTH, 0);
    assert_int_equal(check(*state, (trial_t){ .ready_at = 15, .cannot_attach = true }, 1), 0);
    assert_int_equal(check(*state, (trial_t){ .ready_at = 15, .dying_fetch = 1 }, 1), 1 + IN_FLIGHT);
}

static void a_driver_that_hangs_gives_one_warning(void **state)
{
    encode(*state, &h264, AV_PIX_FMT_YUV420P, WIDTH, 0);
    /* Takes and fetches alternate by then. */
    for (int copy = 20; copy <= 21; copy++)
        assert_in_range(check(*state, (trial_t){ .ready_at = -1, .hanging_copy = copy }, 1), 0, copy);
}

static int set_up(void **state)
{
    hb_log_set_callback(NULL, NULL, HB_LOG_WARNING);
    stream_t *stream = *state = calloc(1, sizeof *stream);
    return stream && (stream->video.track.codec = avcodec_parameters_alloc()) ? 0 : -1;
}

static int tear_down(void **state)
{
    stream_t *stream = *state;
    for (int i = 0; i < stream->count; i++)
        av_packet_free(&stream->packets[i]);
    avcodec_parameters_free(&stream->video.track.codec);
    free(stream);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(h264_takes_turns, set_up, tear_down),
        cmocka_unit_test_setup_teardown(hevc_takes_turns, set_up, tear_down),
        cmocka_unit_test_setup_teardown(vp9_takes_turns, set_up, tear_down),
        cmocka_unit_test_setup_teardown(hardware_returns_after_a_part_that_it_cannot_take, set_up, tear_down),
        cmocka_unit_test_setup_teardown(damage_is_left_to_software_without_a_warning, set_up, tear_down),
        cmocka_unit_test_setup_teardown(pre_roll_is_never_shown, set_up, tear_down),
        cmocka_unit_test_setup_teardown(interlaced_frames_come_to_the_host, set_up, tear_down),
        cmocka_unit_test_setup_teardown(progressive_frames_come_only_if_all_are_to, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_gop_too_long_to_keep_goes_to_software, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_driver_that_hangs_gives_one_warning, set_up, tear_down),
        cmocka_unit_test_setup_teardown(other_failures_give_one_warning, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
