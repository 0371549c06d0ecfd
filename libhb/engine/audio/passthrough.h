/* Passthrough: the work object that moves a track's packets to the output's clock without decoding them. */
#ifndef HB_ENGINE_AUDIO_PASSTHROUGH_H
#define HB_ENGINE_AUDIO_PASSTHROUGH_H

#include "libhb/engine/audio/source.h"
#include "libhb/work/work.h"

/* Why such a track cannot be copied, as the end of a sentence; NULL if it can. */
const char *hb_audio_copy_obstacle(const AVCodecParameters *codec, unsigned copy_mask, hb_mux_t mux);

/* Describes the stream that it will make in `codec`. Its packets' time base is one sample. */
hb_status_t hb_audio_passthrough_open(const hb_audio_source_t *source, hb_mux_t mux, AVCodecParameters *codec,
                                      hb_work_t **work, hb_error_t *error);

#endif
