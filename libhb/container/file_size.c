#include "libhb/container/file_size.h"

#include "kernels/common.h"
#include "libhb/container/file_walk.h"

#include <libavutil/imgutils.h>
#include <libavutil/intreadwrite.h>

#include <string.h>
#include <unistd.h>

/* What follows the last fragment of an MP4 and is longer than this was more of them. */
#define MAX_JUNK_BYTES 2048

/* How far it is to the next part. 0 if there is no telling, or if this is no part of the format: junk after the last
 * one is no loss. */
typedef uint64_t (*part_length_t)(hb_walk_t *walk);

static uint64_t mp4_box_length(hb_walk_t *walk)
{
    walk->is_inside |= hb_tag_is_one_of(walk->header + 4, "moof");
    const uint64_t length = hb_mp4_box_length(walk->header), rest = walk->file_size - walk->position;
    if (hb_tag_is_one_of(walk->header + 4, "ftypmoovmdatmooffreeskipwidesidxstypuuidemsgprft"))
        return length;
    if (!walk->is_inside || hb_tag_is_one_of(walk->header + 4, "mfra"))
        return 0;
    /* Nothing tells how many fragments there should be, and libavformat stops at the first that it cannot find. */
    if (length > 0 && length <= rest)
        return length;
    return rest > MAX_JUNK_BYTES ? UINT64_MAX : 0;
}

static uint64_t riff_length(hb_walk_t *walk)
{
    uint64_t size = AV_RL32(walk->header + 4);
    if (!hb_tag_is_one_of(walk->header, "RIFF") || size == 0 || size == UINT32_MAX)
        return 0;
    /* Some writers give the size of the whole file. */
    if (size == walk->file_size && walk->position == 0)
        return size;
    /* Many leave out the last byte of padding. */
    return 8 + size + (walk->position + 8 + size < walk->file_size ? size % 2 : 0);
}

/* The header object and the data object, by the start of their GUIDs. */
static uint64_t asf_object_length(hb_walk_t *walk)
{
    return hb_tag_is_one_of(walk->header, "\x30\x26\xb2\x75\x36\x26\xb2\x75") ? AV_RL64(walk->header + 16) : 0;
}

static uint64_t flv_part_length(hb_walk_t *walk)
{
    /* A whole file is spared the walk, which has a step for every frame. */
    if (walk->position == 0)
        return memcmp(walk->header, "FLV", 3) != 0 || hb_ends_with_flv_tag(*walk) ? 0 : AV_RB32(walk->header + 5);
    uint64_t length = hb_flv_tag_length(walk->header + HB_FLV_BACK_POINTER_BYTES);
    return length > 0 ? HB_FLV_BACK_POINTER_BYTES + length : 0;
}

static bool parts_overrun(hb_walk_t walk, part_length_t part_length)
{
    for (uint64_t length; hb_walk_read(&walk, walk.position) && (length = part_length(&walk)) > 0;
         walk.position += length) {
        if (length > walk.file_size - walk.position)
            return true;
    }
    return false;
}

static bool index_overruns(const AVFormatContext *format, int64_t file_size)
{
    for (unsigned i = 0; i < format->nb_streams; i++) {
        AVStream *stream = format->streams[i];
        const AVIndexEntry *last = avformat_index_get_entry(stream, avformat_index_get_entries_count(stream) - 1);
        if (last && last->pos > file_size - last->size)
            return true;
    }
    return false;
}

/* Its frames are all of one size, each after a line that is as good as always just "FRAME". */
static bool y4m_ends_amid_frame(const AVFormatContext *format, hb_walk_t walk)
{
    static const char line[] = "FRAME\n";
    if (strcmp(format->iformat->name, "yuv4mpegpipe") != 0)
        return false;
    char opening[512] = { 0 };
    const char *end = pread(walk.fd, opening, sizeof opening - 1, 0) > 0 ? strchr(opening, '\n') : NULL;
    const AVCodecParameters *codec = format->streams[0]->codecpar;
    const int picture = av_image_get_buffer_size(codec->format, codec->width, codec->height, 1);
    return end && picture > 0 && strncmp(end + 1, line, strlen(line)) == 0 &&
           (walk.file_size - (end + 1 - opening)) % (strlen(line) + picture) != 0;
}

bool hb_file_is_cut_short(const AVFormatContext *format, const char *path)
{
    static const part_length_t formats[] = { mp4_box_length, hb_matroska_element_length, riff_length, asf_object_length,
                                             flv_part_length };

    hb_walk_t walk;
    if (!hb_walk_start(&walk, path, NULL))
        return false;
    bool cut_short = format && (index_overruns(format, (int64_t)walk.file_size) || y4m_ends_amid_frame(format, walk));
    /* Each walk ends at its first step unless the file is of its format. */
    for (size_t i = 0; i < HB_COUNT(formats) && !cut_short; i++)
        cut_short = parts_overrun(walk, formats[i]);
    close(walk.fd);
    return cut_short;
}
