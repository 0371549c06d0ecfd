/* WebM holds no sound but Opus and Vorbis. In another container these do nothing. */
#ifndef HB_JOB_WEBM_AUDIO_H
#define HB_JOB_WEBM_AUDIO_H

#include "libhb/job/job.h"

bool hb_audio_codec_fits(hb_audio_codec_t codec, hb_mux_t mux);

/* Replaces an encoder that does not fit, by `fallback` if that does and otherwise, as HandBrake does, by Vorbis. */
void hb_audio_make_fit(hb_job_audio_t *audio, hb_audio_codec_t fallback, hb_mux_t mux);

#endif
