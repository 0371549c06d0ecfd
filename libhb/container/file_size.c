/* libavformat reads these sizes too, but treats the end of the file as the end of the data and does not tell. */
#include "libhb/container/file_size.h"

#include "kernels/common.h"

#include <libavutil/intreadwrite.h>

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define HEADER_BYTES 24

#define MATROSKA_CLUSTER "\x1f\x43\xb6\x75"

/* The size of the tag before, which follows each tag of an FLV file, and the header of a tag. */
#define FLV_BACK_POINTER_BYTES 4
#define FLV_TAG_HEADER_BYTES   11

/* A walk from each part of a file to the next. */
typedef struct walk {
    int fd;
    uint64_t file_size, position;
    uint8_t header[HEADER_BYTES]; /* What is at the position; zeros past the end of the file. */
    bool is_inside;               /* An open-ended part, whose own parts are walked instead. */
} walk_t;

/* How far it is to the next part. 0 if there is no telling, or if this is no part of the format: junk after the last
 * one is no loss. */
typedef uint64_t (*part_length_t)(walk_t *walk);

static bool is_one_of(const uint8_t *tag, const char *tags)
{
    for (; *tags; tags += 4) {
        if (memcmp(tag, tags, 4) == 0)
            return true;
    }
    return false;
}

static uint64_t mp4_box_length(walk_t *walk)
{
    const uint8_t *header = walk->header;
    if (!is_one_of(header + 4, "ftypmoovmdatmooffreeskipwidesidxstypuuidemsgprft"))
        return 0;
    return AV_RB32(header) == 1 ? AV_RB64(header + 8) : AV_RB32(header);
}

static uint64_t riff_length(walk_t *walk)
{
    uint64_t size = AV_RL32(walk->header + 4);
    if (!is_one_of(walk->header, "RIFF") || size == 0 || size == UINT32_MAX)
        return 0;
    /* Some writers give the size of the whole file. */
    if (size == walk->file_size && walk->position == 0)
        return size;
    /* Many leave out the last byte of padding. */
    return 8 + size + (walk->position + 8 + size < walk->file_size ? size % 2 : 0);
}

/* The header object and the data object, by the start of their GUIDs. */
static uint64_t asf_object_length(walk_t *walk)
{
    return is_one_of(walk->header, "\x30\x26\xb2\x75\x36\x26\xb2\x75") ? AV_RL64(walk->header + 16) : 0;
}

static int matroska_id_bytes(const walk_t *walk)
{
    static const char top_level[] = "\x1a\x45\xdf\xa3\x18\x53\x80\x67";
    static const char in_segment[] =
        MATROSKA_CLUSTER "\x11\x4d\x9b\x74\x15\x49\xa9\x66\x16\x54\xae\x6b"
                         "\x1c\x53\xbb\x6b\x12\x54\xc3\x67\x10\x43\xa7\x70\x19\x41\xa4\x69";
    static const uint8_t in_cluster[] = { 0xa3, 0xa0, 0xe7, 0xa7, 0xab, 0xbf, 0xec };
    if (is_one_of(walk->header, top_level) || (walk->is_inside && is_one_of(walk->header, in_segment)))
        return 4;
    return walk->is_inside && memchr(in_cluster, walk->header[0], sizeof in_cluster);
}

/* The first set bit says how many bytes a size takes. */
static int matroska_size_bytes(uint8_t first)
{
    return 8 - av_log2(first);
}

static uint64_t matroska_element_length(walk_t *walk)
{
    const int id_bytes = matroska_id_bytes(walk);
    const uint8_t *field = walk->header + id_bytes;
    if (id_bytes == 0 || field[0] == 0)
        return 0;
    /* All ones mean "unknown", as in a live recording. */
    int bytes = matroska_size_bytes(field[0]);
    uint64_t mask = (UINT64_C(1) << 7 * bytes) - 1, size = AV_RB64(field) >> (64 - 8 * bytes) & mask;
    walk->is_inside |= size == mask;
    return id_bytes + bytes + (size == mask ? 0 : size);
}

static bool read_at(walk_t *walk, uint64_t position)
{
    memset(walk->header, 0, sizeof walk->header);
    return pread(walk->fd, walk->header, sizeof walk->header, (off_t)position) > 0;
}

static uint64_t flv_tag_length(const uint8_t *tag)
{
    static const uint8_t audio_video_script[] = { 8, 9, 18 };
    return memchr(audio_video_script, tag[0], sizeof audio_video_script) && AV_RB24(tag + 8) == 0
               ? FLV_TAG_HEADER_BYTES + AV_RB24(tag + 1)
               : 0;
}

/* Spares a whole file the walk, which has a step for every frame. */
static bool ends_with_flv_tag(walk_t walk)
{
    const uint64_t end = walk.file_size - FLV_BACK_POINTER_BYTES;
    uint64_t length = read_at(&walk, end) ? AV_RB32(walk.header) : 0;
    return length > 0 && length < end && read_at(&walk, end - length) && flv_tag_length(walk.header) == length;
}

static uint64_t flv_part_length(walk_t *walk)
{
    if (walk->position == 0)
        return memcmp(walk->header, "FLV", 3) != 0 || ends_with_flv_tag(*walk) ? 0 : AV_RB32(walk->header + 5);
    uint64_t length = flv_tag_length(walk->header + FLV_BACK_POINTER_BYTES);
    return length > 0 ? FLV_BACK_POINTER_BYTES + length : 0;
}

static bool parts_overrun(walk_t walk, part_length_t part_length)
{
    for (uint64_t length; read_at(&walk, walk.position) && (length = part_length(&walk)) > 0; walk.position += length) {
        if (length > walk.file_size - walk.position)
            return true;
    }
    return false;
}

static bool start_walk(walk_t *walk, const char *path)
{
    struct stat file;
    *walk = (walk_t){ .fd = open(path, O_RDONLY | O_CLOEXEC) };
    if (walk->fd >= 0 && fstat(walk->fd, &file) == 0)
        walk->file_size = file.st_size;
    return walk->fd >= 0;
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

bool hb_file_is_cut_short(const AVFormatContext *format, const char *path)
{
    static const part_length_t formats[] = { mp4_box_length, matroska_element_length, riff_length, asf_object_length,
                                             flv_part_length };

    walk_t walk;
    if (!start_walk(&walk, path))
        return false;
    bool cut_short = format && index_overruns(format, (int64_t)walk.file_size);
    /* Each walk ends at its first step unless the file is of its format. */
    for (size_t i = 0; i < HB_COUNT(formats) && !cut_short; i++)
        cut_short = parts_overrun(walk, formats[i]);
    close(walk.fd);
    return cut_short;
}

static bool segment_has_hole(walk_t walk)
{
    walk.position = read_at(&walk, 0) ? matroska_element_length(&walk) : 0;
    if (walk.position == 0 || !read_at(&walk, walk.position))
        return false;
    const uint64_t segment_length = matroska_element_length(&walk), end = walk.position + segment_length;
    if (segment_length == 0 || walk.is_inside)
        return false;

    walk.position += 4 + matroska_size_bytes(walk.header[4]);
    walk.is_inside = true;
    for (uint64_t length; walk.position < end && read_at(&walk, walk.position); walk.position += length) {
        if ((length = matroska_element_length(&walk)) == 0)
            return true;
        if (is_one_of(walk.header, MATROSKA_CLUSTER))
            length = 4 + matroska_size_bytes(walk.header[4]);
    }
    return false;
}

bool hb_file_has_hole(const char *path)
{
    walk_t walk;
    if (!start_walk(&walk, path))
        return false;
    bool has_hole = segment_has_hole(walk);
    close(walk.fd);
    return has_hole;
}
