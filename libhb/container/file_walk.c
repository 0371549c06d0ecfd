#include "libhb/container/file_walk.h"

#include <libavutil/avstring.h>
#include <libavutil/common.h>
#include <libavutil/intreadwrite.h>

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define MATROSKA_SILENT_TRACKS 0x5854

bool hb_walk_start(hb_walk_t *walk, const char *path, hb_interrupt_t *interrupt)
{
    struct stat file;
    *walk = (hb_walk_t){ .fd = open(path, O_RDONLY | O_CLOEXEC), .interrupt = interrupt };
    if (walk->fd >= 0 && fstat(walk->fd, &file) == 0)
        walk->file_size = file.st_size;
    return walk->fd >= 0;
}

bool hb_tag_is_one_of(const uint8_t *tag, const char *tags)
{
    for (; *tags; tags += 4) {
        if (memcmp(tag, tags, 4) == 0)
            return true;
    }
    return false;
}

static int matroska_id_bytes(const hb_walk_t *walk)
{
    static const char top_level[] = "\x1a\x45\xdf\xa3\x18\x53\x80\x67";
    static const char in_segment[] =
        HB_MATROSKA_CLUSTER "\x11\x4d\x9b\x74\x15\x49\xa9\x66\x16\x54\xae\x6b"
                            "\x1c\x53\xbb\x6b\x12\x54\xc3\x67\x10\x43\xa7\x70\x19\x41\xa4\x69";
    static const uint8_t in_cluster[] = { 0xa3, 0xa0, 0xe7, 0xa7, 0xab, 0xbf, 0xec };
    if (hb_tag_is_one_of(walk->header, top_level) || (walk->is_inside && hb_tag_is_one_of(walk->header, in_segment)))
        return 4;
    if (walk->is_inside && AV_RB16(walk->header) == MATROSKA_SILENT_TRACKS)
        return 2;
    return walk->is_inside && memchr(in_cluster, walk->header[0], sizeof in_cluster);
}

/* The first set bit says how many bytes a size takes. */
int hb_matroska_size_bytes(uint8_t first)
{
    return 8 - av_log2(first);
}

uint64_t hb_matroska_element_length(hb_walk_t *walk)
{
    const int id_bytes = matroska_id_bytes(walk);
    const uint8_t *field = walk->header + id_bytes;
    if (id_bytes == 0 || field[0] == 0)
        return 0;
    /* All ones mean "unknown", as in a live recording. */
    int bytes = hb_matroska_size_bytes(field[0]);
    uint64_t mask = (UINT64_C(1) << 7 * bytes) - 1, size = AV_RB64(field) >> (64 - 8 * bytes) & mask;
    walk->is_inside |= size == mask;
    return id_bytes + bytes + (size == mask ? 0 : size);
}

bool hb_walk_read(hb_walk_t *walk, uint64_t position)
{
    memset(walk->header, 0, sizeof walk->header);
    hb_error_t ignored;
    if (walk->interrupt && hb_interrupt_check(walk->interrupt, &ignored) != HB_OK)
        return false;
    return pread(walk->fd, walk->header, sizeof walk->header, (off_t)position) > 0;
}

uint64_t hb_flv_tag_length(const uint8_t *tag)
{
    static const uint8_t audio_video_scripts[] = { 8, 9, 15, 18 };
    return memchr(audio_video_scripts, tag[0], sizeof audio_video_scripts) && AV_RB24(tag + 8) == 0
               ? HB_FLV_TAG_HEADER_BYTES + AV_RB24(tag + 1)
               : 0;
}

bool hb_ends_with_flv_tag(hb_walk_t walk)
{
    const uint64_t end = walk.file_size - HB_FLV_BACK_POINTER_BYTES;
    uint64_t length = hb_walk_read(&walk, end) ? AV_RB32(walk.header) : 0;
    return length > 0 && length < end && hb_walk_read(&walk, end - length) && hb_flv_tag_length(walk.header) == length;
}

uint64_t hb_mp4_box_length(const uint8_t *box)
{
    for (int i = 4; i < 8; i++) {
        if (box[i] != ' ' && !av_isgraph(box[i]) && box[i] != 0xa9)
            return 0;
    }
    return AV_RB32(box) == 1 ? AV_RB64(box + 8) : AV_RB32(box);
}
