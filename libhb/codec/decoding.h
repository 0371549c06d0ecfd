/* libavcodec's decoding loop, for the decoder work objects and for the scan. */
#ifndef HB_CODEC_DECODING_H
#define HB_CODEC_DECODING_H

#include "libhb/codec/frame_memory.h"
#include "libhb/job/title.h"

#include <libavcodec/avcodec.h>

typedef struct hb_decoding {
    AVCodecContext *context;
    int64_t glitches; /* Packets refused and frames concealed, for the owner to collect. */
    int first_error;  /* The AVERROR code of the first refusal; 0 if there has been none. */
    hb_frame_memory_t memory;
    const char *path;
    int oversize_count; /* Pictures refused for their size since the last good one. */
    bool has_decoded;
} hb_decoding_t;

typedef struct hb_decoding_params {
    const hb_track_t *track;
    int threads;       /* For whole frames at once; 0 decodes one at a time, so that the first comes soonest. */
    hb_pool_t *pool;   /* Optional: where pictures go, if the decoder lets us choose. Must outlive it. */
    int reorder_depth; /* What an earlier decoder found the stream to need. */
    /* Optional. Has the last word before the context is opened; false fails the opening. */
    bool (*set_up)(void *opaque, AVCodecContext *context);
    void *opaque;
} hb_decoding_params_t;

/* Takes over `frame`, whose pts is the decoder's best guess and may be AV_NOPTS_VALUE. */
typedef hb_status_t (*hb_frame_handler_t)(void *opaque, AVFrame *frame, hb_error_t *error);

/* HB_ERR_INVALID if there is no decoder for the track. Close `self` whatever the outcome. */
hb_status_t hb_decoding_open(hb_decoding_t *self, const hb_decoding_params_t *params, hb_error_t *error);

/* Decodes a packet, and hands over each frame that is ready. Damage is counted, not an error; pictures past the size
 * limit are HB_ERR_INVALID. A NULL packet brings out the remaining frames and readies the decoder for another part of
 * the stream. */
hb_status_t hb_decoding_feed(hb_decoding_t *self, const AVPacket *packet, hb_frame_handler_t handler, void *opaque,
                             hb_error_t *error);

void hb_decoding_close(hb_decoding_t *self);

#endif
