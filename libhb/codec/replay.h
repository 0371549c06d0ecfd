/* The packets that a hardware decoder's picture came from. They travel with it, so that software can decode it again
 * if the device is lost before the picture has left it. */
#ifndef HB_CODEC_REPLAY_H
#define HB_CODEC_REPLAY_H

#include "libhb/codec/decoding.h"
#include "libhb/codec/history.h"

/* One decoder's packets since a keyframe, shared by its pictures. Start from { track, threads }. */
typedef struct hb_replay {
    const hb_track_t *track; /* Must outlive the pictures. */
    int threads;
    struct hb_replay_packet *last;
    int64_t first, end; /* Numbers, as in the history. */
} hb_replay_t;

/* An hb_picture_origin_t for the frame that has just come out of a decoder, before the history notes it as passed on.
 * The decoder has had the packets before number `end`. NULL if memory ran out. */
AVBufferRef *hb_replay_origin(hb_replay_t *self, const hb_history_t *history, int64_t end, int reorder_depth,
                              const AVFrame *frame);

/* Origins keep what they need. */
void hb_replay_clear(hb_replay_t *self);

#endif
