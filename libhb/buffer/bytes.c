#include "libhb/buffer/bytes.h"

#include <libavcodec/defs.h>
#include <libavutil/mem.h>

#include <string.h>

AVPacket *hb_packet_holding(const void *data, size_t size)
{
    AVPacket *packet = size <= INT_MAX ? av_packet_alloc() : NULL;
    if (packet && av_new_packet(packet, (int)size) >= 0)
        memcpy(packet->data, data, size);
    else
        av_packet_free(&packet);
    return packet;
}

hb_status_t hb_set_extradata(AVCodecParameters *codec, const void *data, size_t size, hb_error_t *error)
{
    uint8_t *copy = av_mallocz(size + AV_INPUT_BUFFER_PADDING_SIZE);
    if (!copy)
        return hb_fail_memory(error);
    if (size > 0)
        memcpy(copy, data, size);
    av_free(codec->extradata);
    codec->extradata = copy;
    codec->extradata_size = (int)size;
    return HB_OK;
}
