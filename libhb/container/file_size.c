/* libavformat reads these sizes too, but treats the end of the file as the end of the data and does not tell. */
#include "libhb/container/file_size.h"

#include <libavutil/avstring.h>
#include <libavutil/intreadwrite.h>

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define HEADER_BYTES 16

/* Reads the header of one top-level part of a file, and returns the part's length. 0 if it is open-ended, or if this is
 * not a part that holds media: junk after the last one is no loss. */
typedef uint64_t (*part_length_t)(const uint8_t header[HEADER_BYTES]);

static bool is_one_of(const uint8_t *tag, const char *tags)
{
    for (; *tags; tags += 4) {
        if (memcmp(tag, tags, 4) == 0)
            return true;
    }
    return false;
}

static uint64_t mp4_box_length(const uint8_t header[HEADER_BYTES])
{
    if (!is_one_of(header + 4, "ftypmoovmdatmooffreeskipwidesidxstypuuidemsgprft"))
        return 0;
    return AV_RB32(header) == 1 ? AV_RB64(header + 8) : AV_RB32(header);
}

static uint64_t riff_length(const uint8_t header[HEADER_BYTES])
{
    uint64_t size = AV_RL32(header + 4);
    return is_one_of(header, "RIFF") && size != 0 && size != UINT32_MAX ? 8 + size + size % 2 : 0;
}

static uint64_t matroska_element_length(const uint8_t header[HEADER_BYTES])
{
    if (!is_one_of(header, "\x1a\x45\xdf\xa3\x18\x53\x80\x67") || header[4] == 0)
        return 0;
    /* The first set bit says how many bytes the size takes; all ones mean "unknown". */
    int bytes = 8 - av_log2(header[4]);
    uint64_t mask = (UINT64_C(1) << 7 * bytes) - 1, size = AV_RB64(header + 4) >> (64 - 8 * bytes) & mask;
    return size == mask ? 0 : 4 + bytes + size;
}

static bool parts_overrun(int fd, uint64_t file_size, part_length_t part_length)
{
    uint8_t header[HEADER_BYTES];
    for (uint64_t position = 0; pread(fd, header, sizeof header, (off_t)position) == sizeof header;) {
        uint64_t length = part_length(header);
        if (length == 0)
            return false;
        if (length > file_size - position)
            return true;
        position += length;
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

bool hb_file_is_cut_short(const AVFormatContext *format, const char *path)
{
    const char *name = format->iformat->name;
    part_length_t part_length = NULL;
    if (av_match_name("mov", name))
        part_length = mp4_box_length;
    else if (av_match_name("matroska", name))
        part_length = matroska_element_length;
    else if (av_match_name("avi", name))
        part_length = riff_length;

    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    struct stat file;
    bool cut_short =
        fstat(fd, &file) == 0 && format->pb &&
        (index_overruns(format, file.st_size) || (part_length && parts_overrun(fd, file.st_size, part_length)));
    close(fd);
    return cut_short;
}
