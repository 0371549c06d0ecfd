/* Reads the source once for some of its subtitle streams. It starts from the beginning, wherever the job does: a cue
 * may last any time, and depend on any before it. */
#ifndef HB_ENGINE_SUBTITLE_PASS_H
#define HB_ENGINE_SUBTITLE_PASS_H

#include "libhb/engine/context.h"

#include <libavformat/avformat.h>

typedef struct hb_subtitle_pass {
    const hb_context_t *context;
    AVIOInterruptCB interrupt;
    bool (*wants)(void *opaque, int stream_index);
    hb_status_t (*take)(void *opaque, const AVPacket *packet, hb_error_t *error); /* Gets other streams' too. */
    void *opaque;
} hb_subtitle_pass_t;

hb_status_t hb_subtitle_pass_run(const hb_subtitle_pass_t *pass, hb_error_t *error);

#endif
