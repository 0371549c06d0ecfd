/* The menus of encoders, containers, mixdowns and rates. */
#include <handbrake/menu.h>

#include "kernels/common.h"
#include "libhb/job/video_encoders.h"

#include <libavutil/avstring.h>

#include <assert.h>
#include <pthread.h>

#define MAX_VIDEO_ENCODERS 32

#define MP4_AND_MKV (HB_MUX_MASK_MP4 | HB_MUX_MASK_MKV)
#define ANY_MUX     (MP4_AND_MKV | HB_MUX_MASK_WEBM)

/* Every list ends with a NULL name. */
#define NEXT(list, last) (!(last) ? (list) : (last)[1].name ? (last) + 1 : NULL)

static hb_encoder_t video_encoders[MAX_VIDEO_ENCODERS + 1];

static const hb_encoder_t audio_encoders[] = {
    { "None", "none", "None", HB_ACODEC_NONE, ANY_MUX },
    { "AAC (avcodec)", "av_aac", "AAC (libavcodec)", HB_ACODEC_FFAAC, MP4_AND_MKV },
    { "AAC Passthru", "copy:aac", "AAC Passthru", HB_ACODEC_AAC_PASS, MP4_AND_MKV },
    { "AC3", "ac3", "AC3 (libavcodec)", HB_ACODEC_AC3, MP4_AND_MKV },
    { "AC3 Passthru", "copy:ac3", "AC3 Passthru", HB_ACODEC_AC3_PASS, MP4_AND_MKV },
    { "E-AC3", "eac3", "E-AC3 (libavcodec)", HB_ACODEC_FFEAC3, MP4_AND_MKV },
    { "E-AC3 Passthru", "copy:eac3", "E-AC3 Passthru", HB_ACODEC_EAC3_PASS, MP4_AND_MKV },
    { "TrueHD Passthru", "copy:truehd", "TrueHD Passthru", HB_ACODEC_TRUEHD_PASS, MP4_AND_MKV },
    { "DTS Passthru", "copy:dts", "DTS Passthru", HB_ACODEC_DCA_PASS, MP4_AND_MKV },
    { "DTS-HD Passthru", "copy:dtshd", "DTS-HD Passthru", HB_ACODEC_DCA_HD_PASS, MP4_AND_MKV },
    { "MP2 Passthru", "copy:mp2", "MP2 Passthru", HB_ACODEC_MP2_PASS, MP4_AND_MKV },
    { "MP3", "mp3", "MP3 (libmp3lame)", HB_ACODEC_LAME, MP4_AND_MKV },
    { "MP3 Passthru", "copy:mp3", "MP3 Passthru", HB_ACODEC_MP3_PASS, MP4_AND_MKV },
    { "FLAC 16-bit", "flac16", "FLAC 16-bit (libavcodec)", HB_ACODEC_FFFLAC, MP4_AND_MKV },
    { "FLAC 24-bit", "flac24", "FLAC 24-bit (libavcodec)", HB_ACODEC_FFFLAC24, MP4_AND_MKV },
    { "FLAC Passthru", "copy:flac", "FLAC Passthru", HB_ACODEC_FLAC_PASS, MP4_AND_MKV },
    { "ALAC 16-bit", "alac16", "ALAC 16-bit (libavcodec)", HB_ACODEC_FFALAC, MP4_AND_MKV },
    { "ALAC 24-bit", "alac24", "ALAC 24-bit (libavcodec)", HB_ACODEC_FFALAC24, MP4_AND_MKV },
    { "Vorbis", "vorbis", "Vorbis (libvorbis)", HB_ACODEC_VORBIS, HB_MUX_MASK_MKV | HB_MUX_MASK_WEBM },
    { "Opus", "opus", "Opus (libopus)", HB_ACODEC_OPUS, ANY_MUX },
    { "Opus Passthru", "copy:opus", "Opus Passthru", HB_ACODEC_OPUS_PASS, ANY_MUX },
    { "Auto Passthru", "copy", "Auto Passthru", HB_ACODEC_AUTO_PASS, ANY_MUX },
    { 0 },
};

static const hb_container_t containers[] = {
    { "MPEG-4 (avformat)", "av_mp4", "MPEG-4 (libavformat)", "mp4", HB_MUX_AV_MP4 },
    { "Matroska (avformat)", "av_mkv", "Matroska (libavformat)", "mkv", HB_MUX_AV_MKV },
    { "WebM (avformat)", "av_webm", "WebM (libavformat)", "webm", HB_MUX_AV_WEBM },
    { 0 },
};

static const hb_mixdown_t mixdowns[] = {
    { "None", "none", HB_AMIXDOWN_NONE },
    { "Mono", "mono", HB_AMIXDOWN_MONO },
    { "Mono (Left Only)", "left_only", HB_AMIXDOWN_LEFT },
    { "Mono (Right Only)", "right_only", HB_AMIXDOWN_RIGHT },
    { "Stereo", "stereo", HB_AMIXDOWN_STEREO },
    { "Dolby Surround", "dpl1", HB_AMIXDOWN_DOLBY },
    { "Dolby Pro Logic II", "dpl2", HB_AMIXDOWN_DOLBYPLII },
    { "5.1 Channels", "5point1", HB_AMIXDOWN_5POINT1 },
    { "6.1 Channels", "6point1", HB_AMIXDOWN_6POINT1 },
    { "7.1 Channels", "7point1", HB_AMIXDOWN_7POINT1 },
    { "7.1 (5F/2R/LFE)", "5_2_lfe", HB_AMIXDOWN_5_2_LFE },
    { 0 },
};

// clang-format off
#define FPS(whole)  { #whole, 27000000 / (whole) }
#define KBPS(whole) { #whole, whole }

static const hb_rate_t frame_rates[] = {
    FPS(5), FPS(10), FPS(12), FPS(15), FPS(20), { "23.976 (NTSC Film)", 1126125 }, FPS(24),
    { "25 (PAL Film/Video)", 1080000 }, { "29.97 (NTSC Video)", 900900 }, FPS(30), FPS(48), FPS(50),
    { "59.94", 450450 }, FPS(60), FPS(72), FPS(75), FPS(90), FPS(100), FPS(120), { 0 },
};

static const hb_rate_t sample_rates[] = {
    { "8", 8000 }, { "11.025", 11025 }, { "12", 12000 }, { "16", 16000 }, { "22.05", 22050 }, { "24", 24000 },
    { "32", 32000 }, { "44.1", 44100 }, { "48", 48000 }, { 0 },
};

static const hb_rate_t bit_rates[] = {
    KBPS(6), KBPS(12), KBPS(24), KBPS(32), KBPS(40), KBPS(48), KBPS(56), KBPS(64), KBPS(80), KBPS(96), KBPS(112),
    KBPS(128), KBPS(160), KBPS(192), KBPS(224), KBPS(256), KBPS(320), KBPS(384), KBPS(448), KBPS(512), KBPS(576),
    KBPS(640), KBPS(768), KBPS(960), KBPS(1152), KBPS(1344), KBPS(1536), KBPS(2304), KBPS(3072), KBPS(4608),
    KBPS(6144), { 0 },
};
// clang-format on

static void list_video_encoders(void)
{
    static const int masks[] = {
        [HB_MUX_MP4] = HB_MUX_MASK_MP4, [HB_MUX_MKV] = HB_MUX_MASK_MKV, [HB_MUX_WEBM] = HB_MUX_MASK_WEBM
    };
    hb_encoder_t *entry = video_encoders;
    for (const hb_video_encoder_t *encoder = hb_video_encoders; encoder->name; encoder++, entry++) {
        assert(entry < video_encoders + MAX_VIDEO_ENCODERS);
        *entry = (hb_encoder_t){ encoder->title, encoder->name, encoder->long_title, encoder->number, 0 };
        for (hb_mux_t mux = 0; mux < HB_COUNT(masks); mux++)
            entry->muxers |= hb_video_encoder_fits(encoder, mux) ? masks[mux] : 0;
    }
}

const hb_encoder_t *hb_video_encoder_get_next(const hb_encoder_t *last)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, list_video_encoders);
    return NEXT(video_encoders, last);
}

const hb_encoder_t *hb_audio_encoder_get_next(const hb_encoder_t *last)
{
    return NEXT(audio_encoders, last);
}

const hb_container_t *hb_container_get_next(const hb_container_t *last)
{
    return NEXT(containers, last);
}

const hb_mixdown_t *hb_mixdown_get_next(const hb_mixdown_t *last)
{
    return NEXT(mixdowns, last);
}

const hb_rate_t *hb_video_framerate_get_next(const hb_rate_t *last)
{
    return NEXT(frame_rates, last);
}

const hb_rate_t *hb_audio_samplerate_get_next(const hb_rate_t *last)
{
    return NEXT(sample_rates, last);
}

const hb_rate_t *hb_audio_bitrate_get_next(const hb_rate_t *last)
{
    return NEXT(bit_rates, last);
}

static bool is_either(const char *word, const char *name, const char *short_name)
{
    return word && (av_strcasecmp(word, name) == 0 || av_strcasecmp(word, short_name) == 0);
}

static int codec_named(const hb_encoder_t *encoder, const char *name)
{
    while (encoder->name && !is_either(name, encoder->name, encoder->short_name))
        encoder++;
    return encoder->codec;
}

int hb_video_encoder_get_from_name(const char *name)
{
    return codec_named(hb_video_encoder_get_next(NULL), name);
}

int hb_audio_encoder_get_from_name(const char *name)
{
    return codec_named(audio_encoders, name);
}

int hb_container_get_from_name(const char *name)
{
    const hb_container_t *container = containers;
    while (container->name && !is_either(name, container->name, container->short_name))
        container++;
    return container->format;
}

const char *const *hb_video_encoder_get_presets(int encoder)
{
    const hb_video_encoder_t *found = hb_video_encoder_numbered(encoder);
    return found ? found->family->presets : NULL;
}

const char *const *hb_video_encoder_get_tunes(int encoder)
{
    const hb_video_encoder_t *found = hb_video_encoder_numbered(encoder);
    return found ? found->family->tunes : NULL;
}

const char *const *hb_video_encoder_get_profiles(int encoder)
{
    const hb_video_encoder_t *found = hb_video_encoder_numbered(encoder);
    return found ? found->profiles : NULL;
}

const char *const *hb_video_encoder_get_levels(int encoder)
{
    const hb_video_encoder_t *found = hb_video_encoder_numbered(encoder);
    return found ? found->family->levels : NULL;
}

void hb_video_quality_get_limits(uint32_t codec, float *low, float *high, float *granularity, int *direction)
{
    const hb_video_encoder_t *found = hb_video_encoder_numbered((int)codec);
    *low = found ? (float)found->best_quality : 0;
    *high = found ? (float)found->family->worst_quality : 0;
    *granularity = found ? (float)found->family->quality_step : 0;
    *direction = found != NULL;
}
