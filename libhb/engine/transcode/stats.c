#include "libhb/engine/transcode/private.h"

#include "libhb/base/thread.h"
#include "libhb/job/json.h"

json_t *hb_transcode_stats(const hb_transcode_t *self)
{
    json_t *stages = json_array();
    hb_stage_stats_t stage;
    for (int i = 0; hb_team_stats(self->context.team, i, &stage); i++)
        stages =
            hb_json_append(stages, json_pack("{ss sI sf sf}", "Name", stage.name, "Buffers", (json_int_t)stage.buffers,
                                             "BusySeconds", (double)stage.busy_ns / HB_NS_PER_SECOND, "CpuSeconds",
                                             (double)stage.cpu_ns / HB_NS_PER_SECOND));

    const hb_tally_t *tally = &self->context.tally;
    json_t *stats =
        json_pack("{sI sf sI sI}", "Frames", (json_int_t)tally->frames, "Seconds", self->seconds, "CpuCopies",
                  (json_int_t)tally->cpu_copies, "ForeignFrames", (json_int_t)tally->foreign_frames);
    hb_segments_progress_t segments = { .parallel = 1, .crew.finished = 1 };
    if (self->segments)
        segments = hb_segments_progress(self->segments);
    stats = hb_json_with(stats, "Segments",
                         json_pack("{si si si}", "Count", segments.crew.finished, "Resumed", segments.crew.resumed,
                                   "Parallel", segments.parallel));
    if (self->mode->add_stats)
        stats = self->mode->add_stats(self, stats);
    return hb_json_with(hb_json_with(stats, "Stages", stages), "Compute", hb_compute_stats(self->context.compute));
}
