#include "libhb/container/reorder.h"

static void settle(hb_reorder_t *self, int64_t pts)
{
    self->untimed->pts = pts;
    self->untimed = NULL;
}

void hb_reorder_push(hb_reorder_t *self, const AVStream *stream, AVPacket *packet)
{
    self->ring[(self->first + self->count++) % HB_REORDER_PACKETS] = packet;

    const enum AVCodecID codec = stream->codecpar->codec_id;
    if ((codec != AV_CODEC_ID_MPEG1VIDEO && codec != AV_CODEC_ID_MPEG2VIDEO) || packet->dts == AV_NOPTS_VALUE ||
        (self->untimed && self->untimed->stream_index != packet->stream_index))
        return;
    /* A B-frame is shown as soon as it is decoded. */
    if (self->untimed && packet->pts != packet->dts)
        settle(self, packet->dts);
    if (packet->pts == AV_NOPTS_VALUE)
        self->untimed = packet;
    self->next_dts = av_sat_add64(packet->dts, packet->duration);
}

AVPacket *hb_reorder_pop(hb_reorder_t *self, bool ended)
{
    if (self->count == 0)
        return NULL;
    AVPacket *packet = self->ring[self->first];
    if (self->untimed && packet == self->untimed) {
        if (!ended && self->count < HB_REORDER_PACKETS)
            return NULL;
        settle(self, self->next_dts);
    }
    self->first = (self->first + 1) % HB_REORDER_PACKETS;
    self->count--;
    return packet;
}

void hb_reorder_clear(hb_reorder_t *self)
{
    for (AVPacket *packet; (packet = hb_reorder_pop(self, true));)
        av_packet_free(&packet);
}
