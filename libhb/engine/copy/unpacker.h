/* DivX and Xvid in AVI store a B-frame in one packet with the picture before it, and a filler in its own place. In any
 * other container each picture needs a packet and a time of its own. The pictures' bits stay as they are.
 *
 * libavcodec's mpeg4_unpack_bframes takes a small B-frame for a filler, and leaves fillers' keyframe flags on B-frames.
 */
#ifndef HB_ENGINE_COPY_UNPACKER_H
#define HB_ENGINE_COPY_UNPACKER_H

#include "libhb/job/title.h"

#include <libavcodec/packet.h>

bool hb_may_be_packed(const hb_title_t *title);

/* Changes each of the video's packets in turn. *held starts as NULL; free it at the end. False if memory ran out. */
bool hb_unpack(AVPacket *packet, AVPacket **held);

/* Changes a codec header that says that the stream is packed. */
void hb_unpack_header(uint8_t *data, size_t size);

#endif
