#include "libhb/codec/display_set.h"

#include <libavutil/intreadwrite.h>

#include <string.h>

/* A PGS set opens with its composition segment; these are offsets in it. */
enum {
    PGS_LENGTH = 1,
    PGS_BODY = 3,
    PGS_STATE = 10,
    PGS_OBJECT_COUNT = 13,
    PGS_OBJECTS = 14
};
enum {
    PGS_COMPOSITION = 0x16,
    PGS_OBJECT_SIZE = 8,
    PGS_OBJECT_FLAGS = 3,
    PGS_FORCED = 0x40,
    PGS_CROPPED = 0x80
};

enum {
    DVB_TYPE = 1,
    DVB_LENGTH = 4,
    DVB_BODY = 6,
    DVB_PAGE_STATE = 7
};
enum {
    DVB_SYNC = 0x0F,
    DVB_PAGE = 0x10
};

static bool has_pgs_composition(const AVPacket *packet)
{
    return packet->size >= PGS_OBJECTS && packet->data[0] == PGS_COMPOSITION;
}

bool hb_display_set_stands_alone(enum AVCodecID codec, const AVPacket *packet)
{
    const uint8_t *data = packet->data;
    if (codec == AV_CODEC_ID_HDMV_PGS_SUBTITLE)
        return has_pgs_composition(packet) && (data[PGS_STATE] & 0xC0);

    for (int at = 0; at + DVB_PAGE_STATE < packet->size && data[at] == DVB_SYNC;
         at += DVB_BODY + AV_RB16(data + at + DVB_LENGTH)) {
        if (data[at + DVB_TYPE] == DVB_PAGE)
            return data[at + DVB_PAGE_STATE] & 0x0C;
    }
    return false;
}

int hb_pgs_keep_forced(AVPacket *packet)
{
    if (!has_pgs_composition(packet))
        return 0;
    uint8_t *data = packet->data;
    int end = PGS_BODY + AV_RB16(data + PGS_LENGTH), kept = 0;
    for (int at = PGS_OBJECTS; end <= packet->size && at + PGS_OBJECT_SIZE <= end;) {
        int flags = data[at + PGS_OBJECT_FLAGS], size = flags & PGS_CROPPED ? 2 * PGS_OBJECT_SIZE : PGS_OBJECT_SIZE;
        if ((flags & PGS_FORCED) || at + size > end) {
            at += size;
            kept++;
            continue;
        }
        memmove(data + at, data + at + size, packet->size - at - size);
        av_shrink_packet(packet, packet->size - size);
        end -= size;
        AV_WB16(data + PGS_LENGTH, end - PGS_BODY);
        data[PGS_OBJECT_COUNT]--;
    }
    return kept;
}

/* The second word says where the commands are. Each list of them opens with its delay, in 1024 ticks of 90 kHz, and
 * the place of the next list; the last points to itself. */
void hb_vobsub_skip(AVPacket *packet, int64_t skipped_ms)
{
    uint8_t *data = packet->data;
    if (packet->size < 4 || AV_RB16(data) == 0) /* HD DVD's form has longer words. */
        return;
    for (int previous = 0, at = AV_RB16(data + 2); at > previous && at + 4 <= packet->size;
         previous = at, at = AV_RB16(data + at + 2)) {
        const int64_t delay = AV_RB16(data + at) - (skipped_ms * 90 + 1023) / 1024;
        AV_WB16(data + at, delay > 0 ? delay : 0);
    }
}
