#include "libhb/codec/replay.h"

#include "kernels/sample.h"
#include "libhb/base/error.h"
#include "libhb/base/ffmpeg.h"
#include "libhb/buffer/format.h"
#include "libhb/compute/hardware.h"

#include <stdlib.h>

/* Linked backwards and never changed, so that any thread may read a list while the decoder adds to it. */
typedef struct hb_replay_packet {
    atomic_int references;
    AVPacket *packet;
    struct hb_replay_packet *previous;
} link_t;

typedef struct origin {
    hb_picture_origin_t origin;
    hb_replay_t replay;
    int reorder_depth;
    int64_t number;     /* Of the frame's packet. */
    int frames_to_skip; /* That packet's earlier ones. */

    pthread_mutex_t lock;
    AVFrame *frame; /* Kept once decoded: a constant frame rate may ask for it many times. */
} origin_t;

void hb_replay_clear(hb_replay_t *self)
{
    while (self->last && atomic_fetch_sub(&self->last->references, 1) == 1) {
        link_t *link = self->last;
        self->last = link->previous;
        av_packet_free(&link->packet);
        free(link);
    }
    self->last = NULL;
}

static bool follow_history(hb_replay_t *self, const hb_history_t *history, int64_t end)
{
    if (!self->last || self->first != history->first) {
        hb_replay_clear(self);
        self->first = self->end = history->first;
    }
    for (; self->end < end; self->end++) {
        const AVPacket *original = history->entries[self->end - self->first].packet;
        AVPacket *packet =
            self->last ? av_packet_clone(original) : hb_parameter_sets_prepend(&history->earlier, original);
        link_t *link = packet ? malloc(sizeof *link) : NULL;
        if (!link) {
            av_packet_free(&packet);
            return false;
        }
        *link = (link_t){ .references = 1, .packet = packet, .previous = self->last };
        self->last = link;
    }
    return true;
}

static bool set_up(void *opaque, AVCodecContext *context)
{
    (void)opaque;
    hb_av_carry_packet_numbers(context);
    return true;
}

static hb_status_t keep_if_wanted(void *opaque, AVFrame *frame, hb_error_t *error)
{
    (void)error;
    origin_t *self = opaque;
    if (hb_av_frame_packet_number(frame) == self->number && self->frames_to_skip-- == 0)
        self->frame = frame;
    else
        av_frame_free(&frame);
    return HB_OK;
}

static hb_status_t decode_in_order(origin_t *self, hb_decoding_t *decoding, const AVPacket **packets, hb_error_t *error)
{
    const hb_replay_t *replay = &self->replay;
    const hb_decoding_params_t params = {
        .track = replay->track, .threads = replay->threads, .reorder_depth = self->reorder_depth, .set_up = set_up
    };
    HB_TRY(hb_decoding_open(decoding, &params, error));
    for (int64_t number = replay->first; number < replay->end; number++) {
        AVPacket *packet = av_packet_clone(*packets++);
        if (!packet)
            return hb_fail_memory(error);
        hb_av_number_packet(decoding->context, packet, number);
        const hb_status_t status = hb_decoding_feed(decoding, packet, keep_if_wanted, self, error);
        av_packet_free(&packet);
        HB_TRY(status);
    }
    return hb_decoding_feed(decoding, NULL, keep_if_wanted, self, error);
}

/* Has this name for test/support/tsan.supp: the decoder stops midway. */
static void close_libavcodec(hb_decoding_t *decoding)
{
    hb_decoding_close(decoding);
}

static hb_status_t decode(origin_t *self, hb_error_t *error)
{
    size_t count = self->replay.end - self->replay.first;
    const AVPacket **packets = calloc(count, sizeof(const AVPacket *));
    if (!packets)
        return hb_fail_memory(error);
    for (const link_t *link = self->replay.last; link; link = link->previous)
        packets[--count] = link->packet;

    hb_decoding_t decoding;
    const hb_status_t status = decode_in_order(self, &decoding, packets, error);
    close_libavcodec(&decoding);
    free(packets);
    return status;
}

static hb_status_t remake(hb_picture_origin_t *origin, int x, int y, const hb_picture_t *to, hb_error_t *error)
{
    origin_t *self = (origin_t *)origin;
    pthread_mutex_lock(&self->lock);
    const hb_status_t status = self->frame ? HB_OK : decode(self, error);
    const hb_picture_t whole = self->frame ? hb_picture_from_frame(self->frame) : (hb_picture_t){ 0 };
    pthread_mutex_unlock(&self->lock);
    HB_TRY(status);

    if (!whole.data[0] || x + to->shape.width > whole.shape.width || y + to->shape.height > whole.shape.height)
        return hb_fail(error, HB_ERR_FAILED,
                       "the GPU was lost with a picture that the CPU cannot decode; try --disable-hw-decoding");
    const hb_picture_t part = hb_picture_crop(&whole, x, y, to->shape.width, to->shape.height);
    hb_copy_samples(&part, to);
    return HB_OK;
}

static void free_origin(void *opaque, uint8_t *data)
{
    (void)data;
    origin_t *self = opaque;
    hb_replay_clear(&self->replay);
    av_frame_free(&self->frame);
    pthread_mutex_destroy(&self->lock);
    free(self);
}

AVBufferRef *hb_replay_origin(hb_replay_t *self, const hb_history_t *history, int64_t end, int reorder_depth,
                              const AVFrame *frame)
{
    origin_t *origin = follow_history(self, history, end) && self->last ? malloc(sizeof *origin) : NULL;
    if (!origin)
        return NULL;
    const int64_t number = hb_av_frame_packet_number(frame);
    *origin = (origin_t){
        .origin.remake = remake,
        .replay = *self,
        .reorder_depth = reorder_depth,
        .number = number,
        .frames_to_skip = hb_history_passed_on(history, number),
    };
    self->last->references++;
    pthread_mutex_init(&origin->lock, NULL);

    AVBufferRef *reference = av_buffer_create((uint8_t *)origin, sizeof *origin, free_origin, origin, 0);
    if (!reference)
        free_origin(origin, NULL);
    return reference;
}
