/* What an H.264 or HEVC decoder remembers from earlier packets, for another that starts at a later keyframe. */
#ifndef HB_CODEC_PARAMETER_SETS_H
#define HB_CODEC_PARAMETER_SETS_H

#include <libavcodec/avcodec.h>

#include <stdbool.h>

/* More than a stream can have in use; beyond it the oldest go. */
#define HB_MAX_PARAMETER_SETS 320

/* Start from { codec }, which must outlive it. */
typedef struct hb_parameter_sets {
    const AVCodecParameters *codec;
    AVBufferRef *extradata;                   /* NULL while the codec's own holds. */
    AVBufferRef *sets[HB_MAX_PARAMETER_SETS]; /* Distinct NAL units, the latest last. */
    int count;
} hb_parameter_sets_t;

/* False if memory ran out. */
bool hb_parameter_sets_note(hb_parameter_sets_t *self, const AVPacket *packet);

/* A new packet: `packet`, with all that was noted ahead of it. NULL if memory ran out. */
AVPacket *hb_parameter_sets_prepend(const hb_parameter_sets_t *self, const AVPacket *packet);

void hb_parameter_sets_clear(hb_parameter_sets_t *self);

#endif
