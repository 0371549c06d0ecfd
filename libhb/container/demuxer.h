/* Reads the packets of a local file, with their timestamps mended. A demuxer belongs to one thread at a time. */
#ifndef HB_CONTAINER_DEMUXER_H
#define HB_CONTAINER_DEMUXER_H

#include "libhb/container/landmarks.h"

#include <handbrake/status.h>

#include <libavformat/avformat.h>

#include <stdbool.h>

#define HB_ALL_STREAMS (-1)

typedef struct hb_demuxer hb_demuxer_t;

typedef struct hb_demuxer_params {
    const char *path; /* Must outlive the demuxer. */
    /* The one stream to read. With HB_ALL_STREAMS their parameters are probed too, which costs some decoding. */
    int stream_index;
    AVIOInterruptCB interrupt; /* Optional. Once it fires, the file seems to end. */
    /* Optional, for one stream. The demuxer either notes them, or seeks by them and is then to read no further than
     * they have been noted. */
    hb_landmarks_t *landmarks;
    bool notes_landmarks;
} hb_demuxer_params_t;

/* HB_ERR_INVALID says whether the file is missing, empty or of no known format. */
hb_status_t hb_demuxer_open(const hb_demuxer_params_t *params, hb_demuxer_t **demuxer, hb_error_t *error);

/* Valid until the next seek. */
const AVFormatContext *hb_demuxer_format(const hb_demuxer_t *demuxer);

/* Sets *packet to the next one, which the caller frees, or to NULL at the end. Pre-roll, which is to be decoded but not
 * shown, has AV_PKT_FLAG_DISCARD; a packet that follows something unreadable has AV_PKT_FLAG_CORRUPT. */
hb_status_t hb_demuxer_read(hb_demuxer_t *self, AVPacket **packet, hb_error_t *error);

/* The same, but skips packets until one is a keyframe. */
hb_status_t hb_demuxer_read_keyframe(hb_demuxer_t *self, AVPacket **packet, hb_error_t *error);

/* Makes the next packet a keyframe that is shown at or before `time_us` on the source's clock, or else the stream's
 * first. Where timestamps cannot be trusted or headers may change, that means reading the file up to there, unless
 * there are landmarks. For one stream only. */
hb_status_t hb_demuxer_seek(hb_demuxer_t *self, int64_t time_us, hb_error_t *error);

/* Goes quickly to about `time_us`, for a look at the picture; timestamps mean little afterwards. False if it cannot. */
bool hb_demuxer_skim(hb_demuxer_t *self, int64_t time_us);

/* Ends one owner's use of a demuxer. False unless, after a seek, it would serve another just as a new one does. */
bool hb_demuxer_set_aside(hb_demuxer_t *self);

/* Starts another's. */
void hb_demuxer_take_over(hb_demuxer_t *self, AVIOInterruptCB interrupt);

void hb_demuxer_close(hb_demuxer_t **demuxer);

/* When a packet is shown, as well as the container knows; may be AV_NOPTS_VALUE. */
static inline int64_t hb_packet_time(const AVPacket *packet)
{
    return packet->pts != AV_NOPTS_VALUE ? packet->pts : packet->dts;
}

#endif
