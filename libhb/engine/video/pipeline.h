/* The video pipeline: reader, decoder, sync, filters and encoder, for one span of the output. */
#ifndef HB_ENGINE_VIDEO_PIPELINE_H
#define HB_ENGINE_VIDEO_PIPELINE_H

#include "libhb/codec/video_encoder.h"
#include "libhb/container/landmarks.h"
#include "libhb/engine/budget.h"
#include "libhb/engine/context.h"
#include "libhb/engine/pipeline.h"
#include "libhb/engine/video/sync.h"

typedef struct hb_video_part {
    hb_span_t span;
    /* Decoding starts at a keyframe at least this long before the span. If that proves too late for the pictures to be
     * those of one run over the whole, the pipeline emits nothing and sets the tally's started_late. */
    int64_t run_up_us;
    hb_landmarks_t *landmarks; /* May be NULL. */
    int64_t extra_keyframe;    /* A time; 0 for none. */
    int decoder_threads;
    hb_encoder_part_t encoder;
    hb_tally_t *tally; /* For the decoder, sync and the encoder; must outlive them. */
} hb_video_part_t;

/* All of the output, with all of the machine. */
hb_video_part_t hb_whole_video(hb_context_t *context);

/* The job's video in one piece, for an encoder with these traits. */
hb_workload_t hb_video_workload(const hb_context_t *context, const hb_encoder_traits_t *traits);

/* About how many of the output's frames before its span a pipeline starts. */
int hb_lead_in_length(const hb_context_t *context);

/* What sync is to do for the part, and where reading has to start for that, from the title's origin. */
hb_video_sync_params_t hb_video_sync_for(const hb_context_t *context, const hb_video_part_t *part, int64_t *start_us);

hb_status_t hb_add_video_pipeline(hb_runner_t *runner, hb_context_t *context, const hb_video_part_t *part,
                                  hb_outputs_t *outputs, hb_error_t *error);

/* Makes the stage that takes a part's packets, which are of `codec`. */
typedef hb_status_t (*hb_sink_opener_t)(void *opaque, const AVCodecParameters *codec, hb_work_t **sink,
                                        hb_error_t *error);

/* Resets the part's tally, and runs its pipeline by itself, as one of the context's team, until it ends. */
hb_status_t hb_run_video_part(hb_context_t *context, const hb_video_part_t *part, hb_sink_opener_t open_sink,
                              void *opaque, hb_error_t *error);

/* Adds the output's video track, with a copy of `codec`. */
hb_status_t hb_add_video_track(const hb_context_t *context, const AVCodecParameters *codec, hb_work_t *end,
                               hb_outputs_t *outputs, hb_error_t *error);

#endif
