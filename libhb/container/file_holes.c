#include "libhb/container/file_holes.h"

#include "libhb/container/file_walk.h"

#include <libavutil/avstring.h>
#include <libavutil/intreadwrite.h>

#include <string.h>
#include <unistd.h>

/* From a movie's box down to a track's tables. */
#define MP4_DEPTH 5

#define ASF_HEADER_BYTES      30
#define ASF_DATA_HEADER_BYTES 50

static bool matroska_has_hole(hb_walk_t walk)
{
    walk.position = hb_walk_read(&walk, 0) ? hb_matroska_element_length(&walk) : 0;
    if (walk.position == 0 || !hb_walk_read(&walk, walk.position))
        return false;
    const uint64_t segment_length = hb_matroska_element_length(&walk), end = walk.position + segment_length;
    if (segment_length == 0 || walk.is_inside)
        return false;

    walk.position += 4 + hb_matroska_size_bytes(walk.header[4]);
    walk.is_inside = true;
    for (uint64_t length; walk.position < end && hb_walk_read(&walk, walk.position); walk.position += length) {
        if ((length = hb_matroska_element_length(&walk)) == 0)
            return true;
        if (hb_tag_is_one_of(walk.header, HB_MATROSKA_CLUSTER))
            length = 4 + hb_matroska_size_bytes(walk.header[4]);
    }
    return false;
}

/* Some writers close a list of boxes with an empty one. At the top, what is no box is junk, or the file is truncated.
 */
static bool boxes_have_hole(hb_walk_t *walk, uint64_t position, uint64_t end, int depth)
{
    for (uint64_t length; end - position > HB_CHUNK_HEADER_BYTES && hb_walk_read(walk, position); position += length) {
        length = hb_mp4_box_length(walk->header);
        if (length < HB_CHUNK_HEADER_BYTES || length > end - position)
            return depth > 0;
        if (depth < MP4_DEPTH && AV_RB32(walk->header) > 1 &&
            hb_tag_is_one_of(walk->header + 4, "moovtrakmdiaminfstblmooftraf") &&
            boxes_have_hole(walk, position + HB_CHUNK_HEADER_BYTES, position + length, depth + 1))
            return true;
    }
    return false;
}

static bool is_riff_tag(const uint8_t *tag)
{
    return av_isgraph(tag[0]) && av_isgraph(tag[1]) && av_isgraph(tag[2]) && (av_isgraph(tag[3]) || tag[3] == ' ');
}

/* Writers get the sizes of RIFFs and lists wrong, or leave them open, and cameras fill lists of their own as they like.
 * So only the lists that matter are entered, and a chunk is held to the size of the file. */
static bool avi_has_hole(hb_walk_t walk)
{
    const uint64_t list_header_bytes = HB_CHUNK_HEADER_BYTES + 4;
    for (uint64_t end = 0; hb_walk_read(&walk, walk.position);) {
        const uint64_t size = AV_RL32(walk.header + 4), next = walk.position + HB_CHUNK_HEADER_BYTES + size;
        const bool is_riff = hb_tag_is_one_of(walk.header, "RIFF");
        const bool enters = (is_riff || hb_tag_is_one_of(walk.header, "LIST")) &&
                            hb_tag_is_one_of(walk.header + HB_CHUNK_HEADER_BYTES, "AVI AVIXhdrlstrlmovirec ");
        if (is_riff)
            end = next;
        else if (walk.position + HB_CHUNK_HEADER_BYTES >= end)
            return false;
        else if (!enters && (!is_riff_tag(walk.header) || next > walk.file_size))
            return true;
        walk.position = enters ? walk.position + list_header_bytes : next + size % 2;
    }
    return false;
}

static bool flv_has_hole(hb_walk_t walk)
{
    uint64_t previous = 0;
    for (walk.position = AV_RB32(walk.header + 5); hb_walk_read(&walk, walk.position);) {
        /* A recording of a live stream starts afresh wherever it was reconnected. */
        const uint8_t *part = walk.header + HB_FLV_BACK_POINTER_BYTES;
        const uint64_t length = memcmp(part, "FLV", 3) == 0 ? AV_RB32(part + 5) : hb_flv_tag_length(part);
        /* Some writers get the back pointers wrong, so one only tells junk from a last tag that was spoilt. */
        if (length == 0)
            return walk.position + HB_FLV_BACK_POINTER_BYTES < walk.file_size &&
                   (AV_RB32(walk.header) != previous || hb_ends_with_flv_tag(walk));
        walk.position += HB_FLV_BACK_POINTER_BYTES + length;
        previous = length;
    }
    return false;
}

/* The packets are of one size, and nearly always open with the same three bytes of error correction. */
static bool asf_packets_have_hole(hb_walk_t walk, uint64_t data_object, uint64_t packet_bytes)
{
    static const uint8_t opening[] = { 0x82, 0, 0 };
    const uint64_t first = data_object + ASF_DATA_HEADER_BYTES;
    const uint64_t end = hb_walk_read(&walk, data_object) ? data_object + AV_RL64(walk.header + 16) : 0;
    for (uint64_t at = first; packet_bytes > 0 && at + packet_bytes <= end && hb_walk_read(&walk, at);
         at += packet_bytes) {
        if (memcmp(walk.header, opening, sizeof opening) != 0)
            return at > first;
    }
    return false;
}

/* Objects go by the start of their GUIDs. The stated size of the file is no guide: a saved stream lacks the index. */
static bool asf_has_hole(hb_walk_t walk)
{
    const uint64_t end = AV_RL64(walk.header + 16), packet_size_at = 92;
    uint64_t length;
    for (walk.position = ASF_HEADER_BYTES; walk.position < end && hb_walk_read(&walk, walk.position);
         walk.position += length) {
        if (hb_tag_is_one_of(walk.header, "\xa1\xdc\xab\x8c"))
            return hb_walk_read(&walk, walk.position + packet_size_at) &&
                   asf_packets_have_hole(walk, end, AV_RL32(walk.header));
        if ((length = AV_RL64(walk.header + 16)) == 0 || length > end - walk.position)
            return true;
    }
    return false;
}

static bool has_hole(hb_walk_t walk)
{
    if (!hb_walk_read(&walk, 0))
        return false;
    if (hb_tag_is_one_of(walk.header + 4, "ftypmoovmdatwidefreeskip"))
        return boxes_have_hole(&walk, 0, walk.file_size, 0);
    if (hb_tag_is_one_of(walk.header, "RIFF"))
        return avi_has_hole(walk);
    if (memcmp(walk.header, "FLV", 3) == 0)
        return flv_has_hole(walk);
    return hb_tag_is_one_of(walk.header, "\x30\x26\xb2\x75") ? asf_has_hole(walk) : matroska_has_hole(walk);
}

bool hb_file_has_hole(const char *path, hb_interrupt_t *interrupt)
{
    hb_walk_t walk;
    if (!hb_walk_start(&walk, path, interrupt))
        return false;
    const bool found = has_hole(walk);
    close(walk.fd);
    return found;
}
