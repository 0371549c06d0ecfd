/* Decides when each piece of sound (a frame or a packet) really plays.
 *
 * Timestamps are rounded, jitter, drift, and are sometimes plain wrong; the count of samples is exact, but knows
 * nothing of what was lost. So a piece plays where the last one ended, plus an offset that follows the timestamps
 * slowly. The offset jumps only when all the pieces of the next second agree that it should. */
#ifndef HB_ENGINE_AUDIO_TIMING_H
#define HB_ENGINE_AUDIO_TIMING_H

#include "libhb/base/error.h"
#include "libhb/buffer/buffer.h"
#include "libhb/engine/audio/source.h"

typedef struct hb_audio_timing hb_audio_timing_t;

typedef struct hb_audio_piece {
    hb_buffer_t *buffer; /* Borrowed. */
    double time, length; /* In seconds from the start of the range. */
    bool after_break;    /* The first piece, or one after a hole or an overlap. */
} hb_audio_piece_t;

typedef hb_status_t (*hb_audio_piece_handler_t)(void *opaque, const hb_audio_piece_t *piece, hb_error_t *error);

/* NULL if memory ran out. */
hb_audio_timing_t *hb_audio_timing_create(const hb_audio_source_t *source, hb_audio_piece_handler_t handler,
                                          void *opaque);

/* Takes a reference to `buffer`, whose pts is in the track's time base, and hands over the pieces now decided. */
hb_status_t hb_audio_timing_add(hb_audio_timing_t *self, hb_buffer_t *buffer, double length, hb_error_t *error);

/* Hands over the rest. */
hb_status_t hb_audio_timing_flush(hb_audio_timing_t *self, hb_error_t *error);

void hb_audio_timing_close(hb_audio_timing_t **timing);

#endif
