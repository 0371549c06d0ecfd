/* The packets since the last keyframe that came out of a decoder, and which of their frames have been passed on. From
 * these another decoder can take over at any moment, with no frame lost or doubled.
 *
 * It is the keyframe's picture that counts, not its packet: the frames of an open GOP that need the GOP before have all
 * come out by then, so it does not matter that the second decoder cannot make them. */
#ifndef HB_CODEC_HISTORY_H
#define HB_CODEC_HISTORY_H

#include "libhb/codec/parameter_sets.h"

typedef struct hb_history_entry {
    AVPacket *packet;
    int passed_on; /* Frames from it, by any decoder. */
    int seen;      /* And by the present one. */
} hb_history_entry_t;

/* Start from { .earlier = { codec } }. Packets are numbered from 0. */
typedef struct hb_history {
    hb_parameter_sets_t earlier;
    hb_history_entry_t *entries;
    int count, capacity;
    int64_t first; /* The number of entries[0]. */
    size_t bytes;
} hb_history_t;

/* Takes a reference. False if memory ran out. */
bool hb_history_add(hb_history_t *self, const AVPacket *packet);

/* Readies it for a new decoder, and gives a new packet for that to start with in place of entries[0]'s. NULL if memory
 * ran out. There must be an entry. */
AVPacket *hb_history_rewind(hb_history_t *self);

/* Notes that a frame came out of that packet. True if an earlier decoder's copy of it was passed on. */
bool hb_history_is_repeat(hb_history_t *self, int64_t number);

/* Notes that the frame, which is no repeat, was passed on. */
void hb_history_pass_on(hb_history_t *self, int64_t number);

/* How many frames from that packet have been. */
int hb_history_passed_on(const hb_history_t *self, int64_t number);

/* Forgets what precedes that packet, whose frame is a keyframe. False if memory ran out. */
bool hb_history_start_at(hb_history_t *self, int64_t number);

/* Forgets everything. */
void hb_history_clear(hb_history_t *self);

#endif
