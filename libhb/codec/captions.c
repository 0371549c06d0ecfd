#include "libhb/codec/captions.h"

#include "kernels/common.h"
#include "libhb/base/error.h"
#include "libhb/buffer/bytes.h"

#include <libavutil/avutil.h>

#include <string.h>

#define TRIPLE 3 /* A type and two characters. */

/* The most that a packet gives: a DVD sends a whole group of pictures' worth at once. */
#define MAX_BYTES (128 * TRIPLE)

#define FIRST_FIELD  0xFC
#define SECOND_FIELD 0xFD

typedef struct span {
    const uint8_t *next, *end;
} span_t;

/* Moves past the next `signature`, if at least two bytes follow it. */
static bool skip_past(span_t *span, const char *signature, size_t size)
{
    const uint8_t *found = memmem(span->next, span->end - span->next, signature, size);
    if (!found || span->end - found < (ptrdiff_t)size + 2)
        return false;
    span->next = found + size;
    return true;
}

/* ATSC A/53 follows an MPEG-2 user data start code, or the T.35 codes of later standards. With those the signature
 * is too long to occur by chance, and its marker bits leave nothing for H.264 to escape. */
static int find_atsc(const AVPacket *video, uint8_t *found)
{
    int size = 0;
    for (span_t span = { video->data, video->data + video->size }; skip_past(&span, "GA94\3", 5);) {
        if (span.next - video->data < 8 || !(span.next[0] & 0x40) ||
            (memcmp(span.next - 8, "\0\1\xB2", 3) != 0 && memcmp(span.next - 8, "\xB5\0\x31", 3) != 0))
            continue;
        int bytes = (span.next[0] & 0x1F) * TRIPLE;
        if (bytes <= span.end - span.next - 2 && size + bytes <= MAX_BYTES) {
            memcpy(found + size, span.next + 2, bytes);
            size += bytes;
        }
    }
    return size;
}

/* The fields alternate, and a flag says which is first. */
static int find_dvd(const AVPacket *video, uint8_t *found)
{
    span_t span = { video->data, video->data + video->size };
    if (!(video->flags & AV_PKT_FLAG_KEY) || !skip_past(&span,
                                                        "\0\0\1\xB2"
                                                        "CC\1\xF8",
                                                        8))
        return 0;
    int size = 0;
    for (bool is_first = *span.next++ & 0x80; span.end - span.next >= TRIPLE && *span.next >= 0xFE && size < MAX_BYTES;
         is_first = !is_first, span.next += TRIPLE, size += TRIPLE) {
        found[size] = is_first ? FIRST_FIELD : SECOND_FIELD;
        memcpy(found + size + 1, span.next + 1, 2);
    }
    return size;
}

hb_status_t hb_captions_add(hb_captions_t *captions, const AVPacket *video, hb_error_t *error)
{
    uint8_t found[MAX_BYTES];
    int size = find_atsc(video, found);
    if (size == 0)
        size = find_dvd(video, found);
    int64_t time = video->pts != AV_NOPTS_VALUE ? video->pts : video->dts;
    /* A second field may have no time of its own. */
    if (time == AV_NOPTS_VALUE && captions->count > 0)
        time = captions->latest_added;
    if (size == 0 || time == AV_NOPTS_VALUE)
        return HB_OK;

    AVPacket *packet = hb_packet_holding(found, size);
    if (!packet)
        return hb_fail_memory(error);
    packet->pts = packet->dts = captions->latest_added = time;
    packet->time_base = video->time_base;

    int place = captions->count++;
    for (; place > 0 && captions->waiting[place - 1]->pts <= time; place--)
        captions->waiting[place] = captions->waiting[place - 1];
    captions->waiting[place] = packet;
    return HB_OK;
}

AVPacket *hb_captions_take(hb_captions_t *captions, bool video_has_ended)
{
    return captions->count > (video_has_ended ? 0 : HB_CAPTION_REORDER) ? captions->waiting[--captions->count] : NULL;
}

void hb_captions_clear(hb_captions_t *captions)
{
    while (captions->count > 0)
        av_packet_free(&captions->waiting[--captions->count]);
}
