/* The part of a source's audio track that one pipeline works on. */
#ifndef HB_ENGINE_AUDIO_SOURCE_H
#define HB_ENGINE_AUDIO_SOURCE_H

#include "libhb/job/job.h"
#include "libhb/work/tally.h"

/* What it points to must outlive the pipeline. */
typedef struct hb_audio_source {
    const hb_title_t *title;
    const hb_track_t *track;
    int number; /* As the user counts. */
    hb_time_range_t range;
    hb_tally_t *tally;
} hb_audio_source_t;

/* The length of the range in samples; INT64_MAX if it has no end. */
static inline int64_t hb_audio_source_length(const hb_audio_source_t *source, int rate)
{
    const hb_time_range_t range = source->range;
    return range.end_us == HB_TIME_END ? INT64_MAX : av_rescale(range.end_us - range.start_us, rate, AV_TIME_BASE);
}

#endif
