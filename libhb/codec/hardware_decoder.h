/* libavcodec's decoder on a job's hardware. Any of its calls may enter the driver, so a deputy makes them all
 * (compute/watch.h). It belongs to one thread at a time. Every failure retires the hardware. */
#ifndef HB_CODEC_HARDWARE_DECODER_H
#define HB_CODEC_HARDWARE_DECODER_H

#include "libhb/compute/hardware.h"
#include "libhb/job/title.h"

typedef struct hb_hardware_decoder hb_hardware_decoder_t;

typedef struct hb_hardware_report {
    bool has_stumbled; /* On damage, or on a part of the stream that it does not take. It gives no more pictures. */
    int reorder_depth; /* What it has found the stream to need. */
} hb_hardware_report_t;

/* NULL on failure. */
hb_hardware_decoder_t *hb_hardware_decoder_open(hb_hardware_t *hardware, const hb_track_t *track, int reorder_depth);

/* Decodes a packet, whose pictures will have that number; a NULL packet brings out the rest. Not after a failure. */
void hb_hardware_decoder_feed(hb_hardware_decoder_t *self, const AVPacket *packet, int64_t number,
                              hb_hardware_report_t *report);

/* The next picture that came of it, from hb_buffer_from_hardware(); NULL after the last. */
hb_buffer_t *hb_hardware_decoder_receive(hb_hardware_decoder_t *self);

/* Does not wait: NVIDIA's driver takes up to a quarter of a second. */
void hb_hardware_decoder_close(hb_hardware_decoder_t **decoder);

#endif
