/* A track of sound that a task encodes into a file, so that the join only has to copy it. */
#ifndef HB_ENGINE_STEPS_SOUND_H
#define HB_ENGINE_STEPS_SOUND_H

#include "libhb/engine/segment/encode.h"

/* In all three, `index` is one of the job's audio tracks. */
hb_status_t hb_sound_encode(const hb_segment_setup_t *setup, int index, hb_error_t *error);

/* HB_ERR_INCOMPLETE unless the file is there, whole, and made from this source with these settings. */
hb_status_t hb_sound_verify(const hb_segment_setup_t *setup, int index, hb_error_t *error);

/* Adds the output's track, with the file's packets. */
hb_status_t hb_sound_add_track(const hb_segment_setup_t *setup, int index, hb_runner_t *runner, hb_outputs_t *outputs,
                               hb_error_t *error);

#endif
