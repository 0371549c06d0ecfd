#include "libhb/engine/segment/encode.h"

#include "libhb/base/hash.h"
#include "libhb/base/log.h"
#include "libhb/engine/segment/statistics.h"

#include <stdlib.h>
#include <string.h>

/* A filter may need the frame before the segment, and a keyframe may be damaged or only a recovery point. Decoding then
 * starts this much earlier, and at last from the start of the file. */
static const int64_t run_ups_us[] = { 0, 5000, 2000000, 30000000, HB_TIME_END };

static char *file_path(const hb_segment_setup_t *setup, const hb_segment_task_t *task)
{
    return hb_store_path(setup->store, task->segment.index, task->pass == HB_PASS_FIRST ? "first.segment" : "segment");
}

char *hb_segment_statistics_path(const hb_segment_setup_t *setup, const hb_segment_task_t *task)
{
    return hb_store_path(setup->store, task->segment.index, "statistics");
}

static uint64_t file_key(const hb_segment_setup_t *setup, const hb_segment_task_t *task)
{
    const hb_segment_t *segment = &task->segment;
    const int64_t parts[] = { segment->span.start, segment->span.end, (int64_t)segment->source_hash, task->pass,
                              task->bitrate_kbps };
    uint64_t key = setup->key;
    for (size_t i = 0; i < HB_COUNT(parts); i++)
        key = hb_hash_number(key, parts[i]);
    return key;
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
    char *path = file_path(setup, task), *statistics = hb_segment_statistics_path(setup, task);
    hb_status_t status = path && statistics
                             ? hb_segment_file_verify(path, file_key(setup, task), visit, opaque, summary, error)
                             : hb_fail_memory(error);
    if (status == HB_OK && task->pass == HB_PASS_FIRST && hb_statistics_hash(statistics) != summary->companion_hash)
        status = hb_fail(error, HB_ERR_INCOMPLETE, "%s is damaged", statistics);
    free(path);
    free(statistics);
    return status;
}

static hb_status_t check_parameter_sets(const hb_segment_setup_t *setup, const hb_segment_task_t *task,
                                        const AVCodecParameters *own, hb_error_t *error)
{
    const AVCodecParameters *shared = setup->codec;
    if (task->pass == HB_PASS_FIRST || (own->extradata_size == shared->extradata_size &&
                                        memcmp(own->extradata, shared->extradata, own->extradata_size) == 0))
        return HB_OK;
    return hb_fail(error, HB_ERR_FAILED,
                   "with these settings x264 makes segments that cannot be joined; use --no-segments");
}

static hb_status_t assemble(const hb_segment_setup_t *setup, const hb_segment_task_t *task, const hb_video_part_t *part,
                            hb_segment_file_t *file, hb_runner_t *runner, hb_error_t *error)
{
    hb_outputs_t outputs = { 0 };
    HB_TRY(hb_add_video_pipeline(runner, setup->context, part, &outputs, error));
    hb_pipeline_t pipeline = { runner, outputs.ends[0] };
    hb_status_t status = check_parameter_sets(setup, task, outputs.tracks[0].codec, error);
    hb_outputs_clear(&outputs);
    HB_TRY(status);

    hb_work_t *writer;
    HB_TRY(hb_segment_writer_open(file, &writer, error));
    return hb_pipeline_append(&pipeline, HB_PACKET_FIFO, writer, error);
}

static hb_status_t run_pipeline(const hb_segment_setup_t *setup, const hb_segment_task_t *task,
                                const hb_video_part_t *part, hb_segment_file_t *file, hb_error_t *error)
{
    hb_runner_t *runner = hb_runner_create();
    hb_status_t status = runner ? assemble(setup, task, part, file, runner, error) : hb_fail_memory(error);
    if (status == HB_OK)
        status = hb_team_start(setup->context->team, runner, error);
    if (status == HB_OK)
        status = hb_team_wait(setup->context->team, runner, error);
    hb_runner_close(&runner);
    return status;
}

static hb_status_t try_encoding(const hb_segment_setup_t *setup, const hb_segment_task_t *task,
                                const hb_video_part_t *part, hb_segment_summary_t *summary, hb_error_t *error)
{
    char *path = file_path(setup, task);
    hb_segment_file_t *file = NULL;
    hb_status_t status =
        path ? hb_segment_file_create(path, file_key(setup, task), &file, error) : hb_fail_memory(error);
    if (status == HB_OK)
        status = run_pipeline(setup, task, part, file, error);

    if (status == HB_OK && !part->tally->started_late) {
        uint64_t statistics_hash = task->pass == HB_PASS_FIRST ? hb_statistics_hash(part->encoder.statistics) : 0;
        status = hb_segment_file_finish(file, part->tally->glitches, statistics_hash, error);
        *summary = hb_segment_file_summary(file);
    }
    hb_segment_file_close(&file);
    free(path);
    return status;
}

hb_status_t hb_segment_encode(const hb_segment_setup_t *setup, const hb_segment_task_t *task, hb_tally_t *tally,
                              hb_segment_summary_t *summary, hb_error_t *error)
{
    char *statistics = hb_segment_statistics_path(setup, task);
    if (!statistics)
        return hb_fail_memory(error);
    hb_video_part_t part = {
        .span = task->segment.span,
        .extra_keyframe = task->extra_keyframe,
        .decoder_threads = setup->decoder_threads,
        .tally = tally,
        .encoder = {
            .threads = setup->encoder_threads,
            .stitchable = true,
            .level = setup->traits.level,
            .omit_banner = task->segment.index > 0,
            .quiet = task->segment.index > 0 || task->pass == HB_PASS_SECOND,
            .vbv_fill = task->vbv_fill,
            .pass = task->pass,
            .statistics = statistics,
            .bitrate_kbps = task->bitrate_kbps,
        },
    };

    hb_status_t status = HB_OK;
    for (size_t i = 0; i < HB_COUNT(run_ups_us); i++) {
        part.run_up_us = run_ups_us[i];
        hb_tally_reset(tally);
        status = try_encoding(setup, task, &part, summary, error);
        if (status != HB_OK || !tally->started_late)
            break;
        hb_log(HB_LOG_VERBOSE, "segment %d has to be decoded from further back", task->segment.index);
    }
    free(statistics);
    return status;
}
