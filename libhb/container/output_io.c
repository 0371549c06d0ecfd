#include "libhb/container/output_io.h"

#include "libhb/base/ffmpeg.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#define BUFFER_SIZE (256 * 1024)

/* Moving the index to the front reads and writes the file at once, so each context has its own position. */
typedef struct cursor {
    hb_destination_t *file;
    int64_t position;
} cursor_t;

static int write_data(void *opaque, hb_avio_data_t *data, int size)
{
    cursor_t *cursor = opaque;
    if (!hb_destination_write_at(cursor->file, data, size, cursor->position))
        return AVERROR(errno);
    cursor->position += size;
    return size;
}

static int read_data(void *opaque, uint8_t *data, int size)
{
    cursor_t *cursor = opaque;
    ssize_t count = TEMP_FAILURE_RETRY(pread(cursor->file->fd, data, size, cursor->position));
    if (count <= 0)
        return count < 0 ? AVERROR(errno) : AVERROR_EOF;
    cursor->position += count;
    return (int)count;
}

static int64_t seek_to(void *opaque, int64_t offset, int whence)
{
    cursor_t *cursor = opaque;
    struct stat file;
    switch (whence & ~AVSEEK_FORCE) {
    case SEEK_SET:
        return cursor->position = offset;
    case AVSEEK_SIZE:
        return fstat(cursor->file->fd, &file) == 0 ? file.st_size : AVERROR(errno);
    default:
        return AVERROR(EINVAL);
    }
}

static int open_context(AVFormatContext *format, AVIOContext **io, const char *url, int flags, AVDictionary **options)
{
    (void)url;
    (void)options;
    hb_destination_t *file = format->opaque;
    cursor_t *cursor = av_mallocz(sizeof *cursor);
    uint8_t *buffer = av_malloc(BUFFER_SIZE);
    bool writes = flags & AVIO_FLAG_WRITE;
    *io = cursor && buffer ? avio_alloc_context(buffer, BUFFER_SIZE, writes, cursor, writes ? NULL : read_data,
                                                writes ? write_data : NULL, file->seekable ? seek_to : NULL)
                           : NULL;
    if (!*io) {
        av_free(cursor);
        av_free(buffer);
        return AVERROR(ENOMEM);
    }
    cursor->file = file;
    return 0;
}

static int close_context(AVFormatContext *format, AVIOContext *io)
{
    /* The MP4 muxer takes a failed read for the end of the file, and would report success. */
    if (io != format->pb && io->error < 0)
        format->pb->error = io->error;
    av_free(io->opaque);
    av_free(io->buffer);
    avio_context_free(&io);
    return 0;
}

int hb_output_io_attach(AVFormatContext *format, hb_destination_t *destination)
{
    format->opaque = destination;
    format->io_open = open_context;
    format->io_close2 = close_context;
    return open_context(format, &format->pb, NULL, AVIO_FLAG_WRITE, NULL);
}

void hb_output_io_detach(AVFormatContext *format)
{
    if (format->pb)
        close_context(format, format->pb);
    format->pb = NULL;
}
