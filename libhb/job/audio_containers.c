#include "libhb/job/audio_containers.h"

bool hb_audio_codec_fits(hb_audio_codec_t codec, hb_mux_t mux)
{
    if (mux == HB_MUX_MP4)
        return codec != HB_AUDIO_VORBIS;
    return mux != HB_MUX_WEBM || codec == HB_AUDIO_OPUS || codec == HB_AUDIO_VORBIS;
}

void hb_audio_make_fit(hb_job_audio_t *audio, hb_audio_codec_t fallback, hb_mux_t mux)
{
    if (hb_audio_codec_fits(audio->codec, mux))
        return;
    const hb_audio_codec_t usual = mux == HB_MUX_WEBM ? HB_AUDIO_VORBIS : HB_AUDIO_AAC;
    audio->codec = hb_audio_codec_fits(fallback, mux) ? fallback : usual;
    /* The rest was meant for the other encoder. */
    audio->tuning = (hb_audio_tuning_t){ .drc = audio->tuning.drc, .loud_mix = audio->tuning.loud_mix };
}
