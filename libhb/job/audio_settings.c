#include "libhb/job/audio_settings.h"

enum {
    MAX_TRACK = 9999,
    MAX_BITRATE_KBPS = 2304
};

typedef struct audio_keys {
    const char *encoder, *bitrate, *mixdown, *sample_rate;
} audio_keys_t;

static const audio_keys_t preset_keys = { "AudioEncoder", "AudioBitrate", "AudioMixdown", "AudioSamplerate" };
static const audio_keys_t job_keys = { "Encoder", "Bitrate", "Mixdown", "Samplerate" };

/* HandBrake's names and number for AAC. */
static const hb_choice_t encoders[] = {
    { "av_aac", 0 },  { "aac", 0 },    { "faac", 0 },  { "ffaac", 0 },
    { "fdk_aac", 0 }, { "ca_aac", 0 }, { "65536", 0 }, { 0 },
};

/* By their channels. HandBrake's default, dpl2, is stereo too. */
static const hb_choice_t mixdowns[] = {
    { "mono", 1 }, { "stereo", 2 }, { "5point1", 6 }, { "6point1", 7 }, { "7point1", 8 }, { "dpl2", 2 }, { 0 },
};

/* Jobs give hertz, and presets kilohertz. */
static const hb_choice_t sample_rates[] = {
    { "auto", 0 },       { "8000", 8000 },   { "11025", 11025 },
    { "12000", 12000 },  { "16000", 16000 }, { "22050", 22050 },
    { "24000", 24000 },  { "32000", 32000 }, { "44100", 44100 },
    { "48000", 48000 },  { "0", 0 },         { "8", 8000 },
    { "11.025", 11025 }, { "12", 12000 },    { "16", 16000 },
    { "22.05", 22050 },  { "24", 24000 },    { "32", 32000 },
    { "44.1", 44100 },   { "48", 48000 },    { 0 },
};

static hb_job_audio_t read_output(const hb_fields_t *entry, const audio_keys_t *keys)
{
    hb_field_choice(entry, keys->encoder, encoders, 0);
    hb_job_audio_t audio = { .bitrate_kbps = hb_field_int(entry, keys->bitrate, 6, MAX_BITRATE_KBPS, 128) };
    audio.max_channels = hb_field_choice(entry, keys->mixdown, mixdowns, 2);
    audio.sample_rate = hb_field_choice(entry, keys->sample_rate, sample_rates, 0);
    return audio;
}

hb_job_audio_t hb_audio_preset_read(const hb_fields_t *entry)
{
    static const hb_unsupported_t unsupported[] = {
        { "AudioTrackQualityEnable", NULL },
        { "AudioTrackGainSlider", NULL },
        { "AudioTrackDRCSlider", NULL },
        { "AudioNormalizeMixLevel", NULL },
        { 0 },
    };
    hb_fields_refuse(entry, unsupported);
    return read_output(entry, &preset_keys);
}

hb_job_audio_t hb_audio_job_read(const hb_fields_t *entry)
{
    static const hb_unsupported_t unsupported[] = {
        { "Quality", "-3" }, { "Gain", NULL }, { "DRC", NULL }, { "NormalizeMixLevel", NULL }, { "Name", NULL }, { 0 },
    };
    hb_fields_refuse(entry, unsupported);
    hb_field_require(entry, "Track");
    hb_job_audio_t audio = read_output(entry, &job_keys);
    audio.track = hb_field_int(entry, "Track", 0, MAX_TRACK, 0);
    return audio;
}

json_t *hb_audio_job_json(const hb_job_audio_t *audio)
{
    return json_pack("{si ss si ss si}", "Track", audio->track, job_keys.encoder, encoders[0].name, job_keys.bitrate,
                     audio->bitrate_kbps, job_keys.mixdown, hb_choice_name(mixdowns, audio->max_channels),
                     job_keys.sample_rate, audio->sample_rate);
}
