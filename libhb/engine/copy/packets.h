/* The packets of a title's video in decoding order, each with the time at which it is shown. Where the file leaves that
 * out, as AVI and raw streams do, it is worked out from the order that the stream itself gives its pictures. */
#ifndef HB_ENGINE_COPY_PACKETS_H
#define HB_ENGINE_COPY_PACKETS_H

#include "libhb/container/demuxer.h"
#include "libhb/engine/video/timeline.h"

typedef struct hb_video_packets hb_video_packets_t;

/* Starts at a keyframe no later than `start_us` from the title's origin, or at the first packet. `timeline` spans the
 * whole title; both must outlive it. Close *packets whatever the outcome. */
hb_status_t hb_video_packets_open(const hb_title_t *title, const hb_timeline_t *timeline, int64_t start_us,
                                  AVIOInterruptCB interrupt, hb_video_packets_t **packets, hb_error_t *error);

/* As hb_demuxer_read(). The packet has a pts and a duration on the timeline, and no dts. */
hb_status_t hb_video_packets_read(hb_video_packets_t *self, AVPacket **packet, hb_error_t *error);

void hb_video_packets_close(hb_video_packets_t **packets);

#endif
