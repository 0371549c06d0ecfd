#include "libhb/engine/steps/sound.h"

#include "libhb/base/hash.h"
#include "libhb/engine/audio/pipelines.h"
#include "libhb/job/audio_settings.h"
#include "libhb/job/json.h"

#include <libavutil/intreadwrite.h>

/* A segment's file has no place for side data, which says where sound ends. So each piece of it goes before its packet
 * as a packet of its own. A tag leads the bytes of both: 0, or one more than the type of side data. */
#define TAG_BYTES 4

typedef struct sound_file {
    hb_work_t work;
    hb_segment_file_t *file;
    const hb_source_stamp_t *source;
    hb_tally_t *tally;
    AVRational time_base;
} sound_file_t;

static hb_status_t name_file(const hb_segment_setup_t *setup, int index, char **path, uint64_t *key, hb_error_t *error)
{
    const hb_context_t *context = setup->context;
    char *settings = hb_json_dump(hb_audio_job_json(context->job));
    if (!settings)
        return hb_fail_memory(error);
    *key = hb_hash_text(setup->source.hash, settings);
    free(settings);

    const int64_t facts[] = { index,
                              context->job->mux,
                              setup->source.size,
                              context->timeline.range.start_us,
                              context->timeline.range.end_us,
                              hb_has_short_segments(context->job) };
    for (size_t i = 0; i < HB_COUNT(facts); i++)
        *key = hb_hash_number(*key, facts[i]);
    *path = hb_store_path(setup->store, index, "sound.segment");
    return *path ? HB_OK : hb_fail_memory(error);
}

static hb_status_t write_piece(sound_file_t *self, const AVPacket *packet, uint32_t tag, const uint8_t *data,
                               size_t size, hb_error_t *error)
{
    AVPacket piece = *packet;
    piece.size = (int)(TAG_BYTES + size);
    if (!(piece.data = malloc(piece.size)))
        return hb_fail_memory(error);
    AV_WL32(piece.data, tag);
    if (size > 0)
        memcpy(piece.data + TAG_BYTES, data, size);
    const hb_status_t status = hb_segment_file_write(self->file, &piece, error);
    free(piece.data);
    return status;
}

static hb_status_t write_packet(hb_work_t *work, hb_buffer_t *input, hb_error_t *error)
{
    sound_file_t *self = (sound_file_t *)work;
    const AVPacket *packet = input->packet;
    for (int i = 0; i < packet->side_data_elems; i++) {
        const AVPacketSideData *side = &packet->side_data[i];
        HB_TRY(write_piece(self, packet, side->type + 1, side->data, side->size, error));
    }
    self->tally->encoded_us = av_rescale_q(HB_MAX(packet->pts, 0), self->time_base, AV_TIME_BASE_Q);
    return write_piece(self, packet, 0, packet->data, packet->size, error);
}

static hb_status_t finish_file(hb_work_t *work, hb_error_t *error)
{
    sound_file_t *self = (sound_file_t *)work;
    HB_TRY(hb_source_stamp_check(self->source, error));
    return hb_segment_file_finish(self->file, self->tally->glitches, 0, error);
}

/* Adds the file's next piece to `packet`, which has a buffer once it is whole. */
static hb_status_t read_piece(sound_file_t *self, AVPacket *packet, hb_error_t *error)
{
    AVPacket *piece;
    if (hb_segment_file_read(self->file, &piece, error) != HB_OK)
        return HB_ERR_FAILED;
    if (!piece) {
        self->tally->glitches += hb_segment_file_summary(self->file).glitches;
        hb_work_stop(&self->work);
        return HB_OK;
    }

    /* Packets are padded, and the file's hash catches one that is too short. */
    const uint32_t tag = AV_RL32(piece->data);
    const int size = HB_MAX(piece->size - TAG_BYTES, 0);
    uint8_t *data = tag > 0 ? av_packet_new_side_data(packet, (enum AVPacketSideDataType)(tag - 1), size)
                    : av_grow_packet(packet, size) >= 0 ? packet->data
                                                        : NULL;
    if (data)
        memcpy(data, piece->data + TAG_BYTES, size);
    packet->pts = piece->pts;
    packet->dts = piece->dts;
    packet->duration = piece->duration;
    packet->flags = piece->flags;
    packet->time_base = self->time_base;
    av_packet_free(&piece);
    return data ? HB_OK : hb_fail_memory(error);
}

static hb_status_t emit_packet(hb_work_t *work, hb_error_t *error)
{
    AVPacket *packet = av_packet_alloc();
    hb_status_t status = packet ? HB_OK : hb_fail_memory(error);
    while (status == HB_OK && !packet->buf && !hb_work_is_stopped(work))
        status = read_piece((sound_file_t *)work, packet, error);
    if (status == HB_OK && packet->buf)
        return hb_work_emit(work, hb_buffer_from_packet(packet), error);
    av_packet_free(&packet);
    return status;
}

static void close_file(hb_work_t *work)
{
    hb_segment_file_close(&((sound_file_t *)work)->file);
}

static const hb_work_class_t writer_class = {
    .name = "sound writer", .work = write_packet, .flush = finish_file, .close = close_file
};
static const hb_work_class_t reader_class = { .name = "sound reader", .produce = emit_packet, .close = close_file };

static hb_status_t open_stage(const hb_work_class_t *class, const hb_segment_setup_t *setup, int index,
                              AVRational time_base, hb_work_t **work, hb_error_t *error)
{
    sound_file_t *self = hb_work_create(class, sizeof *self);
    if (!self)
        return hb_fail_memory(error);
    self->source = &setup->source;
    self->tally = &setup->context->tally;
    self->time_base = time_base;

    char *path = NULL;
    uint64_t key;
    hb_status_t status = name_file(setup, index, &path, &key, error);
    if (status == HB_OK)
        status = (class->work ? hb_segment_file_create : hb_segment_file_open)(path, key, &self->file, error);
    free(path);
    return hb_work_opened(&self->work, status == HB_OK ? HB_OK : HB_ERR_FAILED, work);
}

static hb_status_t run_pipeline(const hb_segment_setup_t *setup, int index, hb_runner_t *runner, hb_outputs_t *outputs,
                                hb_error_t *error)
{
    hb_work_t *writer;
    HB_TRY(hb_add_audio_pipeline(runner, setup->context, index, outputs, error));
    HB_TRY(open_stage(&writer_class, setup, index, outputs->tracks[0].time_base, &writer, error));
    HB_TRY(hb_pipeline_append(&(hb_pipeline_t){ runner, outputs->ends[0] }, HB_PACKET_FIFO, writer, error));
    return hb_team_run(setup->context->team, runner, error);
}

hb_status_t hb_sound_encode(const hb_segment_setup_t *setup, int index, hb_error_t *error)
{
    hb_outputs_t outputs = { 0 };
    hb_runner_t *runner = hb_runner_create();
    const hb_status_t status = runner ? run_pipeline(setup, index, runner, &outputs, error) : hb_fail_memory(error);
    hb_runner_close(&runner);
    hb_outputs_clear(&outputs);
    return status;
}

hb_status_t hb_sound_verify(const hb_segment_setup_t *setup, int index, hb_error_t *error)
{
    char *path;
    uint64_t key;
    hb_segment_summary_t summary;
    HB_TRY(name_file(setup, index, &path, &key, error));
    const hb_status_t status = hb_segment_file_verify(path, key, NULL, NULL, &summary, error);
    free(path);
    return status;
}

hb_status_t hb_sound_add_track(const hb_segment_setup_t *setup, int index, hb_runner_t *runner, hb_outputs_t *outputs,
                               hb_error_t *error)
{
    /* A pipeline that never runs describes the track. */
    hb_runner_t *idle = hb_runner_create();
    const hb_status_t status =
        idle ? hb_add_audio_pipeline(idle, setup->context, index, outputs, error) : hb_fail_memory(error);
    hb_runner_close(&idle);
    HB_TRY(status);

    const int last = outputs->count - 1;
    HB_TRY(open_stage(&reader_class, setup, index, outputs->tracks[last].time_base, &outputs->ends[last], error));
    return hb_runner_add(runner, outputs->ends[last], error);
}
