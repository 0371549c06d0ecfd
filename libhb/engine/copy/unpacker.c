#include "libhb/engine/copy/unpacker.h"

#include <libavutil/avstring.h>

#include <string.h>

#define CODE_BYTES   4
#define PICTURE_CODE "\0\0\1\xb6"
#define DIVX_NOTE                                                                                                      \
    "\0\0\1\xb2"                                                                                                       \
    "DivX"

#define B_FRAME          2
#define MAX_FILLER_BYTES 19

bool hb_may_be_packed(const hb_title_t *title)
{
    return title->video.track.codec->codec_id == AV_CODEC_ID_MPEG4 && av_match_name("avi", title->container);
}

void hb_unpack_header(uint8_t *data, size_t size)
{
    char *note = size > 0 ? memmem(data, size, DIVX_NOTE, sizeof DIVX_NOTE - 1) : NULL;
    if (!note)
        return;
    char *text = note + CODE_BYTES, *last = text + strnlen(text, (char *)data + size - text) - 1;
    if (*last == 'p')
        *last = '\0';
}

/* The packet's size if there is none. */
static int find_picture(const AVPacket *packet, int from)
{
    const int span = packet->size - from - 1;
    const uint8_t *found = span > 0 ? memmem(packet->data + from, span, PICTURE_CODE, CODE_BYTES) : NULL;
    return found ? (int)(found - packet->data) : packet->size;
}

static bool hold_rest(AVPacket *packet, int from, AVPacket **held)
{
    av_packet_free(held);
    if (!(*held = av_packet_alloc()) || av_new_packet(*held, packet->size - from) < 0)
        return false;
    memcpy((*held)->data, packet->data + from, (*held)->size);
    av_shrink_packet(packet, from);
    return true;
}

/* Their times stay where they are. */
static void swap_pictures(AVPacket *a, AVPacket *b)
{
    FFSWAP(AVBufferRef *, a->buf, b->buf);
    FFSWAP(uint8_t *, a->data, b->data);
    FFSWAP(int, a->size, b->size);
    FFSWAP(int, a->flags, b->flags);
}

bool hb_unpack(AVPacket *packet, AVPacket **held)
{
    if (av_packet_make_writable(packet) < 0)
        return false;
    const int first = find_picture(packet, 0), second = find_picture(packet, first + CODE_BYTES);
    hb_unpack_header(packet->data, first);
    if (second < packet->size)
        return hold_rest(packet, second, held);
    if (!*held)
        return true;

    const bool is_b_frame = first < packet->size && packet->data[first + CODE_BYTES] >> 6 == B_FRAME;
    swap_pictures(packet, *held);
    if (!is_b_frame && (*held)->size <= MAX_FILLER_BYTES)
        av_packet_free(held);
    return true;
}
