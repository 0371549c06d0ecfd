/* One of FFmpeg's audio encoders, set up as a plan says. */
#ifndef HB_CODEC_AUDIO_CODEC_H
#define HB_CODEC_AUDIO_CODEC_H

#include "libhb/codec/audio_formats.h"

#include <libavcodec/avcodec.h>

/* Free the context whatever the outcome. */
hb_status_t hb_audio_codec_open(const hb_audio_plan_t *plan, AVCodecContext **result, hb_error_t *error);

/* Encodes a frame, or for NULL what the encoder still holds. `take` consumes each packet that comes of it. */
hb_status_t hb_audio_codec_send(AVCodecContext *context, const AVFrame *frame,
                                hb_status_t (*take)(void *opaque, AVPacket *packet, hb_error_t *error), void *opaque,
                                hb_error_t *error);

#endif
