/* Where copied video is cut. It starts at a keyframe and ends where no frame is missing, so a range can only grow. */
#ifndef HB_ENGINE_COPY_PLAN_H
#define HB_ENGINE_COPY_PLAN_H

#include "libhb/engine/context.h"

/* Times are on `timeline`. */
typedef struct hb_copy_plan {
    hb_timeline_t timeline; /* Of the whole title. */
    hb_time_range_t asked;
    bool is_hevc;
    int64_t opening;      /* The time of the first packet. */
    int64_t earliest;     /* Packets after it that are shown before this cannot be decoded. */
    int64_t zero, end;    /* Of the output; the end may be HB_TIME_END. */
    hb_demuxer_t *header; /* For what the source's container says of the stream. */
} hb_copy_plan_t;

/* In place of hb_context_plan_video(). Sets the context's `copy` too. */
hb_status_t hb_copy_plan_open(hb_context_t *context, hb_time_range_t range, hb_error_t *error);

/* Says where the cuts fell, if there are any, and what the copy cannot keep as it was. */
void hb_copy_plan_log(const hb_context_t *context);

/* NULL for no plan. */
const AVStream *hb_copy_plan_stream(const hb_context_t *context);

void hb_copy_plan_close(hb_copy_plan_t **plan);

#endif
