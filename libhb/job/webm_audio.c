#include "libhb/job/webm_audio.h"

bool hb_audio_codec_fits(hb_audio_codec_t codec, hb_mux_t mux)
{
    return mux != HB_MUX_WEBM || codec == HB_AUDIO_OPUS || codec == HB_AUDIO_VORBIS;
}

void hb_audio_make_fit(hb_job_audio_t *audio, hb_audio_codec_t fallback, hb_mux_t mux)
{
    if (!hb_audio_codec_fits(audio->codec, mux))
        audio->codec = hb_audio_codec_fits(fallback, mux) ? fallback : HB_AUDIO_VORBIS;
}
