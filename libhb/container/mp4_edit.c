#include "libhb/container/mp4_edit.h"

#include "libhb/container/file_walk.h"

#include <libavutil/avutil.h>
#include <libavutil/intreadwrite.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Of the edits' lengths. */
#define MOVIE_TICK ((AVRational){ 1, 1000 })

/* The box's header, its version and flags, and the count. Each edit is then a length, a start and a rate. */
#define EDITS_OFFSET   16
#define RATE_BYTES     4
#define MAX_EDIT_BYTES (2 * 8 + RATE_BYTES)

/* Moves to the first box of each tag in turn, each inside the one before. */
static bool find_box(hb_walk_t *walk, const char *tags)
{
    while (hb_walk_read(walk, walk->position)) {
        const uint64_t length = hb_mp4_box_length(walk->header);
        if (length < HB_CHUNK_HEADER_BYTES)
            break;
        const bool is_wanted = memcmp(walk->header + 4, tags, 4) == 0;
        if (is_wanted && !*(tags += 4))
            return true;
        walk->position += is_wanted ? HB_CHUNK_HEADER_BYTES : length;
    }
    return false;
}

static int64_t read_number(const uint8_t *at, size_t width)
{
    return width == 8 ? (int64_t)AV_RB64(at) : (int32_t)AV_RB32(at);
}

static void add_to_number(uint8_t *at, size_t width, int64_t change)
{
    const uint64_t sum = (uint64_t)read_number(at, width) + (uint64_t)change;
    if (width == 8)
        AV_WB64(at, sum);
    else
        AV_WB32(at, (uint32_t)sum);
}

int hb_mp4_start_earlier(hb_destination_t *file, int64_t first, int64_t earliest, AVRational time_base)
{
    hb_walk_t walk = { .fd = file->fd };
    errno = 0;
    if (!find_box(&walk, "moovtrakedtselst"))
        return AVERROR(errno);
    const size_t width = walk.header[HB_CHUNK_HEADER_BYTES] == 1 ? 8 : 4, edit_bytes = 2 * width + RATE_BYTES;
    const size_t size = EDITS_OFFSET + 2 * edit_bytes;
    if (hb_mp4_box_length(walk.header) != size)
        return 0;
    uint8_t box[EDITS_OFFSET + 2 * MAX_EDIT_BYTES];
    if (pread(file->fd, box, size, (off_t)walk.position) != (ssize_t)size)
        return AVERROR(EIO);

    /* An empty edit waits for the first picture, and a second plays the rest. */
    uint8_t *wait = box + EDITS_OFFSET, *play = wait + edit_bytes;
    const int64_t old_wait = read_number(wait, width), new_wait = av_rescale_q(earliest, time_base, MOVIE_TICK);
    if (read_number(wait + width, width) != -1 || llabs(old_wait - av_rescale_q(first, time_base, MOVIE_TICK)) > 1)
        return 0;
    add_to_number(wait, width, new_wait - old_wait);
    add_to_number(play, width, old_wait - new_wait);
    add_to_number(play + width, width, earliest - first);
    if (new_wait == 0) {
        memcpy(wait, play, edit_bytes);
        AV_WB32(box, size - edit_bytes);
        AV_WB32(wait - 4, 1);
        AV_WB32(play, edit_bytes);
        AV_WB32(play + 4, MKBETAG('f', 'r', 'e', 'e'));
    }
    return hb_destination_write_at(file, box, size, (int64_t)walk.position) ? 0 : AVERROR(errno);
}
