/* Finds the CEA-608 captions in video packets without decoding a picture, and puts them in the order shown. */
#ifndef HB_CODEC_CAPTIONS_H
#define HB_CODEC_CAPTIONS_H

#include <handbrake/status.h>

#include <libavcodec/packet.h>

#include <stdbool.h>

/* Sixteen frames may be out of order, and each field may be a packet. */
#define HB_CAPTION_REORDER 34

/* Start from zeros. */
typedef struct hb_captions {
    AVPacket *waiting[HB_CAPTION_REORDER + 1]; /* The latest first. */
    int count;
    int64_t latest_added; /* Its time. */
} hb_captions_t;

/* Call hb_captions_take() after each. */
hb_status_t hb_captions_add(hb_captions_t *captions, const AVPacket *video, hb_error_t *error);

/* The next packet for the caption decoder, which the caller frees; NULL if an earlier one may yet come. */
AVPacket *hb_captions_take(hb_captions_t *captions, bool video_has_ended);

void hb_captions_clear(hb_captions_t *captions);

#endif
