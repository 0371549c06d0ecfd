#include "libhb/engine/pipeline.h"

#include <stdlib.h>

hb_status_t hb_pipeline_append(hb_pipeline_t *pipeline, int capacity, hb_work_t *work, hb_error_t *error)
{
    HB_TRY(hb_runner_add(pipeline->runner, work, error));
    hb_work_t *previous = pipeline->last;
    pipeline->last = work;
    return previous ? hb_runner_link(previous, work, capacity, error) : HB_OK;
}

hb_status_t hb_outputs_add(hb_outputs_t *outputs, hb_track_t track, hb_work_t *end, hb_error_t *error)
{
    hb_track_t *tracks = reallocarray(outputs->tracks, outputs->count + 1, sizeof *tracks);
    if (tracks)
        outputs->tracks = tracks;
    hb_work_t **ends = reallocarray(outputs->ends, outputs->count + 1, sizeof(hb_work_t *));
    if (ends)
        outputs->ends = ends;
    if (!tracks || !ends) {
        avcodec_parameters_free(&track.codec);
        return hb_fail_memory(error);
    }
    tracks[outputs->count] = track;
    ends[outputs->count++] = end;
    return HB_OK;
}

void hb_outputs_clear(hb_outputs_t *outputs)
{
    for (int i = 0; i < outputs->count; i++)
        avcodec_parameters_free(&outputs->tracks[i].codec);
    free(outputs->tracks);
    free(outputs->ends);
    *outputs = (hb_outputs_t){ 0 };
}
