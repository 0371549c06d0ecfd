#include "libhb/container/mp4_view.h"

#include "libhb/base/limits.h"
#include "libhb/container/file_walk.h"

#include <libavutil/avstring.h>
#include <libavutil/intreadwrite.h>
#include <libavutil/mem.h>

#include <unistd.h>

#define BUFFER_SIZE (32 * 1024)
#define TAG_BYTES   4

typedef struct view {
    AVIOContext *file;
    int hidden_count;
    int64_t hidden[HB_MAX_SOURCE_TRACKS]; /* Where the tags are that read "free". */
} view_t;

typedef struct span {
    uint64_t start, end;
} span_t;

/* Takes boxes off `rest` until one has the tag, and gives its content. Zeros if none has. */
static span_t take_box(hb_walk_t *walk, span_t *rest, const char *tag)
{
    while (rest->start < rest->end && hb_walk_read(walk, rest->start)) {
        const uint64_t start = rest->start, length = hb_mp4_box_length(walk->header);
        if (length < HB_CHUNK_HEADER_BYTES || length > rest->end - start)
            break;
        rest->start += length;
        if (hb_tag_is_one_of(walk->header + 4, tag) && AV_RB32(walk->header) == length)
            return (span_t){ start + HB_CHUNK_HEADER_BYTES, rest->start };
    }
    return (span_t){ 0 };
}

static span_t box_in(hb_walk_t *walk, span_t parent, const char *tag)
{
    return take_box(walk, &parent, tag);
}

static void find_other_tables(view_t *self, hb_walk_t *walk, int wanted)
{
    span_t movie = box_in(walk, (span_t){ 0, walk->file_size }, "moov"), track;
    /* Fragments mix the tracks' tables, and cannot be read without them all. */
    if (box_in(walk, movie, "mvex").start)
        return;
    for (int i = 0; i < HB_MAX_SOURCE_TRACKS && (track = take_box(walk, &movie, "trak")).start; i++) {
        const span_t tables = box_in(walk, box_in(walk, box_in(walk, track, "mdia"), "minf"), "stbl");
        if (tables.start && i != wanted)
            self->hidden[self->hidden_count++] = (int64_t)tables.start - TAG_BYTES;
    }
}

static int read_view(void *opaque, uint8_t *data, int size)
{
    const view_t *self = opaque;
    const int64_t position = avio_tell(self->file);
    const int count = avio_read(self->file, data, size);
    for (int i = 0; i < self->hidden_count; i++) {
        for (int letter = 0; letter < TAG_BYTES; letter++) {
            const int64_t at = self->hidden[i] + letter - position;
            if (at >= 0 && at < count)
                data[at] = "free"[letter];
        }
    }
    return count;
}

static int64_t seek_view(void *opaque, int64_t offset, int whence)
{
    const view_t *self = opaque;
    return whence & AVSEEK_SIZE ? avio_size(self->file) : avio_seek(self->file, offset, whence);
}

static AVIOContext *wrap_file(view_t *self, const char *path, const AVIOInterruptCB *interrupt)
{
    char *url = av_asprintf("file:%s", path);
    uint8_t *buffer = av_malloc(BUFFER_SIZE);
    AVIOContext *view = NULL;
    if (url && buffer && avio_open2(&self->file, url, AVIO_FLAG_READ | AVIO_FLAG_DIRECT, interrupt, NULL) >= 0)
        view = avio_alloc_context(buffer, BUFFER_SIZE, 0, self, read_view, NULL, seek_view);
    if (!view) {
        avio_closep(&self->file);
        av_free(buffer);
    }
    av_free(url);
    return view;
}

AVIOContext *hb_mp4_view_open(const char *path, int track, const AVIOInterruptCB *interrupt)
{
    view_t *self = av_mallocz(sizeof *self);
    hb_walk_t walk;
    if (self && hb_walk_start(&walk, path, NULL)) {
        find_other_tables(self, &walk, track);
        close(walk.fd);
    }
    AVIOContext *view = self && self->hidden_count > 0 ? wrap_file(self, path, interrupt) : NULL;
    if (!view)
        av_free(self);
    return view;
}

void hb_mp4_view_close(AVIOContext **view)
{
    if (!*view)
        return;
    view_t *self = (*view)->opaque;
    avio_closep(&self->file);
    av_free(self);
    av_free((*view)->buffer);
    avio_context_free(view);
}
