#include "libhb/container/landmarks.h"

#include "kernels/common.h"

#include <libavcodec/defs.h>
#include <libavutil/avutil.h>
#include <libavutil/intreadwrite.h>

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* Keeps the list small where every frame is a keyframe. */
#define MIN_PACKETS_APART 8

/* Saved, each is five little-endian numbers: 0, position, shift, time and size. A header has one more than the index of
 * its type, position, 0, 0 and size, and its data follows. */
#define RECORD_NUMBERS 5
#define RECORD_BYTES   (RECORD_NUMBERS * sizeof(int64_t))

/* Side data that holds until more of its type comes. */
static const enum AVPacketSideDataType header_types[] = { AV_PKT_DATA_PALETTE, AV_PKT_DATA_NEW_EXTRADATA };

typedef struct header {
    struct header *earlier;
    int64_t position;
    size_t size;
    uint8_t data[];
} header_t;

struct hb_landmarks {
    pthread_mutex_t lock;
    hb_landmark_t *list; /* In the file's order. */
    int count;
    unsigned list_bytes;
    int64_t position; /* Of the last packet that had one. */
    int64_t packets_to_pass;
    header_t *headers[HB_COUNT(header_types)]; /* The latest of each type. */
};

hb_landmarks_t *hb_landmarks_create(void)
{
    hb_landmarks_t *self = calloc(1, sizeof *self);
    if (self) {
        pthread_mutex_init(&self->lock, NULL);
        self->position = -1;
    }
    return self;
}

static bool append(hb_landmarks_t *self, hb_landmark_t mark)
{
    hb_landmark_t *list = av_fast_realloc(self->list, &self->list_bytes, (self->count + 1) * sizeof *list);
    if (!list)
        return false;
    self->list = list;
    list[self->count++] = mark;
    return true;
}

static bool note(hb_landmarks_t *self, const AVPacket *packet, int64_t shift)
{
    if (packet->pos <= self->position)
        return true;
    self->position = packet->pos;
    self->packets_to_pass--;

    bool is_entry = (packet->flags & AV_PKT_FLAG_KEY) && packet->pts != AV_NOPTS_VALUE && self->packets_to_pass <= 0;
    if (!is_entry && shift == (self->count > 0 ? self->list[self->count - 1].shift : 0))
        return true;

    if (is_entry)
        self->packets_to_pass = MIN_PACKETS_APART;
    return append(self, (hb_landmark_t){ packet->pos, shift, is_entry ? packet->pts : AV_NOPTS_VALUE, packet->size });
}

bool hb_landmarks_note(hb_landmarks_t *self, const AVPacket *packet, int64_t shift)
{
    pthread_mutex_lock(&self->lock);
    bool noted = note(self, packet, shift);
    pthread_mutex_unlock(&self->lock);
    return noted;
}

bool hb_landmarks_note_index_entry(hb_landmarks_t *self, int64_t position, int64_t time)
{
    pthread_mutex_lock(&self->lock);
    bool noted = position <= self->position || append(self, (hb_landmark_t){ .position = position, .pts = time });
    self->position = FFMAX(self->position, position);
    pthread_mutex_unlock(&self->lock);
    return noted;
}

static bool note_header(header_t **latest, const AVPacket *packet, enum AVPacketSideDataType type)
{
    size_t size;
    const uint8_t *data = av_packet_get_side_data(packet, type, &size);
    const header_t *known = *latest;
    if (!data ||
        (known && (packet->pos <= known->position || (size == known->size && memcmp(data, known->data, size) == 0))))
        return true;

    header_t *header = malloc(sizeof *header + size);
    if (!header)
        return false;
    *header = (header_t){ *latest, packet->pos, size };
    memcpy(header->data, data, size);
    *latest = header;
    return true;
}

bool hb_landmarks_note_headers(hb_landmarks_t *self, const AVPacket *packet)
{
    bool noted = true;
    pthread_mutex_lock(&self->lock);
    for (size_t i = 0; i < HB_COUNT(header_types); i++)
        noted &= note_header(&self->headers[i], packet, header_types[i]);
    pthread_mutex_unlock(&self->lock);
    return noted;
}

static bool restore_header(const header_t *header, AVPacket *packet, enum AVPacketSideDataType type)
{
    while (header && header->position > packet->pos)
        header = header->earlier;
    if (!header)
        return true;

    /* It replaces any that the packet has, which libavformat may have kept from before the seek. */
    uint8_t *copy = av_mallocz(header->size + AV_INPUT_BUFFER_PADDING_SIZE);
    if (copy && av_packet_add_side_data(packet, type, memcpy(copy, header->data, header->size), header->size) >= 0)
        return true;
    av_free(copy);
    return false;
}

bool hb_landmarks_restore_headers(hb_landmarks_t *self, AVPacket *packet)
{
    bool restored = true;
    pthread_mutex_lock(&self->lock);
    for (size_t i = 0; i < HB_COUNT(header_types); i++)
        restored &= restore_header(self->headers[i], packet, header_types[i]);
    pthread_mutex_unlock(&self->lock);
    return restored;
}

bool hb_landmarks_find(hb_landmarks_t *self, int64_t pts, hb_landmark_t *keyframe)
{
    pthread_mutex_lock(&self->lock);
    int index = self->count - 1;
    while (index >= 0 && (self->list[index].pts == AV_NOPTS_VALUE || self->list[index].pts > pts))
        index--;
    if (index >= 0)
        *keyframe = self->list[index];
    pthread_mutex_unlock(&self->lock);
    return index >= 0;
}

int64_t hb_landmarks_shift_at(hb_landmarks_t *self, int64_t position)
{
    pthread_mutex_lock(&self->lock);
    int passed = 0;
    for (int end = self->count; passed < end;) {
        int middle = passed + (end - passed) / 2;
        if (self->list[middle].position <= position)
            passed = middle + 1;
        else
            end = middle;
    }
    int64_t shift = passed > 0 ? self->list[passed - 1].shift : 0;
    pthread_mutex_unlock(&self->lock);
    return shift;
}

/* Gives where the record ends. With NULL bytes that is all it does. */
static size_t put_record(uint8_t *bytes, size_t at, int64_t kind, hb_landmark_t mark, const uint8_t *data)
{
    const int64_t numbers[RECORD_NUMBERS] = { kind, mark.position, mark.shift, mark.pts, mark.size };
    for (size_t i = 0; bytes && i < RECORD_NUMBERS; i++)
        AV_WL64(bytes + at + 8 * i, numbers[i]);
    if (bytes && data)
        memcpy(bytes + at + RECORD_BYTES, data, mark.size);
    return at + RECORD_BYTES + (data ? mark.size : 0);
}

static size_t put_records(const hb_landmarks_t *self, uint8_t *bytes)
{
    size_t at = 0;
    for (int i = 0; i < self->count; i++)
        at = put_record(bytes, at, 0, self->list[i], NULL);
    for (size_t i = 0; i < HB_COUNT(header_types); i++) {
        for (const header_t *each = self->headers[i]; each; each = each->earlier)
            at = put_record(bytes, at, (int64_t)i + 1, (hb_landmark_t){ each->position, .size = (int)each->size },
                            each->data);
    }
    return at;
}

uint8_t *hb_landmarks_save(hb_landmarks_t *self, size_t *size)
{
    pthread_mutex_lock(&self->lock);
    uint8_t *bytes = malloc(put_records(self, NULL) + 1);
    if (bytes)
        *size = put_records(self, bytes);
    pthread_mutex_unlock(&self->lock);
    return bytes;
}

static hb_status_t load_records(hb_landmarks_t *self, const uint8_t *bytes, const uint8_t *end)
{
    header_t **earliest[HB_COUNT(header_types)];
    for (size_t i = 0; i < HB_COUNT(header_types); i++)
        earliest[i] = &self->headers[i];

    while ((size_t)(end - bytes) >= RECORD_BYTES) {
        const uint64_t kind = AV_RL64(bytes), size = AV_RL64(bytes + 32);
        const hb_landmark_t mark = { (int64_t)AV_RL64(bytes + 8), (int64_t)AV_RL64(bytes + 16),
                                     (int64_t)AV_RL64(bytes + 24), (int)size };
        bytes += RECORD_BYTES;
        if (kind > HB_COUNT(header_types) || size > (kind > 0 ? (uint64_t)(end - bytes) : INT32_MAX))
            return HB_ERR_INVALID;
        header_t *header = kind > 0 ? malloc(sizeof *header + size) : NULL;
        if (kind > 0 ? !header : !append(self, mark))
            return HB_ERR_FAILED;
        if (header) {
            *header = (header_t){ NULL, mark.position, size };
            memcpy(header->data, bytes, size);
            bytes += size;
            *earliest[kind - 1] = header;
            earliest[kind - 1] = &header->earlier;
        }
    }
    return bytes == end ? HB_OK : HB_ERR_INVALID;
}

hb_status_t hb_landmarks_load(const uint8_t *bytes, size_t size, hb_landmarks_t **landmarks)
{
    *landmarks = hb_landmarks_create();
    const hb_status_t status = *landmarks ? load_records(*landmarks, bytes, bytes + size) : HB_ERR_FAILED;
    if (status == HB_OK)
        (*landmarks)->position = INT64_MAX;
    else
        hb_landmarks_close(landmarks);
    return status;
}

static void free_headers(header_t *header)
{
    for (header_t *earlier; header; header = earlier) {
        earlier = header->earlier;
        free(header);
    }
}

void hb_landmarks_close(hb_landmarks_t **landmarks)
{
    if (*landmarks) {
        pthread_mutex_destroy(&(*landmarks)->lock);
        av_free((*landmarks)->list);
        for (size_t i = 0; i < HB_COUNT(header_types); i++)
            free_headers((*landmarks)->headers[i]);
    }
    free(*landmarks);
    *landmarks = NULL;
}
