/* Audio sync: the work object that turns decoded sound into one unbroken run of samples in the encoder's format, from
 * the start of a range. Holes become silence, overlaps are cut and drift is resampled away, so a sample's place in the
 * run is its time. */
#ifndef HB_ENGINE_AUDIO_SYNC_H
#define HB_ENGINE_AUDIO_SYNC_H

#include "libhb/engine/audio/source.h"
#include "libhb/work/work.h"

hb_status_t hb_audio_sync_open(const hb_audio_source_t *source, const hb_job_audio_t *audio,
                               const hb_audio_format_t *format, hb_work_t **work, hb_error_t *error);

#endif
