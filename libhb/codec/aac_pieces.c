#include "libhb/codec/aac_pieces.h"

#include "libhb/base/resources.h"
#include "libhb/base/thread.h"
#include "libhb/codec/audio_codec.h"

#include <stdlib.h>

/* In frames, of which a second has about 47. The windows agree after a few, but until the encoder's model of hearing
 * has had about this run-up, its sound has up to 8 dB more noise. */
#define PIECE_FRAMES 2048
#define RUN_UP       256
#define RUN_OUT      2

/* With more, they would only wait for the decoder. */
#define MAX_THREADS 8

/* Where threads or memory are scarce the video comes first, and a track takes one part in this many. */
#define SHARE 32

typedef struct piece {
    const hb_audio_plan_t *plan;
    int run_up; /* None in the first. */
    bool is_last;
    AVFrame *frames[RUN_UP + PIECE_FRAMES + RUN_OUT];
    int frame_count;

    pthread_t thread;
    bool has_thread;
    hb_status_t status;
    hb_error_t error;
    AVPacket *packets[PIECE_FRAMES + 2 * RUN_OUT]; /* The last piece keeps its run-out, and the encoder's delay. */
    int packet_count, packets_seen;
} piece_t;

struct hb_aac_pieces {
    hb_audio_plan_t plan;
    hb_work_t *work;
    int threads;
    piece_t *filling;
    piece_t *started[MAX_THREADS]; /* A ring. */
    int first, count;
};

static hb_status_t keep_packet(void *opaque, AVPacket *packet, hb_error_t *error)
{
    piece_t *piece = opaque;
    const int index = piece->packets_seen++ - piece->run_up;
    const bool is_wanted = index >= 0 && (index < PIECE_FRAMES || piece->is_last);
    if (is_wanted && index < (int)HB_COUNT(piece->packets)) {
        piece->packets[piece->packet_count++] = packet;
        return HB_OK;
    }
    av_packet_free(&packet);
    return is_wanted ? hb_fail(error, HB_ERR_FAILED, "this AAC encoder has too long a delay for --short-segments")
                     : HB_OK;
}

static void *encode_piece(void *argument)
{
    piece_t *piece = argument;
    AVCodecContext *context = NULL;
    piece->status = hb_audio_codec_open(piece->plan, &context, &piece->error) == HB_OK ? HB_OK : HB_ERR_FAILED;
    for (int i = 0; i <= piece->frame_count && piece->status == HB_OK; i++)
        piece->status = hb_audio_codec_send(context, i < piece->frame_count ? piece->frames[i] : NULL, keep_packet,
                                            piece, &piece->error);
    avcodec_free_context(&context);
    return NULL;
}

static void await_piece(piece_t *piece)
{
    if (piece->has_thread)
        pthread_join(piece->thread, NULL);
    piece->has_thread = false;
}

static void close_piece(piece_t *piece)
{
    if (!piece)
        return;
    await_piece(piece);
    for (int i = 0; i < piece->frame_count; i++)
        av_frame_free(&piece->frames[i]);
    for (int i = 0; i < piece->packet_count; i++)
        av_packet_free(&piece->packets[i]);
    free(piece);
}

static piece_t *take_oldest(hb_aac_pieces_t *self)
{
    piece_t *piece = self->started[self->first];
    self->first = (self->first + 1) % MAX_THREADS;
    self->count--;
    return piece;
}

static hb_status_t emit_oldest(hb_aac_pieces_t *self, hb_error_t *error)
{
    piece_t *piece = take_oldest(self);
    await_piece(piece);
    hb_status_t status = piece->status;
    if (status != HB_OK)
        *error = piece->error;
    for (int i = 0; i < piece->packet_count && status == HB_OK; i++) {
        status = hb_work_emit(self->work, hb_buffer_from_packet(piece->packets[i]), error);
        piece->packets[i] = NULL;
    }
    close_piece(piece);
    return status;
}

static bool add_frame(piece_t *piece, const AVFrame *frame)
{
    return (piece->frames[piece->frame_count++] = av_frame_clone(frame)) != NULL;
}

/* Without a thread of its own, it is encoded here and now. */
static void start_piece(hb_aac_pieces_t *self, piece_t *piece)
{
    self->started[(self->first + self->count++) % MAX_THREADS] = piece;
    piece->plan = &self->plan;
    piece->has_thread = self->threads > 1 &&
                        hb_thread_start(&piece->thread, "sound piece", encode_piece, piece, &piece->error) == HB_OK;
    if (!piece->has_thread)
        encode_piece(piece);
}

static hb_status_t start_full_piece(hb_aac_pieces_t *self, hb_error_t *error)
{
    piece_t *full = self->filling, *next = calloc(1, sizeof *next);
    bool has_room = next != NULL;
    for (int i = full->frame_count - RUN_UP - RUN_OUT; i < full->frame_count && has_room; i++)
        has_room = add_frame(next, full->frames[i]);
    if (!has_room) {
        close_piece(next);
        return hb_fail_memory(error);
    }
    next->run_up = RUN_UP;
    self->filling = next;
    start_piece(self, full);
    return self->count < self->threads ? HB_OK : emit_oldest(self, error);
}

static hb_status_t finish(hb_aac_pieces_t *self, hb_error_t *error)
{
    self->filling->is_last = true;
    start_piece(self, self->filling);
    self->filling = NULL;
    while (self->count > 0)
        HB_TRY(emit_oldest(self, error));
    return HB_OK;
}

hb_status_t hb_aac_pieces_send(hb_aac_pieces_t *self, const AVFrame *frame, hb_error_t *error)
{
    if (!frame)
        return finish(self, error);
    piece_t *piece = self->filling;
    if (!add_frame(piece, frame))
        return hb_fail_memory(error);
    return piece->frame_count < piece->run_up + PIECE_FRAMES + RUN_OUT ? HB_OK : start_full_piece(self, error);
}

static int choose_threads(int channels)
{
    const hb_limits_t limits = hb_process_limits();
    const int64_t piece_bytes = (int64_t)sizeof(float) * 1024 * channels * (RUN_UP + PIECE_FRAMES);
    const int threads = limits.threads > 0 ? HB_MIN(limits.cores, limits.threads / SHARE) : limits.cores;
    return (int)HB_CLAMP(HB_MIN(threads, limits.memory / SHARE / piece_bytes), 1, MAX_THREADS);
}

hb_aac_pieces_t *hb_aac_pieces_create(const hb_audio_plan_t *plan, hb_work_t *work)
{
    hb_aac_pieces_t *self = calloc(1, sizeof *self);
    if (!self)
        return NULL;
    self->plan = *plan;
    self->work = work;
    self->threads = choose_threads(plan->format.layout.nb_channels);
    if (!(self->filling = calloc(1, sizeof *self->filling)))
        hb_aac_pieces_close(&self);
    return self;
}

void hb_aac_pieces_close(hb_aac_pieces_t **pieces)
{
    hb_aac_pieces_t *self = *pieces;
    if (!self)
        return;
    while (self->count > 0)
        close_piece(take_oldest(self));
    close_piece(self->filling);
    free(self);
    *pieces = NULL;
}
