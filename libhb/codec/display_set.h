/* The little that copying bitmap subtitles needs to know of them. A PGS or DVB packet is one display set: a change to
 * the screen, which may use pictures and palettes that earlier ones sent. */
#ifndef HB_CODEC_DISPLAY_SET_H
#define HB_CODEC_DISPLAY_SET_H

#include <libavcodec/codec_id.h>
#include <libavcodec/packet.h>

#include <stdbool.h>

static inline bool hb_has_display_sets(enum AVCodecID codec)
{
    return codec == AV_CODEC_ID_HDMV_PGS_SUBTITLE || codec == AV_CODEC_ID_DVB_SUBTITLE;
}

/* Whether a decoder can start here. */
bool hb_display_set_stands_alone(enum AVCodecID codec, const AVPacket *packet);

/* Takes the objects that are not forced off the screen, in a writable packet. Returns how many are left on it. */
int hb_pgs_keep_forced(AVPacket *packet);

/* A DVD subtitle times itself from its own start: this moves that start later, in a writable packet. */
void hb_vobsub_skip(AVPacket *packet, int64_t skipped_ms);

#endif
