#include "libhb/engine/segment/encode.h"

#include "libhb/base/hash.h"
#include "libhb/base/log.h"
#include "libhb/base/resources.h"
#include "libhb/engine/segment/writer.h"

#include <libavutil/random_seed.h>

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

/* A filter may need the frame before the segment, and a keyframe may be damaged or only a recovery point. Decoding then
 * starts this much earlier, and at last from the start of the file. */
static const int64_t run_ups_us[] = { 0, 5000, 2000000, 30000000, HB_TIME_END };
#define RUN_UP_FOR_SHARED_TIMES 2

/* x264 steers the decoder's buffer towards half full, so that is about how the segment before will leave it. */
#define VBV_FILL_AT_JOIN 0.5

/* One try at a segment. */
typedef struct attempt {
    const hb_segment_setup_t *setup;
    const hb_segment_task_t *task;
    hb_video_part_t part;
    size_t run_up; /* In run_ups_us. */
    hb_segment_file_t *file;
    hb_segment_ending_t ending;
} attempt_t;

static char *file_path(const hb_segment_setup_t *setup, const hb_segment_task_t *task)
{
    return hb_store_path(setup->store, task->segment.index, task->pass == HB_PASS_FIRST ? "first.segment" : "segment");
}

static char *statistics_path(const hb_segment_setup_t *setup, const hb_segment_task_t *task)
{
    return hb_store_path(setup->store, task->segment.index, "statistics");
}

/* The encoders write their statistics in place, so each of those that may be at one segment needs a name of its own. */
static bool has_own_statistics(const hb_segment_setup_t *setup, const hb_segment_task_t *task)
{
    return setup->is_shared && task->pass == HB_PASS_FIRST;
}

static char *own_statistics_path(const hb_segment_setup_t *setup, const hb_segment_task_t *task)
{
    char kind[32];
    snprintf(kind, sizeof kind, "statistics-%08" PRIx32 "%08" PRIx32, av_get_random_seed(), av_get_random_seed());
    return hb_store_path(setup->store, task->segment.index, kind);
}

hb_status_t hb_segment_setup_probe(hb_segment_setup_t *setup, hb_error_t *error)
{
    const hb_context_t *context = setup->context;
    setup->codec = avcodec_parameters_alloc();
    if (!setup->codec)
        return hb_fail_memory(error);
    return hb_video_encoder_probe(&context->job->video, &context->video, setup->codec, &setup->traits, error);
}

hb_status_t hb_segment_demand(const hb_segment_setup_t *setup, const hb_segment_task_t *task,
                              const hb_segment_summary_t *summary, hb_demand_t *demand, hb_error_t *error)
{
    *demand = (hb_demand_t){ .seconds =
                                 (double)(summary->end - summary->start) * av_q2d(setup->context->timeline.time_base) };
    char *path = statistics_path(setup, task);
    const hb_status_t status = path ? hb_statistics_read(path, demand, error) : hb_fail_memory(error);
    free(path);
    return status;
}

hb_segment_task_t hb_second_pass_task(const hb_segment_t *segment, const hb_demand_t *demand)
{
    return (hb_segment_task_t){
        .segment = *segment,
        /* x264 refuses the statistics of no frames, which is what a long stretch of damage leaves. */
        .pass = demand->seconds > 0 ? HB_PASS_SECOND : HB_PASS_ONLY,
        .bitrate_kbps = demand->kbps,
    };
}

static uint64_t file_key(const hb_segment_setup_t *setup, const hb_segment_task_t *task)
{
    const hb_segment_t *segment = &task->segment;
    const int64_t parts[] = { segment->span.start, segment->span.end, (int64_t)segment->source_hash, task->pass,
                              task->bitrate_kbps };
    uint64_t key = setup->key;
    for (size_t i = 0; i < HB_COUNT(parts); i++)
        key = hb_hash_number(key, parts[i]);

    /* The job's key has the target size in place of the rate, so that a first pass serves every correction. */
    const hb_job_video_t *video = &setup->context->job->video;
    const bool takes_jobs_rate = video->target_bytes && task->pass != HB_PASS_FIRST && task->bitrate_kbps == 0;
    return takes_jobs_rate ? hb_hash_number(key, video->bitrate_kbps) : key;
}

hb_status_t hb_segment_open(const hb_segment_setup_t *setup, const hb_segment_task_t *task, hb_segment_file_t **file,
                            hb_error_t *error)
{
    char *path = file_path(setup, task);
    hb_status_t status = path ? hb_segment_file_open(path, file_key(setup, task), file, error) : hb_fail_memory(error);
    free(path);
    return status;
}

hb_status_t hb_segment_verify(const hb_segment_setup_t *setup, const hb_segment_task_t *task,
                              void (*visit)(void *opaque, const AVPacket *packet), void *opaque,
                              hb_segment_summary_t *summary, hb_error_t *error)
{
    char *path = file_path(setup, task), *statistics = statistics_path(setup, task);
    hb_status_t status = path && statistics
                             ? hb_segment_file_verify(path, file_key(setup, task), visit, opaque, summary, error)
                             : hb_fail_memory(error);
    uint64_t hash = 0;
    if (status == HB_OK && task->pass == HB_PASS_FIRST)
        status = hb_statistics_hash(statistics, &hash, error);
    if (status == HB_OK && task->pass == HB_PASS_FIRST && hash != summary->companion_hash)
        status = hb_fail(error, HB_ERR_INCOMPLETE, "%s is damaged", statistics);
    free(path);
    free(statistics);
    return status;
}

static hb_status_t check_parameter_sets(const hb_segment_setup_t *setup, const hb_segment_task_t *task,
                                        const AVCodecParameters *own, hb_error_t *error)
{
    const AVCodecParameters *shared = setup->codec;
    const int size = hb_video_parameter_sets_size(shared);
    if (task->pass == HB_PASS_FIRST ||
        (hb_video_parameter_sets_size(own) == size && memcmp(own->extradata, shared->extradata, size) == 0))
        return HB_OK;
    return hb_fail(error, HB_ERR_FAILED,
                   "with these settings %s makes segments that cannot be joined; use --no-segments",
                   setup->context->job->video.encoder->name);
}

static hb_status_t open_writer(void *opaque, const AVCodecParameters *codec, hb_work_t **writer, hb_error_t *error)
{
    attempt_t *attempt = opaque;
    HB_TRY(check_parameter_sets(attempt->setup, attempt->task, codec, error));
    const bool is_h264 = attempt->setup->codec->codec_id == AV_CODEC_ID_H264;
    return hb_segment_writer_open(attempt->file, is_h264 ? &attempt->ending : NULL, writer, error);
}

static hb_status_t run_attempt(attempt_t *attempt, const char *path, hb_error_t *error)
{
    attempt->ending = (hb_segment_ending_t){ 0 };
    hb_segment_file_close(&attempt->file);
    /* Whatever is there is of no use, and takes room; unless another process has just put it there. */
    if (!attempt->setup->is_shared)
        unlink(path);
    HB_TRY(hb_segment_file_create(path, file_key(attempt->setup, attempt->task), &attempt->file, error));
    if (attempt->task->pass == HB_PASS_FIRST)
        HB_TRY(hb_statistics_remove(attempt->part.encoder.statistics, error));

    HB_TRY(hb_run_video_part(attempt->setup->context, &attempt->part, open_writer, attempt, error));
    return hb_source_stamp_check(&attempt->setup->source, error);
}

/* Prepares another try, if this one's result will not do. */
static bool amend_attempt(attempt_t *attempt)
{
    const hb_segment_task_t *task = attempt->task;
    hb_video_part_t *part = &attempt->part;
    if (part->tally->started_late && attempt->run_up + 1 < HB_COUNT(run_ups_us)) {
        hb_log(HB_LOG_VERBOSE, "segment %d has to be decoded from further back", task->segment.index);
        part->run_up_us = run_ups_us[++attempt->run_up];
        return true;
    }

    /* A second pass takes its picture types from the first. */
    if (hb_ending_spoils_join(&attempt->ending) && !task->segment.is_last && task->pass != HB_PASS_SECOND &&
        part->extra_keyframe == 0 && attempt->ending.last_other_pts > 0) {
        hb_log(HB_LOG_VERBOSE, "segment %d is encoded again: it ends as the next begins", task->segment.index);
        part->extra_keyframe = attempt->ending.last_other_pts;
        return true;
    }
    return false;
}

static hb_status_t publish_unless_beaten(attempt_t *attempt, uint64_t statistics_hash, hb_error_t *error)
{
    hb_segment_summary_t summary;
    hb_status_t status = hb_segment_verify(attempt->setup, attempt->task, NULL, NULL, &summary, error);
    if (status != HB_ERR_INCOMPLETE)
        return status;
    char *path = statistics_path(attempt->setup, attempt->task);
    status = path ? hb_statistics_rename(attempt->part.encoder.statistics, path, error) : hb_fail_memory(error);
    free(path);
    HB_TRY(status);
    return hb_segment_file_finish(attempt->file, attempt->part.tally->glitches, statistics_hash, error);
}

/* A first pass is several files, and with VBV no two runs of it are alike. So the first to finish stands, and second
 * passes can rely on it. */
static hb_status_t publish_first_pass(attempt_t *attempt, uint64_t statistics_hash, hb_error_t *error)
{
    char *path = hb_store_path(attempt->setup->store, attempt->task->segment.index, "statistics.lock");
    const int lock = path ? open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0666) : -1;
    free(path);
    if (lock >= 0)
        flock(lock, LOCK_EX);
    const hb_status_t status = publish_unless_beaten(attempt, statistics_hash, error);
    if (lock >= 0)
        close(lock);
    return status;
}

static hb_status_t encode_to_file(attempt_t *attempt, const char *path, hb_segment_summary_t *summary,
                                  hb_error_t *error)
{
    do
        HB_TRY(run_attempt(attempt, path, error));
    while (amend_attempt(attempt));

    const hb_video_part_t *part = &attempt->part;
    uint64_t statistics_hash = 0;
    if (attempt->task->pass == HB_PASS_FIRST) {
        const AVCodecParameters *codec = attempt->setup->codec;
        if (codec->codec_id == AV_CODEC_ID_H264 || codec->codec_id == AV_CODEC_ID_HEVC)
            HB_TRY(
                hb_statistics_check(part->encoder.statistics, part->tally->frames, codec->width, codec->height, error));
        HB_TRY(hb_statistics_hash(part->encoder.statistics, &statistics_hash, error));
    }
    HB_TRY(has_own_statistics(attempt->setup, attempt->task)
               ? publish_first_pass(attempt, statistics_hash, error)
               : hb_segment_file_finish(attempt->file, part->tally->glitches, statistics_hash, error));
    *summary = hb_segment_file_summary(attempt->file);
    return HB_OK;
}

double hb_segment_vbv_fill(const hb_segment_setup_t *setup, const hb_segment_task_t *task)
{
    if (task->vbv_fill > 0)
        return task->vbv_fill;
    return task->segment.index > 0 ? VBV_FILL_AT_JOIN : setup->traits.vbv_fill;
}

hb_status_t hb_segment_encode(const hb_segment_setup_t *setup, const hb_segment_task_t *task, hb_tally_t *tally,
                              hb_segment_summary_t *summary, hb_error_t *error)
{
    char *path = file_path(setup, task);
    char *statistics = (has_own_statistics(setup, task) ? own_statistics_path : statistics_path)(setup, task);
    attempt_t attempt = { .setup = setup,
                          .task = task,
                          .run_up = task->segment.needs_run_up ? RUN_UP_FOR_SHARED_TIMES : 0 };
    attempt.part = (hb_video_part_t){
        .span = task->segment.span,
        .run_up_us = run_ups_us[attempt.run_up],
        .landmarks = task->segment.landmarks,
        .decoder_threads = setup->decoder_threads,
        .tally = tally,
        .encoder = {
            .threads = setup->encoder_threads,
            .stitchable = true,
            .level = setup->traits.level,
            .continues = task->segment.index > 0,
            .vbv_fill = hb_segment_vbv_fill(setup, task),
            .pass = task->pass,
            .statistics = statistics,
            .bitrate_kbps = task->bitrate_kbps,
        },
    };

    hb_status_t status = path && statistics ? encode_to_file(&attempt, path, summary, error) : hb_fail_memory(error);
    hb_segment_file_close(&attempt.file);
    if (statistics && has_own_statistics(setup, task))
        hb_statistics_remove(statistics, &(hb_error_t){ 0 });
    free(statistics);
    free(path);
    return status;
}
