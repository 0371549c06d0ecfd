/* Encodes one segment into its file. Everything here is thread-safe. */
#ifndef HB_ENGINE_SEGMENT_ENCODE_H
#define HB_ENGINE_SEGMENT_ENCODE_H

#include "libhb/engine/segment/file.h"
#include "libhb/engine/segment/planner.h"
#include "libhb/engine/segment/source_stamp.h"
#include "libhb/engine/segment/statistics.h"
#include "libhb/engine/segment/store.h"
#include "libhb/engine/video/pipeline.h"

/* What all the segments of a job share. */
typedef struct hb_segment_setup {
    hb_context_t *context;
    hb_store_t *store;
    uint64_t key;
    hb_source_stamp_t source;
    AVCodecParameters *codec; /* Every segment must come out with its parameter sets. */
    hb_encoder_traits_t traits;
    int encoder_threads, decoder_threads;
    bool is_shared;  /* Other processes may be encoding the same segments. */
    bool only_joins; /* They have all been encoded, and one that is not sound is an error. */
} hb_segment_setup_t;

typedef struct hb_segment_task {
    hb_segment_t segment;
    hb_pass_t pass;
    int bitrate_kbps; /* The segment's share, in a second pass. */
    double vbv_fill;  /* For a segment that is encoded again to mend a join; 0 otherwise. */
    bool ends_share;  /* It is the last that this process is to encode, whether or not it is the job's. */
} hb_segment_task_t;

/* Sets the codec and the traits. Free the codec whatever the outcome. */
hb_status_t hb_segment_setup_probe(hb_segment_setup_t *setup, hb_error_t *error);

/* What a finished first pass took, and the second pass that follows once the bit rate is shared out. */
hb_status_t hb_segment_demand(const hb_segment_setup_t *setup, const hb_segment_task_t *task,
                              const hb_segment_summary_t *summary, hb_demand_t *demand, hb_error_t *error);
hb_segment_task_t hb_second_pass_task(const hb_segment_t *segment, const hb_demand_t *demand);

/* HB_ERR_INCOMPLETE unless the task's file is there, whole, and made from this source with these settings. */
hb_status_t hb_segment_verify(const hb_segment_setup_t *setup, const hb_segment_task_t *task,
                              void (*visit)(void *opaque, const AVPacket *packet), void *opaque,
                              hb_segment_summary_t *summary, hb_error_t *error);

hb_status_t hb_segment_open(const hb_segment_setup_t *setup, const hb_segment_task_t *task, hb_segment_file_t **file,
                            hb_error_t *error);

/* How full the task's encoder takes the decoder's buffer to be at its start. */
double hb_segment_vbv_fill(const hb_segment_setup_t *setup, const hb_segment_task_t *task);

/* `tally` must be the segment's own. */
hb_status_t hb_segment_encode(const hb_segment_setup_t *setup, const hb_segment_task_t *task, hb_tally_t *tally,
                              hb_segment_summary_t *summary, hb_error_t *error);

#endif
