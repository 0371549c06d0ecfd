/* What each audio encoder can take, and the nearest to what a job asks for. */
#ifndef HB_CODEC_AUDIO_FORMATS_H
#define HB_CODEC_AUDIO_FORMATS_H

#include "libhb/job/job.h"

typedef struct hb_audio_plan {
    hb_audio_codec_t codec;
    const char *name;    /* The user's for it. */
    const char *encoder; /* FFmpeg's. */
    hb_audio_format_t format;
    int bitrate_kbps; /* 0 for a lossless codec, and with a quality. */
    hb_audio_tuning_t tuning;
    bool can_start_early; /* The container can hide the encoder's delay before time zero. */
    bool in_pieces;       /* Only for AAC: see aac_pieces.h. */
    int wanted_channels, wanted_rate;
} hb_audio_plan_t;

hb_audio_plan_t hb_audio_plan(const hb_job_audio_t *audio, const AVCodecParameters *source, hb_mux_t mux);

/* A shallow copy, or the usual layout for so many channels if it names none and there is one. */
AVChannelLayout hb_audio_layout_or_guess(const AVChannelLayout *layout);

/* With room for that many samples; NULL if memory ran out. */
AVFrame *hb_audio_frame_create(const hb_audio_format_t *format, int samples);

static inline bool hb_mixdown_is_one_side(hb_downmix_t mixdown)
{
    return mixdown == HB_MIXDOWN_LEFT_ONLY || mixdown == HB_MIXDOWN_RIGHT_ONLY;
}

#endif
