/* Decodes video in hardware while that is ready and copes, and in software otherwise. The pictures are the same, and
 * each comes once, however often the one takes over from the other. */
#ifndef HB_CODEC_VIDEO_DECODING_H
#define HB_CODEC_VIDEO_DECODING_H

#include "libhb/codec/decoding.h"
#include "libhb/compute/hardware.h"

typedef struct hb_video_decoding hb_video_decoding_t;

/* Every pointer must outlive the decoding, and `video` its pictures too. */
typedef struct hb_video_decoding_params {
    const hb_title_video_t *video;
    int threads;               /* For software. */
    hb_allocator_t *allocator; /* Where software puts its pictures; may be NULL. */
    hb_hardware_t *hardware;   /* May be NULL, or still starting. */
    hb_frame_choice_t to_host; /* The frames that do not stay on its device. */
    size_t history_limit;      /* Bytes of packets to keep for a change of decoder; a longer GOP is left to software. */

    /* Takes over `picture`, whose frame, pts, picture and block are set. */
    hb_status_t (*handler)(void *opaque, hb_buffer_t *picture, hb_error_t *error);
    void *opaque;
    int64_t *glitches; /* Counts packets refused and frames concealed. */
} hb_video_decoding_params_t;

/* HB_ERR_INVALID if there is no decoder for the track. */
hb_status_t hb_video_decoding_open(const hb_video_decoding_params_t *params, hb_video_decoding_t **decoding,
                                   hb_error_t *error);

/* Decodes a packet, and hands over each picture that is ready. A NULL packet, the last, brings out the rest. */
hb_status_t hb_video_decoding_feed(hb_video_decoding_t *self, const AVPacket *packet, hb_error_t *error);

void hb_video_decoding_close(hb_video_decoding_t **decoding);

#endif
