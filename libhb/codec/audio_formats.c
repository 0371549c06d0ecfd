#include "libhb/codec/audio_formats.h"

#include "libhb/base/ffmpeg.h"

#include <stdlib.h>

#define SIDE_PAIR (AV_CH_SIDE_LEFT | AV_CH_SIDE_RIGHT)
#define BACK_PAIR (AV_CH_BACK_LEFT | AV_CH_BACK_RIGHT)

/* More is of no use to a lossy codec, and not every player takes it. */
#define USUAL_RATE 48000

/* Lists end with 0. Layouts of more than two channels, widest first: only those that the codec's standard numbers,
 * since players refuse or shuffle the rest. */
static const uint64_t aac_layouts[] = {
    AV_CH_LAYOUT_7POINT1, AV_CH_LAYOUT_5POINT1_BACK, AV_CH_LAYOUT_5POINT0_BACK,
    AV_CH_LAYOUT_4POINT0, AV_CH_LAYOUT_SURROUND,     0,
};
static const uint64_t alac_layouts[] = {
    AV_CH_LAYOUT_5POINT1_BACK, AV_CH_LAYOUT_5POINT0_BACK, AV_CH_LAYOUT_4POINT0, AV_CH_LAYOUT_SURROUND, 0,
};
static const uint64_t ac3_layouts[] = {
    AV_CH_LAYOUT_5POINT1, AV_CH_LAYOUT_5POINT0, AV_CH_LAYOUT_2_2, AV_CH_LAYOUT_4POINT0, AV_CH_LAYOUT_SURROUND, 0,
};
static const uint64_t opus_layouts[] = {
    AV_CH_LAYOUT_7POINT1,
    AV_CH_LAYOUT_6POINT1,
    AV_CH_LAYOUT_5POINT1_BACK,
    AV_CH_LAYOUT_5POINT0_BACK,
    AV_CH_LAYOUT_QUAD,
    AV_CH_LAYOUT_SURROUND,
    0,
};
static const uint64_t flac_layouts[] = {
    AV_CH_LAYOUT_7POINT1,
    AV_CH_LAYOUT_6POINT1,
    AV_CH_LAYOUT_5POINT1,
    AV_CH_LAYOUT_5POINT0,
    AV_CH_LAYOUT_QUAD,
    AV_CH_LAYOUT_SURROUND,
    0,
};

static const int aac_rates[] = { 8000, 11025, 12000, 16000, 22050, 24000, 32000, 44100, 48000, 64000, 88200, 96000, 0 };
static const int ac3_rates[] = { 32000, 44100, 48000, 0 };
static const int mp3_rates[] = { 8000, 11025, 12000, 16000, 22050, 24000, 32000, 44100, 48000, 0 };
static const int opus_rates[] = { 48000, 0 }; /* It always decodes to this. */

static const int ac3_bitrates[] = { 32,  40,  48,  56,  64,  80,  96,  112, 128, 160,
                                    192, 224, 256, 320, 384, 448, 512, 576, 640, 0 };
static const int mpeg1_bitrates[] = { 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 0 };
static const int mpeg2_bitrates[] = { 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160, 0 };

typedef struct codec_traits {
    const char *name, *encoder;
    enum AVSampleFormat sample_format;
    const uint64_t *layouts;
    const int *rates;               /* NULL for any. */
    int stereo_kbps, surround_kbps; /* The defaults for two channels and for six. */
} codec_traits_t;

static const codec_traits_t codecs[] = {
    [HB_AUDIO_AAC] = { "aac", "aac", AV_SAMPLE_FMT_FLTP, aac_layouts, aac_rates, 160, 384 },
    [HB_AUDIO_AC3] = { "ac3", "ac3", AV_SAMPLE_FMT_FLTP, ac3_layouts, ac3_rates, 224, 640 },
    [HB_AUDIO_EAC3] = { "eac3", "eac3", AV_SAMPLE_FMT_FLTP, ac3_layouts, ac3_rates, 224, 640 },
    [HB_AUDIO_MP3] = { "mp3", "libmp3lame", AV_SAMPLE_FMT_FLTP, NULL, mp3_rates, 192, 0 },
    [HB_AUDIO_OPUS] = { "opus", "libopus", AV_SAMPLE_FMT_FLT, opus_layouts, opus_rates, 128, 320 },
    [HB_AUDIO_FLAC16] = { "flac16", "flac", AV_SAMPLE_FMT_S16, flac_layouts, NULL, 0, 0 },
    [HB_AUDIO_FLAC24] = { "flac24", "flac", AV_SAMPLE_FMT_S32, flac_layouts, NULL, 0, 0 },
    [HB_AUDIO_VORBIS] = { "vorbis", "libvorbis", AV_SAMPLE_FMT_FLTP, opus_layouts, mp3_rates, 160, 384 },
    [HB_AUDIO_ALAC16] = { "alac16", "alac", AV_SAMPLE_FMT_S16P, alac_layouts, NULL, 0, 0 },
    [HB_AUDIO_ALAC24] = { "alac24", "alac", AV_SAMPLE_FMT_S32P, alac_layouts, NULL, 0, 0 },
};

AVChannelLayout hb_audio_layout_or_guess(const AVChannelLayout *layout)
{
    static const uint64_t usual[] = {
        AV_CH_LAYOUT_MONO,    AV_CH_LAYOUT_STEREO,  AV_CH_LAYOUT_SURROUND, AV_CH_LAYOUT_QUAD,
        AV_CH_LAYOUT_5POINT0, AV_CH_LAYOUT_5POINT1, AV_CH_LAYOUT_6POINT1,  AV_CH_LAYOUT_7POINT1,
    };

    /* Whatever one or two channels are called, they are all there is to hear. */
    const int count = layout->nb_channels;
    AVChannelLayout result = *layout;
    if (count >= 1 && (count <= 2 || (layout->order == AV_CHANNEL_ORDER_UNSPEC && count <= (int)HB_COUNT(usual))))
        av_channel_layout_from_mask(&result, usual[count - 1]);
    return result;
}

/* A single pair of surround channels is the same pair, whether it is called side or back. */
static uint64_t speakers(uint64_t mask)
{
    if ((mask & BACK_PAIR) != BACK_PAIR)
        return mask;
    return mask & SIDE_PAIR ? mask | AV_CH_BACK_CENTER : (mask & ~BACK_PAIR) | SIDE_PAIR;
}

/* The widest that has no speaker which the source would leave silent. */
static AVChannelLayout nearest_layout(const uint64_t *masks, const AVChannelLayout *source, int max_channels)
{
    const AVChannelLayout named = hb_audio_layout_or_guess(source);
    const uint64_t present = speakers(av_channel_layout_subset(&named, UINT64_MAX));
    AVChannelLayout layout;
    for (; masks && *masks; masks++) {
        av_channel_layout_from_mask(&layout, *masks);
        if (layout.nb_channels <= max_channels && !(speakers(*masks) & ~present))
            return layout;
    }
    av_channel_layout_default(&layout, HB_CLAMP(max_channels, 1, 2));
    return layout;
}

/* The lowest that loses nothing, or else the highest there is. */
static int nearest_rate(const int *rates, int wanted)
{
    while (rates && *rates < wanted && rates[1])
        rates++;
    return rates ? *rates : wanted;
}

static int nearest_listed(const int *list, int wanted)
{
    while (list[1] && abs(list[1] - wanted) <= abs(list[0] - wanted))
        list++;
    return *list;
}

/* libvorbis refuses to start outside the range that it was tuned for. */
static int nearest_vorbis_bitrate(int channels, int rate, int kbps)
{
    if (rate >= 44100)
        return HB_CLAMP(kbps, (channels == 2 ? 24 : 32) * channels, 240 * channels);
    if (rate >= 32000)
        return HB_CLAMP(kbps, 30 * channels, 190 * channels);
    return rate >= 16000 ? HB_CLAMP(kbps, 16 * channels, 86 * channels) : HB_CLAMP(kbps, 12 * channels, 32 * channels);
}

/* The lowest rates of surround AAC and of AC-3 are HandBrake's: a preset's rate for stereo often meets -6 5point1. */
static int nearest_bitrate(hb_audio_codec_t codec, int channels, int rate, int kbps)
{
    const int lowest_ac3_kbps = HB_MIN(40 * channels, 224);
    switch (codec) {
    case HB_AUDIO_AAC:
        /* A frame of 1024 samples holds 6144 bits for each channel. */
        return HB_MIN(HB_MAX(kbps, (channels > 2 ? 32 : 8) * channels), 6 * rate * channels / 1000);
    case HB_AUDIO_AC3:
        return nearest_listed(ac3_bitrates, HB_MAX(kbps, lowest_ac3_kbps));
    case HB_AUDIO_EAC3:
        return HB_CLAMP(kbps, lowest_ac3_kbps, 64 * rate / 1000);
    case HB_AUDIO_MP3:
        return rate >= 32000 ? nearest_listed(mpeg1_bitrates, kbps)
                             : nearest_listed(mpeg2_bitrates, rate >= 16000 ? kbps : HB_MIN(kbps, 64));
    case HB_AUDIO_OPUS:
        return HB_CLAMP(kbps, 6 * channels, 256 * channels);
    case HB_AUDIO_VORBIS:
        return nearest_vorbis_bitrate(channels, rate, kbps);
    default:
        return 0;
    }
}

static int wanted_channels(const hb_job_audio_t *audio, int source_channels)
{
    if (audio->mixdown == HB_MIXDOWN_PLAIN)
        return HB_MIN(source_channels, audio->max_channels);
    return hb_mixdown_is_one_side(audio->mixdown) ? 1 : HB_MIN(source_channels, 2);
}

hb_audio_plan_t hb_audio_plan(const hb_job_audio_t *audio, const AVCodecParameters *source, hb_mux_t mux)
{
    const codec_traits_t *traits = &codecs[audio->codec];
    hb_audio_plan_t plan = {
        .codec = audio->codec,
        .name = traits->name,
        .tuning = audio->tuning,
        .encoder = traits->encoder,
        .format.sample_format = traits->sample_format,
        .can_start_early = mux == HB_MUX_MP4 || HB_MATROSKA_KEEPS_DELAY,
        .wanted_channels = wanted_channels(audio, source->ch_layout.nb_channels),
        .wanted_rate = audio->sample_rate,
    };
    plan.format.layout = nearest_layout(traits->layouts, &source->ch_layout, plan.wanted_channels);

    if (!plan.wanted_rate)
        plan.wanted_rate = traits->rates ? HB_MIN(source->sample_rate, USUAL_RATE) : source->sample_rate;
    /* MP3's lowest rates are outside the standard that MP4 refers to. */
    const int lowest_rate = audio->codec == HB_AUDIO_MP3 && mux == HB_MUX_MP4 ? 16000 : 0;
    plan.format.sample_rate = nearest_rate(traits->rates, HB_MAX(plan.wanted_rate, lowest_rate));

    if (plan.tuning.by_quality)
        return plan;
    const int channels = plan.format.layout.nb_channels;
    const int usual_kbps = channels <= 2 ? traits->stereo_kbps * channels / 2 : traits->surround_kbps * channels / 6;
    plan.bitrate_kbps = nearest_bitrate(audio->codec, channels, plan.format.sample_rate,
                                        audio->bitrate_kbps > 0 ? audio->bitrate_kbps : usual_kbps);
    return plan;
}

AVFrame *hb_audio_frame_create(const hb_audio_format_t *format, int samples)
{
    AVFrame *frame = av_frame_alloc();
    if (!frame)
        return NULL;
    frame->format = format->sample_format;
    frame->sample_rate = format->sample_rate;
    frame->ch_layout = format->layout;
    frame->nb_samples = samples;
    if (av_frame_get_buffer(frame, 0) < 0)
        av_frame_free(&frame);
    return frame;
}
