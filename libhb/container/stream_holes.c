#include "libhb/container/stream_holes.h"

#include "libhb/container/file_walk.h"

#include <libavutil/intreadwrite.h>
#include <libavutil/opt.h>

#include <string.h>
#include <unistd.h>

#define SYNC_BYTE 0x47

/* So many in a row are no accident. */
#define MIN_TRANSPORT_PACKETS 3

#define PROGRAM_END_CODE 0x1b9
#define PACK_CODE        0x1ba
#define LAST_STREAM_CODE 0x1ff

/* A disc's sector, which is the usual size of a pack. */
#define SECTOR_BYTES 2048

static bool transport_stream_has_hole(hb_walk_t *walk, uint64_t packet_bytes, uint64_t end)
{
    bool starts_with_packets = false;
    for (uint64_t first = 0; first < packet_bytes; first++) {
        uint64_t at = first;
        while (at < end && hb_walk_read(walk, at) && walk->header[0] == SYNC_BYTE)
            at += packet_bytes;
        if (at >= end)
            return false;
        starts_with_packets |= at - first >= MIN_TRANSPORT_PACKETS * packet_bytes;
    }
    return starts_with_packets;
}

/* 0 for what is no such part. */
static uint64_t program_part_length(const uint8_t *part)
{
    const uint32_t code = AV_RB32(part);
    const bool is_mpeg2 = part[4] >> 6 == 1;
    if (code == PACK_CODE)
        return is_mpeg2 ? 14 + (part[13] & 7) : 12;
    if (code > PACK_CODE && code <= LAST_STREAM_CODE)
        return 6 + AV_RB16(part + 4);
    /* Video CDs pad with zeros. */
    return code == PROGRAM_END_CODE ? 4 : code >> 8 == 0;
}

static bool program_stream_has_hole(hb_walk_t *walk, uint64_t end)
{
    uint8_t opening[SECTOR_BYTES] = { 0 };
    const uint8_t *pack =
        pread(walk->fd, opening, sizeof opening, 0) > 0 ? memmem(opening, sizeof opening, "\0\0\1\xba", 4) : NULL;
    if (!pack)
        return false;
    for (uint64_t at = pack - opening, length; at < end && hb_walk_read(walk, at); at += length) {
        if ((length = program_part_length(walk->header)) == 0)
            return true;
    }
    return false;
}

bool hb_stream_has_hole(const AVFormatContext *format, const char *path, int64_t end)
{
    int64_t packet_bytes = 0;
    const bool is_transport = strcmp(format->iformat->name, "mpegts") == 0 &&
                              av_opt_get_int(format->priv_data, "ts_packetsize", 0, &packet_bytes) >= 0;
    hb_walk_t walk;
    if (end <= 0 || (!is_transport && strcmp(format->iformat->name, "mpeg") != 0) || !hb_walk_start(&walk, path, NULL))
        return false;
    const bool found =
        is_transport ? transport_stream_has_hole(&walk, packet_bytes, end) : program_stream_has_hole(&walk, end);
    close(walk.fd);
    return found;
}
