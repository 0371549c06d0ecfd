/* AAC, encoded in pieces on several threads. The packets depend on the sound alone, not on the number of threads.
 *
 * A decoder overlaps each packet with the next, so two encoders may take turns if they choose the same windows where
 * they meet. FFmpeg's goes by the last few frames for that. So each piece's encoder starts early and ends late, and
 * what it makes of those margins is dropped. */
#ifndef HB_CODEC_AAC_PIECES_H
#define HB_CODEC_AAC_PIECES_H

#include "libhb/codec/audio_formats.h"
#include "libhb/work/work.h"

typedef struct hb_aac_pieces hb_aac_pieces_t;

/* The packets are emitted from `work`, within the next function. NULL if memory ran out. */
hb_aac_pieces_t *hb_aac_pieces_create(const hb_audio_plan_t *plan, hb_work_t *work);

/* Borrows one of the encoder's frames. NULL ends the sound. */
hb_status_t hb_aac_pieces_send(hb_aac_pieces_t *self, const AVFrame *frame, hb_error_t *error);

void hb_aac_pieces_close(hb_aac_pieces_t **pieces);

#endif
