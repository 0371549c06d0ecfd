/* A file's video through NVDEC, scaled to 1080p, sharpened 7x7 and in host memory: all of a job but the encoder. */
#include "libhb/base/log.h"
#include "libhb/base/thread.h"
#include "libhb/codec/video_decoding.h"
#include "libhb/container/demuxer.h"
#include "test/support/compute.h"

#include <stdio.h>
#include <time.h>

#define PACKETS       300 /* For each pipeline. */
#define MAX_PIPELINES 6

typedef struct pipeline {
    const hb_title_t *title;
    hb_compute_t *compute;
    hb_chain_t *chain;
    int64_t frames, glitches;
    int64_t start_ns, first_picture_ns, closing_ns;
    hb_status_t status;
    hb_error_t error;
} pipeline_t;

static void print_message(void *opaque, hb_log_level_t level, const char *message)
{
    (void)opaque, (void)level;
    fprintf(stderr, "%s\n", message);
}

static hb_status_t collect(pipeline_t *self, hb_error_t *error)
{
    hb_buffer_t *output;
    HB_TRY(hb_chain_collect(self->chain, &output, error));
    hb_buffer_close(&output);
    if (self->frames++ == 0)
        self->first_picture_ns = hb_clock_ns() - self->start_ns;
    return HB_OK;
}

static hb_status_t filter(void *opaque, hb_buffer_t *picture, hb_error_t *error)
{
    pipeline_t *self = opaque;
    hb_step_t steps[2];
    scale_and_sharpen(steps, 1920, 1080);
    if (!self->chain && hb_chain_open(self->compute, &picture->picture.shape, steps, 2, &self->chain, error) != HB_OK) {
        hb_buffer_close(&picture);
        return HB_ERR_FAILED;
    }
    HB_TRY(hb_chain_submit(self->chain, picture, error));
    return hb_chain_is_full(self->chain) ? collect(self, error) : HB_OK;
}

static void *run_pipeline(void *argument)
{
    pipeline_t *self = argument;
    const hb_title_video_t *video = &self->title->video;
    const hb_demuxer_params_t source = { .path = self->title->path, .stream_index = video->track.stream_index };
    const hb_video_decoding_params_t params = {
        .video = video,
        .hardware = hb_compute_hardware(self->compute, video),
        .history_limit = SIZE_MAX,
        .handler = filter,
        .opaque = self,
        .glitches = &self->glitches,
    };
    hb_demuxer_t *demuxer = NULL;
    hb_video_decoding_t *decoding = NULL;
    hb_error_t *error = &self->error;
    hb_status_t status = hb_demuxer_open(&source, &demuxer, error);
    self->start_ns = hb_clock_ns();
    if (status == HB_OK)
        status = hb_video_decoding_open(&params, &decoding, error);
    for (int i = 0, more = true; more && status == HB_OK; i++) {
        AVPacket *packet = NULL;
        if (i == PACKETS || (status = hb_demuxer_read(demuxer, &packet, error)) == HB_OK)
            status = hb_video_decoding_feed(decoding, packet, error);
        more = packet != NULL;
        av_packet_free(&packet);
    }
    while (status == HB_OK && self->chain && hb_chain_pending(self->chain) > 0)
        status = collect(self, error);

    self->closing_ns = -hb_clock_ns();
    hb_chain_close(&self->chain);
    hb_video_decoding_close(&decoding);
    self->closing_ns += hb_clock_ns();
    hb_demuxer_close(&demuxer);
    self->status = status;
    return NULL;
}

static json_int_t count_of(hb_compute_t *compute, const char *key)
{
    json_t *stats = hb_compute_stats(compute);
    const json_int_t count = json_integer_value(json_object_get(stats, key));
    json_decref(stats);
    return count;
}

static hb_status_t print_row(const hb_title_t *title, hb_compute_t *compute, int count, hb_error_t *error)
{
    pipeline_t pipelines[MAX_PIPELINES], sum = { 0 };
    pthread_t threads[MAX_PIPELINES];
    const json_int_t decoded = count_of(compute, "HardwareFrames"), fetched = count_of(compute, "HardwareDownloads");
    const int64_t start_ns = hb_clock_ns();
    const clock_t start_cpu = clock();
    int started = 0;
    for (; started < count; started++) {
        pipelines[started] = (pipeline_t){ .title = title, .compute = compute };
        if ((sum.status = hb_thread_start(&threads[started], "pipeline", run_pipeline, &pipelines[started], error)))
            break;
    }
    for (int i = 0; i < started; i++) {
        pthread_join(threads[i], NULL);
        sum.frames += pipelines[i].frames;
        sum.first_picture_ns += pipelines[i].first_picture_ns;
        sum.closing_ns += pipelines[i].closing_ns;
        if (pipelines[i].status != HB_OK)
            sum.status = hb_fail(error, pipelines[i].status, "%s", pipelines[i].error.message);
    }
    HB_TRY(sum.status);
    if (count_of(compute, "HardwareFrames") - decoded != sum.frames)
        return hb_fail(error, HB_ERR_STARTUP, "NVDEC did not decode every frame");

    const double frames = (double)sum.frames;
    printf("| %d | %.0f | %.2f | %.0f | %.0f | %lld |\n", count, frames * 1e9 / (double)(hb_clock_ns() - start_ns),
           1e3 * (double)(clock() - start_cpu) / CLOCKS_PER_SEC / frames, (double)sum.first_picture_ns / 1e6 / count,
           (double)sum.closing_ns / 1e6 / count, count_of(compute, "HardwareDownloads") - fetched);
    return HB_OK;
}

int main(int argc, char **argv)
{
    hb_log_set_callback(print_message, NULL, HB_LOG_WARNING);
    hb_error_t error;
    hb_title_t *title = NULL;
    hb_compute_t *compute = NULL;
    hb_status_t status =
        argc == 2 ? hb_title_scan(argv[1], 0, &title, &error) : hb_fail(&error, HB_ERR_INVALID, "name one file");
    if (status == HB_OK)
        status = hb_compute_open(&(hb_job_compute_t){ HB_BACKEND_OPENCL, -1, HB_HW_DECODE_NVDEC }, &compute, &error);
    if (status == HB_OK && !hb_compute_hardware(compute, &title->video))
        status = hb_fail(&error, HB_ERR_STARTUP, "there is no NVDEC for this file");

    /* The first row of each count also allocates what the second reuses. */
    static const int counts[] = { 1, 1, MAX_PIPELINES, MAX_PIPELINES };
    puts(
        "| Pipelines | frames a second | process CPU, ms a frame | ms to the first picture | ms to close | through the "
        "host |\n|---:|---:|---:|---:|---:|---:|");
    for (size_t i = 0; i < HB_COUNT(counts) && status == HB_OK; i++)
        status = print_row(title, compute, counts[i], &error);
    hb_compute_close(&compute);
    hb_title_close(&title);

    if (status == HB_ERR_STARTUP)
        printf("| skipped: %s | | | | | |\n", error.message);
    else if (status != HB_OK)
        fprintf(stderr, "decode: %s\n", error.message);
    return status != HB_OK && status != HB_ERR_STARTUP;
}
