/* Transport streams repeat AAC's settings in an ADTS header before every packet. MP4 and Matroska state them once. */
#ifndef HB_ENGINE_AUDIO_ADTS_H
#define HB_ENGINE_AUDIO_ADTS_H

#include "libhb/engine/audio/source.h"

#include <libavcodec/bsf.h>

/* Start from zeros, and close it whatever the outcome. */
typedef struct hb_adts {
    AVBSFContext *filter; /* NULL if the track has no such headers. */
    int settings;         /* Profile, rate and channels, as the first header has them. */
    int strays;           /* Packets in a row with other settings. */
} hb_adts_t;

/* If the track has ADTS headers, reads the first one and gives `codec` its settings. */
hb_status_t hb_adts_open(hb_adts_t *self, const hb_audio_source_t *source, AVCodecParameters *codec, hb_error_t *error);

/* Takes off the header, if any. A damaged packet is not `usable`; a lasting change of settings is an error. */
hb_status_t hb_adts_unwrap(hb_adts_t *self, AVPacket *packet, bool *usable, hb_error_t *error);

void hb_adts_close(hb_adts_t *self);

#endif
