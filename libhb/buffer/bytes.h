/* Bytes as libavcodec wants them: in its own memory, with zeros after them. */
#ifndef HB_BUFFER_BYTES_H
#define HB_BUFFER_BYTES_H

#include "libhb/base/error.h"

#include <libavcodec/codec_par.h>
#include <libavcodec/packet.h>

/* A new packet with a copy of `data`; NULL if memory ran out. */
AVPacket *hb_packet_holding(const void *data, size_t size);

/* Replaces the codec's header with a copy of `data`. */
hb_status_t hb_set_extradata(AVCodecParameters *codec, const void *data, size_t size, hb_error_t *error);

#endif
