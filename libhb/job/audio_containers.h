/* Which sound each container holds: WebM only Opus and Vorbis, and MP4 all but Vorbis. */
#ifndef HB_JOB_AUDIO_CONTAINERS_H
#define HB_JOB_AUDIO_CONTAINERS_H

#include "libhb/job/job.h"

bool hb_audio_codec_fits(hb_audio_codec_t codec, hb_mux_t mux);

/* Replaces an encoder that does not fit, by `fallback` if that does and otherwise, as HandBrake does, by Vorbis or AAC.
 */
void hb_audio_make_fit(hb_job_audio_t *audio, hb_audio_codec_t fallback, hb_mux_t mux);

#endif
