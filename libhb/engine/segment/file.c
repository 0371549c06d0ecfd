#include "libhb/engine/segment/file.h"

#include "kernels/common.h"
#include "libhb/base/destination.h"
#include "libhb/base/error.h"
#include "libhb/base/hash.h"

#include <libavutil/common.h>
#include <libavutil/intreadwrite.h>

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define MAGIC   INT64_C(0x544E454D47455344) /* "DSEGMENT" */
#define VERSION 1

/* Packets of sound are small, and a call to a network file system is dear. */
#define BUFFER_BYTES (256 * 1024)

/* The file is a series of records of five numbers; a packet's data follows its record. */
enum {
    RECORD_NUMBERS = 5
};
typedef struct record {
    int64_t number[RECORD_NUMBERS];
} record_t;

struct hb_segment_file {
    char *path;
    hb_destination_t *destination; /* When writing. */
    FILE *stream;                  /* When reading. */
    int64_t size;
    uint64_t hash; /* Of all that has passed. */
    hb_segment_summary_t summary;
    size_t unwritten;
    char buffer[BUFFER_BYTES];
};

static bool flush(hb_segment_file_t *self)
{
    const size_t size = self->unwritten;
    self->unwritten = 0;
    return hb_destination_write_at(self->destination, self->buffer, size, self->destination->position);
}

static bool put(hb_segment_file_t *self, const void *data, size_t size)
{
    self->hash = hb_hash(self->hash, data, size);
    for (size_t done = 0, part; done < size; done += part) {
        part = HB_MIN(size - done, BUFFER_BYTES - self->unwritten);
        memcpy(self->buffer + self->unwritten, (const char *)data + done, part);
        self->unwritten += part;
        if (self->unwritten == BUFFER_BYTES && !flush(self))
            return false;
    }
    return true;
}

static bool get(hb_segment_file_t *self, void *data, size_t size)
{
    if (fread(data, 1, size, self->stream) != size)
        return false;
    self->hash = hb_hash(self->hash, data, size);
    return true;
}

static bool put_record(hb_segment_file_t *self, record_t record)
{
    uint8_t bytes[sizeof record];
    for (size_t i = 0; i < RECORD_NUMBERS; i++)
        AV_WL64(bytes + 8 * i, record.number[i]);
    return put(self, bytes, sizeof bytes);
}

static bool get_record(hb_segment_file_t *self, record_t *record)
{
    uint8_t bytes[sizeof *record];
    if (!get(self, bytes, sizeof bytes))
        return false;
    for (size_t i = 0; i < RECORD_NUMBERS; i++)
        record->number[i] = (int64_t)AV_RL64(bytes + 8 * i);
    return true;
}

static record_t opening_record(uint64_t key)
{
    return (record_t){ { MAGIC, VERSION, (int64_t)key } };
}

static record_t closing_record(const hb_segment_file_t *self)
{
    return (record_t){ { MAGIC, (int64_t)self->hash } };
}

static bool expect_record(hb_segment_file_t *self, record_t expected)
{
    record_t found;
    return get_record(self, &found) && memcmp(&found, &expected, sizeof found) == 0;
}

static void count_packet(hb_segment_summary_t *summary, const AVPacket *packet)
{
    if (summary->frames++ == 0)
        summary->start = packet->pts;
    summary->end = HB_MAX(summary->end, av_sat_add64(packet->pts, packet->duration));
}

static hb_status_t fail_writing(const hb_segment_file_t *self, hb_error_t *error)
{
    return hb_fail(error, HB_ERR_FAILED, "cannot write %s: %s", self->path, strerror(errno));
}

static hb_status_t fail_reading(const hb_segment_file_t *self, hb_error_t *error)
{
    return hb_fail(error, HB_ERR_INCOMPLETE, "%s is damaged, or was made from another source or other settings",
                   self->path);
}

static hb_status_t start_writing(hb_segment_file_t *self, uint64_t key, hb_error_t *error)
{
    if (hb_destination_create(self->path, &self->destination, error) != HB_OK)
        return HB_ERR_FAILED;
    return put_record(self, opening_record(key)) ? HB_OK : fail_writing(self, error);
}

static hb_status_t start_reading(hb_segment_file_t *self, uint64_t key, hb_error_t *error)
{
    struct stat file;
    if (lstat(self->path, &file) != 0 || !S_ISREG(file.st_mode))
        return fail_reading(self, error);
    self->size = file.st_size;
    self->stream = fopen(self->path, "re");
    if (!self->stream)
        return hb_fail(error, HB_ERR_FAILED, "cannot read %s: %s", self->path, strerror(errno));
    setvbuf(self->stream, self->buffer, _IOFBF, BUFFER_BYTES);
    return expect_record(self, opening_record(key)) ? HB_OK : fail_reading(self, error);
}

static hb_status_t open_with(hb_status_t (*start)(hb_segment_file_t *, uint64_t, hb_error_t *), const char *path,
                             uint64_t key, hb_segment_file_t **file, hb_error_t *error)
{
    hb_segment_file_t *self = calloc(1, sizeof *self);
    hb_status_t status = self && (self->path = strdup(path)) ? start(self, key, error) : hb_fail_memory(error);
    if (status != HB_OK)
        hb_segment_file_close(&self);
    *file = self;
    return status;
}

hb_status_t hb_segment_file_create(const char *path, uint64_t key, hb_segment_file_t **file, hb_error_t *error)
{
    return open_with(start_writing, path, key, file, error);
}

hb_status_t hb_segment_file_open(const char *path, uint64_t key, hb_segment_file_t **file, hb_error_t *error)
{
    return open_with(start_reading, path, key, file, error);
}

hb_status_t hb_segment_file_write(hb_segment_file_t *self, const AVPacket *packet, hb_error_t *error)
{
    count_packet(&self->summary, packet);
    record_t record = { { packet->size, packet->flags & AV_PKT_FLAG_KEY, packet->pts, packet->dts, packet->duration } };
    return put_record(self, record) && put(self, packet->data, packet->size) ? HB_OK : fail_writing(self, error);
}

hb_status_t hb_segment_file_finish(hb_segment_file_t *self, int64_t glitches, uint64_t companion_hash,
                                   hb_error_t *error)
{
    self->summary.glitches = glitches;
    self->summary.companion_hash = companion_hash;
    if (!put_record(self, (record_t){ { 0, self->summary.frames, glitches, (int64_t)companion_hash } }) ||
        !put_record(self, closing_record(self)) || !flush(self))
        return fail_writing(self, error);
    return hb_destination_publish(self->destination, error);
}

hb_status_t hb_segment_file_read(hb_segment_file_t *self, AVPacket **packet, hb_error_t *error)
{
    record_t record;
    *packet = NULL;
    if (!get_record(self, &record) || record.number[0] < 0 || record.number[0] > HB_MIN(self->size, INT32_MAX / 2))
        return fail_reading(self, error);
    if (record.number[0] == 0) {
        self->summary.glitches = record.number[2];
        self->summary.companion_hash = (uint64_t)record.number[3];
        return record.number[1] == self->summary.frames && expect_record(self, closing_record(self))
                   ? HB_OK
                   : fail_reading(self, error);
    }

    AVPacket *next = av_packet_alloc();
    bool has_room = next && av_new_packet(next, (int)record.number[0]) >= 0;
    if (!has_room || !get(self, next->data, next->size)) {
        av_packet_free(&next);
        return has_room ? fail_reading(self, error) : hb_fail_memory(error);
    }
    next->flags = (int)(record.number[1] & AV_PKT_FLAG_KEY);
    next->pts = record.number[2];
    next->dts = record.number[3];
    next->duration = record.number[4];
    count_packet(&self->summary, next);
    *packet = next;
    return HB_OK;
}

hb_segment_summary_t hb_segment_file_summary(const hb_segment_file_t *self)
{
    return self->summary;
}

void hb_segment_file_close(hb_segment_file_t **file)
{
    hb_segment_file_t *self = *file;
    if (!self)
        return;
    if (self->stream)
        fclose(self->stream);
    hb_destination_close(&self->destination);
    free(self->path);
    free(self);
    *file = NULL;
}

hb_status_t hb_segment_file_verify(const char *path, uint64_t key, void (*visit)(void *opaque, const AVPacket *packet),
                                   void *opaque, hb_segment_summary_t *summary, hb_error_t *error)
{
    hb_segment_file_t *file;
    HB_TRY(hb_segment_file_open(path, key, &file, error));

    hb_status_t status;
    for (AVPacket *packet; (status = hb_segment_file_read(file, &packet, error)) == HB_OK && packet;
         av_packet_free(&packet)) {
        if (visit)
            visit(opaque, packet);
    }
    *summary = file->summary;
    hb_segment_file_close(&file);
    return status;
}
