/* The audio encoder: the work object that turns an unbroken run of samples, from time zero, into packets. */
#ifndef HB_CODEC_AUDIO_ENCODER_H
#define HB_CODEC_AUDIO_ENCODER_H

#include "libhb/codec/audio_formats.h"
#include "libhb/work/work.h"

/* It must be given the plan's format. Describes the stream that it will make in `codec`. */
hb_status_t hb_audio_encoder_open(const hb_audio_plan_t *plan, AVCodecParameters *codec, hb_work_t **work,
                                  hb_error_t *error);

#endif
