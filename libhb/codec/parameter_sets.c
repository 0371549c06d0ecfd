#include "libhb/codec/parameter_sets.h"

#include <string.h>

/* Larger than any real one. */
#define MAX_SET_BYTES 8192

static const uint8_t start_code[] = { 0, 0, 1 };

/* In the order that a decoder needs them. */
typedef enum kind {
    VPS,
    SPS,
    PPS,
    SLICE,
    OTHER,
} kind_t;

static kind_t kind_of(const hb_parameter_sets_t *self, uint8_t header)
{
    if (self->codec->codec_id == AV_CODEC_ID_HEVC) {
        const int type = header >> 1 & 63;
        return type < 32 ? SLICE : type <= 34 ? (kind_t)(type - 32) : OTHER;
    }
    const int type = header & 31;
    return type >= 1 && type <= 5 ? SLICE : type == 7 ? SPS : type == 8 ? PPS : OTHER;
}

/* The bytes of the length before each NAL unit; 0 where start codes separate them. */
static size_t length_size(const hb_parameter_sets_t *self)
{
    const uint8_t *data = self->extradata ? self->extradata->data : self->codec->extradata;
    const size_t size = self->extradata ? self->extradata->size : (size_t)self->codec->extradata_size;
    const size_t at = self->codec->codec_id == AV_CODEC_ID_HEVC ? 21 : 4;
    return size > at && (data[0] || data[1] || data[2] > 1) ? (data[at] & 3) + 1U : 0;
}

static AVBufferRef *copy_of(const uint8_t *data, size_t size)
{
    AVBufferRef *copy = av_buffer_alloc(size);
    if (copy)
        memcpy(copy->data, data, size);
    return copy;
}

static void forget(hb_parameter_sets_t *self, int index)
{
    av_buffer_unref(&self->sets[index]);
    for (self->count--; index < self->count; index++)
        self->sets[index] = self->sets[index + 1];
}

static bool remember(hb_parameter_sets_t *self, const uint8_t *unit, size_t size)
{
    for (int i = self->count - 1; i >= 0; i--)
        if (self->sets[i]->size == size && memcmp(self->sets[i]->data, unit, size) == 0)
            forget(self, i);
    if (self->count == HB_MAX_PARAMETER_SETS)
        forget(self, 0);
    if (!(self->sets[self->count] = copy_of(unit, size)))
        return false;
    self->count++;
    return true;
}

/* Parameter sets come before a packet's slices, so the bulk of it is never searched. */
static bool note_units(hb_parameter_sets_t *self, const uint8_t *at, const uint8_t *end)
{
    const size_t prefix = length_size(self);
    while ((size_t)(end - at) > prefix) {
        size_t size = 0;
        for (size_t i = 0; i < prefix; i++)
            size = size << 8 | *at++;
        if (!prefix) {
            const uint8_t *code = memmem(at, end - at, start_code, sizeof start_code);
            at = code ? code + sizeof start_code : end;
        }
        if (at == end || size > (size_t)(end - at) || kind_of(self, *at) == SLICE)
            break;
        if (!prefix) {
            const uint8_t *next = memmem(at, end - at, start_code, sizeof start_code);
            size = (next ? next : end) - at;
        }
        if (size > 0 && size <= MAX_SET_BYTES && kind_of(self, *at) <= PPS && !remember(self, at, size))
            return false;
        at += size;
    }
    return true;
}

bool hb_parameter_sets_note(hb_parameter_sets_t *self, const AVPacket *packet)
{
    if (self->codec->codec_id != AV_CODEC_ID_H264 && self->codec->codec_id != AV_CODEC_ID_HEVC)
        return true;
    size_t size = 0;
    const uint8_t *extradata = av_packet_get_side_data(packet, AV_PKT_DATA_NEW_EXTRADATA, &size);
    if (size > 0) {
        hb_parameter_sets_clear(self);
        if (!(self->extradata = copy_of(extradata, size)))
            return false;
    }
    return packet->size == 0 || note_units(self, packet->data, packet->data + packet->size);
}

static uint8_t *write_unit(uint8_t *to, const AVBufferRef *unit, size_t prefix)
{
    if (!prefix)
        to = mempcpy(to, start_code, sizeof start_code);
    while (prefix-- > 0)
        *to++ = (uint8_t)(unit->size >> 8 * prefix);
    return mempcpy(to, unit->data, unit->size);
}

static bool attach_extradata(AVPacket *packet, const AVBufferRef *extradata)
{
    uint8_t *side = av_packet_new_side_data(packet, AV_PKT_DATA_NEW_EXTRADATA, extradata->size);
    if (side)
        memcpy(side, extradata->data, extradata->size);
    return side != NULL;
}

AVPacket *hb_parameter_sets_prepend(const hb_parameter_sets_t *self, const AVPacket *packet)
{
    if (packet->size == 0 || av_packet_get_side_data(packet, AV_PKT_DATA_NEW_EXTRADATA, NULL))
        return av_packet_clone(packet);

    const size_t prefix = length_size(self);
    size_t size = packet->size;
    for (int i = 0; i < self->count; i++)
        size += (prefix ? prefix : sizeof start_code) + self->sets[i]->size;
    AVPacket *result = av_packet_alloc();
    if (!result || av_new_packet(result, (int)size) < 0 || av_packet_copy_props(result, packet) < 0 ||
        (self->extradata && !attach_extradata(result, self->extradata))) {
        av_packet_free(&result);
        return NULL;
    }

    uint8_t *to = result->data;
    for (kind_t kind = VPS; kind <= PPS; kind++)
        for (int i = 0; i < self->count; i++)
            if (kind_of(self, self->sets[i]->data[0]) == kind)
                to = write_unit(to, self->sets[i], prefix);
    memcpy(to, packet->data, packet->size);
    return result;
}

void hb_parameter_sets_clear(hb_parameter_sets_t *self)
{
    av_buffer_unref(&self->extradata);
    while (self->count > 0)
        forget(self, self->count - 1);
}
