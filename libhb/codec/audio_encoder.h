/* The audio encoder: the work object that turns an unbroken run of samples, from time zero, into packets. */
#ifndef HB_CODEC_AUDIO_ENCODER_H
#define HB_CODEC_AUDIO_ENCODER_H

#include "libhb/buffer/format.h"
#include "libhb/job/job.h"
#include "libhb/work/work.h"

/* Sets `format` to what it must be given, and describes the stream that it will make in `codec`. */
hb_status_t hb_audio_encoder_open(const hb_job_audio_t *audio, const AVCodecParameters *source,
                                  hb_audio_format_t *format, AVCodecParameters *codec, hb_work_t **work,
                                  hb_error_t *error);

#endif
