/* The mixer: turns decoded sound, of whatever format and layout each frame has, into planar floats in one layout. */
#ifndef HB_ENGINE_AUDIO_MIXER_H
#define HB_ENGINE_AUDIO_MIXER_H

#include "libhb/job/job.h"

#include <libavutil/downmix_info.h>

/* Set the first four members, and the rest to zeros. */
typedef struct hb_mixer {
    AVChannelLayout layout;
    hb_downmix_t mixdown;
    double gain_db;
    bool loud; /* The mix is not turned down. */

    struct SwrContext *converter;
    /* What the converter was made for. */
    enum AVSampleFormat input_format;
    AVChannelLayout input_layout;
    double center_level, surround_level;
} hb_mixer_t;

/* Sets *output to a new frame of the same rate and length, or to NULL on failure. */
hb_status_t hb_mixer_mix(hb_mixer_t *self, const AVFrame *input, AVFrame **output, hb_error_t *error);

void hb_mixer_close(hb_mixer_t *self);

#endif
