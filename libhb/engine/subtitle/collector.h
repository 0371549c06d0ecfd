/* Turns the packets of one subtitle track into its cues. */
#ifndef HB_ENGINE_SUBTITLE_COLLECTOR_H
#define HB_ENGINE_SUBTITLE_COLLECTOR_H

#include "libhb/codec/captions.h"
#include "libhb/engine/subtitle/subtitles.h"

#include <libavcodec/avcodec.h>
#include <libavcodec/bsf.h>

typedef struct hb_collector {
    const hb_context_t *context;
    hb_subtitle_track_t *track;
    int64_t zero_us;         /* The packets' clock at the output's start. */
    AVCodecContext *decoder; /* NULL if the packets say all that is needed. */
    AVBSFContext *merger;    /* Of PGS segments, which a transport stream sends one by one. */
    int64_t latest_us;       /* The time of the latest packet. */
    bool reads_video;
    hb_captions_t captions;
    int bad_count;
    bool has_forced;
} hb_collector_t;

/* Empties the track's cues. Close the collector whatever the outcome. */
hb_status_t hb_collector_open(hb_collector_t *collector, const hb_context_t *context, hb_subtitle_track_t *track,
                              hb_error_t *error);

/* `packet` has its time base set. For captions it is the video's. */
hb_status_t hb_collector_add(hb_collector_t *collector, const AVPacket *packet, hb_error_t *error);

/* Readies the cues for reading, and warns of what is missing from them. */
hb_status_t hb_collector_finish(hb_collector_t *collector, hb_error_t *error);

void hb_collector_close(hb_collector_t *collector);

#endif
