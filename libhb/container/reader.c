#include "libhb/container/reader.h"

typedef struct reader {
    hb_work_t work;
    const hb_title_t *title;
    const hb_track_t *track;
    int64_t start_us;
    hb_landmarks_t *landmarks;
    hb_demuxer_pool_t *pool;
    hb_demuxer_t *demuxer;
} reader_t;

static int is_interrupted(void *work)
{
    return hb_work_is_stopped(work);
}

/* On the reader's own thread, where a slow seek holds nothing else up and can be canceled. */
static hb_status_t open_source(reader_t *self, hb_error_t *error)
{
    const hb_demuxer_params_t params = {
        .path = self->title->path,
        .stream_index = self->track->stream_index,
        .interrupt = { is_interrupted, &self->work },
        .landmarks = self->landmarks,
    };
    HB_TRY(self->pool && self->start_us > 0 ? hb_demuxer_pool_take(self->pool, &params, &self->demuxer, error)
                                            : hb_demuxer_open(&params, &self->demuxer, error));
    return self->start_us > 0 ? hb_demuxer_seek(self->demuxer, self->title->origin_us + self->start_us, error) : HB_OK;
}

static hb_status_t read_packet(hb_work_t *work, hb_error_t *error)
{
    reader_t *self = (reader_t *)work;
    if (!self->demuxer) {
        hb_status_t status = open_source(self, error);
        return hb_work_is_stopped(work) ? HB_OK : status;
    }

    AVPacket *packet;
    HB_TRY(hb_demuxer_read(self->demuxer, &packet, error));
    if (packet)
        return hb_work_emit(work, hb_buffer_from_packet(packet), error);
    hb_work_stop(work);
    return HB_OK;
}

static void close_reader(hb_work_t *work)
{
    reader_t *self = (reader_t *)work;
    if (self->pool)
        hb_demuxer_pool_return(self->pool, &self->demuxer);
    hb_demuxer_close(&self->demuxer);
}

hb_status_t hb_reader_open(const hb_title_t *title, const hb_track_t *track, int64_t start_us,
                           hb_landmarks_t *landmarks, hb_demuxer_pool_t *pool, hb_work_t **work, hb_error_t *error)
{
    static const hb_work_class_t video = { .name = "video reader", .produce = read_packet, .close = close_reader };
    static const hb_work_class_t audio = { .name = "audio reader", .produce = read_packet, .close = close_reader };

    reader_t *self = hb_work_create(track->codec->codec_type == AVMEDIA_TYPE_VIDEO ? &video : &audio, sizeof *self);
    if (!self)
        return hb_fail_memory(error);
    self->title = title;
    self->track = track;
    self->start_us = start_us;
    self->landmarks = landmarks;
    self->pool = pool;
    *work = &self->work;
    return HB_OK;
}
