#include "libhb/engine/preview/frame_cache.h"

#include "libhb/base/log.h"
#include "libhb/base/thread.h"
#include "libhb/codec/decoder.h"
#include "libhb/codec/video_decoding.h"
#include "libhb/container/demuxer.h"

#include <libavutil/avstring.h>
#include <libavutil/imgutils.h>

#include <stdlib.h>

/* At 1080p, the 114 frames that hqdn3d may need. */
#define MAX_BYTES  (384 << 20)
#define MAX_FRAMES 512
#define MIN_FRAMES 16

/* So short a way is decoded rather than skipped, keyframes or not. Without an index, a longer one is. */
#define NEAR_US           (AV_TIME_BASE / 4)
#define NEAR_UNINDEXED_US (INT64_C(2) * AV_TIME_BASE)

#define SCOUT_LEAD_US (INT64_C(10) * AV_TIME_BASE)

/* Times named _us are from the title's origin. */
struct hb_frame_cache {
    const hb_title_t *title;
    hb_demuxer_t *demuxer;
    hb_video_decoding_t *decoding; /* NULL until the demuxer has been put in place. */
    int64_t glitches;
    int64_t read_us; /* Of the latest packet. */
    bool has_ended;
    const hb_work_t *seeker; /* Set during a seek. Only that is interrupted, as it leaves the demuxer of no use. */

    /* For a file whose clock or headers may change: it goes ahead, once, and notes where the other demuxer can enter.
     */
    hb_demuxer_t *scout;
    hb_landmarks_t *landmarks;
    int64_t scouted_us;

    /* The frames numbered from `first` up to `end`, which leave out none that is shown from covered_us on. */
    hb_buffer_t *ring[MAX_FRAMES];
    int64_t first, end, covered_us;
    int64_t next; /* The number of the one to emit. */
};

typedef struct reader {
    hb_work_t work;
    hb_frame_cache_t *cache;
    int64_t start_us;
    enum {
        ARRIVING,
        SKIPPING,
        EMITTING
    } phase;
} reader_t;

hb_frame_cache_t *hb_frame_cache_create(const hb_title_t *title)
{
    hb_frame_cache_t *self = calloc(1, sizeof *self);
    if (self)
        self->title = title;
    return self;
}

static int64_t title_us(const hb_frame_cache_t *self, int64_t pts, int64_t fallback)
{
    if (pts == AV_NOPTS_VALUE)
        return fallback;
    return av_sat_sub64(av_rescale_q(pts, self->title->video.track.time_base, AV_TIME_BASE_Q), self->title->origin_us);
}

/* A frame without a time is no place to start at, so it counts as later than any. */
static int64_t frame_us(const hb_frame_cache_t *self, int64_t number)
{
    return title_us(self, self->ring[number % MAX_FRAMES]->pts, HB_TIME_END);
}

static void drop_oldest(hb_frame_cache_t *self)
{
    hb_buffer_close(&self->ring[self->first++ % MAX_FRAMES]);
    self->covered_us = self->first < self->end ? frame_us(self, self->first) : HB_TIME_END;
    self->next = HB_MAX(self->next, self->first);
}

static hb_status_t keep_frame(void *opaque, hb_buffer_t *picture, hb_error_t *error)
{
    hb_frame_cache_t *self = opaque;
    const AVFrame *frame = picture->frame;
    const int bytes = HB_MAX(av_image_get_buffer_size(frame->format, frame->width, frame->height, 1), 1);
    const int limit = HB_CLAMP(MAX_BYTES / bytes, MIN_FRAMES, MAX_FRAMES);
    while (self->end - self->first >= limit && (self->first < self->next || self->end - self->first == MAX_FRAMES))
        drop_oldest(self);

    (void)error;
    hb_label_decoded_picture(picture, &self->title->video);
    self->ring[self->end++ % MAX_FRAMES] = picture;
    return HB_OK;
}

static void forget_place(hb_frame_cache_t *self)
{
    while (self->first < self->end)
        drop_oldest(self);
    hb_video_decoding_close(&self->decoding);
    hb_demuxer_close(&self->demuxer);
    self->has_ended = false;
}

static hb_status_t scout_past(hb_frame_cache_t *self, int64_t time_us, const hb_work_t *work, hb_error_t *error)
{
    while (self->scout && self->scouted_us - SCOUT_LEAD_US < time_us && !hb_work_is_stopped(work)) {
        AVPacket *packet;
        HB_TRY(hb_demuxer_read(self->scout, &packet, error));
        if (packet)
            self->scouted_us = HB_MAX(0, title_us(self, hb_packet_time(packet), self->scouted_us));
        else
            hb_demuxer_close(&self->scout);
        av_packet_free(&packet);
    }
    return HB_OK;
}

static int is_interrupted(void *opaque)
{
    const hb_frame_cache_t *self = opaque;
    return self->seeker && hb_work_is_stopped(self->seeker);
}

static hb_status_t open_demuxer(hb_frame_cache_t *self, hb_error_t *error)
{
    const hb_title_t *title = self->title;
    hb_demuxer_params_t params = { .path = title->path, .stream_index = title->video.track.stream_index };
    if (!self->landmarks && av_match_name(title->container, "mpegts,mpeg,flv")) {
        hb_demuxer_params_t noting = params;
        noting.notes_landmarks = true;
        if (!(noting.landmarks = self->landmarks = hb_landmarks_create()))
            return hb_fail_memory(error);
        const hb_status_t status = hb_demuxer_open(&noting, &self->scout, error);
        if (status != HB_OK) {
            hb_landmarks_close(&self->landmarks);
            return status;
        }
    }
    params.interrupt = (AVIOInterruptCB){ is_interrupted, self };
    params.landmarks = self->landmarks;
    return hb_demuxer_open(&params, &self->demuxer, error);
}

/* Leaves no decoder if the stage is stopped meanwhile. */
static hb_status_t seek(hb_frame_cache_t *self, int64_t start_us, const hb_work_t *work, hb_error_t *error)
{
    hb_log(HB_LOG_VERBOSE, "the preview seeks to %.3f s", (double)start_us / AV_TIME_BASE);
    forget_place(self);
    HB_TRY(open_demuxer(self, error));
    HB_TRY(scout_past(self, start_us, work, error));
    hb_status_t status = HB_OK;
    self->seeker = work;
    if (start_us > 0 && !hb_work_is_stopped(work))
        status = hb_demuxer_seek(self->demuxer, self->title->origin_us + start_us, error);
    self->seeker = NULL;
    if (hb_work_is_stopped(work))
        return HB_OK;
    HB_TRY(status);

    self->covered_us = self->read_us = start_us;
    const hb_video_decoding_params_t params = {
        .video = &self->title->video,
        .threads = HB_MIN(hb_core_count(), 8),
        .handler = keep_frame,
        .opaque = self,
        .glitches = &self->glitches,
    };
    return hb_video_decoding_open(&params, &self->decoding, error);
}

static hb_status_t decode_packet(hb_frame_cache_t *self, const hb_work_t *work, hb_error_t *error)
{
    HB_TRY(scout_past(self, self->read_us, work, error));
    if (hb_work_is_stopped(work))
        return HB_OK;

    AVPacket *packet;
    HB_TRY(hb_demuxer_read(self->demuxer, &packet, error));
    self->has_ended = !packet;
    if (packet)
        self->read_us = title_us(self, hb_packet_time(packet), self->read_us);
    /* Frames that are shown before the keyframe that decoding began at may be incomplete. */
    if (packet && (packet->flags & AV_PKT_FLAG_KEY) && self->first == self->end)
        self->covered_us = HB_MIN(self->covered_us, self->read_us);
    const hb_status_t status = hb_video_decoding_feed(self->decoding, packet, error);
    av_packet_free(&packet);
    return status;
}

/* Whether decoding on gets there about as soon as seeking would. */
static bool is_within_reach(const hb_frame_cache_t *self, int64_t start_us)
{
    if (!self->decoding || start_us < self->covered_us)
        return false;
    if (self->has_ended || start_us - NEAR_US <= self->read_us)
        return true;

    const hb_track_t *track = &self->title->video.track;
    AVStream *stream = hb_demuxer_format(self->demuxer)->streams[track->stream_index];
    const int64_t pts = av_rescale_q(self->title->origin_us + start_us, AV_TIME_BASE_Q, track->time_base);
    const AVIndexEntry *keyframe = avformat_index_get_entry_from_timestamp(stream, pts, AVSEEK_FLAG_BACKWARD);
    /* An index that ends before that place may only be incomplete. */
    if (!keyframe || self->landmarks || !avformat_index_get_entry_from_timestamp(stream, pts, AVSEEK_FLAG_ANY))
        return start_us - NEAR_UNINDEXED_US <= self->read_us;
    return title_us(self, keyframe->timestamp, 0) - NEAR_US <= self->read_us;
}

static hb_status_t advance(reader_t *reader, hb_error_t *error)
{
    hb_frame_cache_t *self = reader->cache;
    if (reader->phase == ARRIVING) {
        reader->phase = SKIPPING;
        self->next = self->first;
        return is_within_reach(self, reader->start_us) ? HB_OK : seek(self, reader->start_us, &reader->work, error);
    }

    /* Only the frame after one tells that it is the last to be early enough. */
    const int64_t wanted = self->next + (reader->phase == SKIPPING);
    if (wanted >= self->end && !self->has_ended)
        return decode_packet(self, &reader->work, error);

    if (reader->phase == SKIPPING && wanted < self->end && frame_us(self, wanted) <= reader->start_us)
        self->next++;
    else if (reader->phase == SKIPPING)
        reader->phase = EMITTING;
    else if (wanted < self->end)
        return hb_work_emit(&reader->work, hb_buffer_ref(self->ring[self->next++ % MAX_FRAMES]), error);
    else
        hb_work_stop(&reader->work);
    return HB_OK;
}

static hb_status_t produce(hb_work_t *work, hb_error_t *error)
{
    reader_t *reader = (reader_t *)work;
    const hb_status_t status = advance(reader, error);
    if (status != HB_OK)
        forget_place(reader->cache);
    return status;
}

hb_status_t hb_frame_cache_reader_open(hb_frame_cache_t *cache, int64_t start_us, hb_work_t **work, hb_error_t *error)
{
    static const hb_work_class_t class = { .name = "frame cache", .produce = produce };

    reader_t *self = hb_work_create(&class, sizeof *self);
    if (!self)
        return hb_fail_memory(error);
    self->cache = cache;
    self->start_us = start_us;
    *work = &self->work;
    return HB_OK;
}

void hb_frame_cache_close(hb_frame_cache_t **cache)
{
    hb_frame_cache_t *self = *cache;
    if (!self)
        return;
    forget_place(self);
    hb_demuxer_close(&self->scout);
    hb_landmarks_close(&self->landmarks);
    free(self);
    *cache = NULL;
}
