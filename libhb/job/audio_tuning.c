#include "libhb/job/audio_tuning.h"

#include "libhb/base/log.h"
#include "libhb/job/json.h"

/* HandBrake's values for "not set". */
#define NO_QUALITY     (-3)
#define NO_COMPRESSION (-1)

#define MAX_DRC 4

/* Equal ends mean that there is no such scale. */
typedef struct scale {
    int low, high;
} scale_t;

const hb_audio_tuning_keys_t hb_job_tuning_keys = {
    .quality = "Quality",
    .compression = "CompressionLevel",
    .drc = "DRC",
    .normalize = "NormalizeMixLevel",
    .dither = "DitherMethod",
};

// clang-format off
/* The numbers are HandBrake's. */
static const hb_choice_t dithers[] = {
    { "auto", HB_DITHER_AUTO }, { "none", HB_DITHER_NONE }, { "rectangular", HB_DITHER_RECTANGULAR },
    { "triangular", HB_DITHER_TRIANGULAR }, { "triangular_hp", HB_DITHER_TRIANGULAR_HIGH_PASS },
    { "lipshitz_ns", HB_DITHER_LIPSHITZ }, { "triangular_ns", HB_DITHER_LIPSHITZ }, { "default", HB_DITHER_AUTO },
    { "-1", HB_DITHER_AUTO }, { "0", HB_DITHER_NONE }, { "1", HB_DITHER_RECTANGULAR }, { "2", HB_DITHER_TRIANGULAR },
    { "3", HB_DITHER_TRIANGULAR_HIGH_PASS }, { "4", HB_DITHER_LIPSHITZ }, { "65", HB_DITHER_LIPSHITZ },
    { 0 },
};
// clang-format on

static scale_t quality_scale(int codec)
{
    switch (codec) {
    case HB_AUDIO_AAC:
        return (scale_t){ 1, 10 };
    case HB_AUDIO_MP3:
        return (scale_t){ 0, 10 };
    case HB_AUDIO_VORBIS:
        return (scale_t){ -2, 10 };
    default:
        return (scale_t){ 0 };
    }
}

static scale_t compression_scale(int codec)
{
    switch (codec) {
    case HB_AUDIO_MP3:
        return (scale_t){ 0, 9 };
    case HB_AUDIO_OPUS:
        return (scale_t){ 0, 10 };
    case HB_AUDIO_FLAC16:
    case HB_AUDIO_FLAC24:
        return (scale_t){ 0, 12 };
    case HB_AUDIO_ALAC16:
    case HB_AUDIO_ALAC24:
        return (scale_t){ 0, 2 };
    default:
        return (scale_t){ 0 };
    }
}

/* Whether the key has a value other than `unset`, which is then *value. */
static bool read_on_scale(const hb_fields_t *fields, const char *key, scale_t scale, int unset, double *value)
{
    /* Apple's AAC encoder has the longest scale. */
    *value = hb_field_real(fields, key, NO_QUALITY, 127, unset);
    if (*value != unset && scale.low != scale.high)
        *value = hb_field_real(fields, key, scale.low, scale.high, unset);
    return *value != unset;
}

hb_audio_tuning_t hb_audio_tuning_read(const hb_fields_t *fields, const hb_audio_tuning_keys_t *keys, int codec,
                                       hb_audio_tuning_t base)
{
    hb_audio_tuning_t tuning = base;
    if (hb_field_present(fields, keys->quality) &&
        (!keys->quality_switch || hb_field_bool(fields, keys->quality_switch, false))) {
        /* Some front-ends write -1 for none, which only Vorbis could mean. */
        const bool is_unset = codec != HB_AUDIO_VORBIS && hb_field_real(fields, keys->quality, -1e9, 1e9, 0) == -1;
        tuning.by_quality =
            !is_unset && read_on_scale(fields, keys->quality, quality_scale(codec), NO_QUALITY, &tuning.quality);
    }
    if (hb_field_present(fields, keys->compression)) {
        double level;
        tuning.sets_compression =
            read_on_scale(fields, keys->compression, compression_scale(codec), NO_COMPRESSION, &level);
        tuning.compression = (int)level;
    }
    tuning.drc = hb_field_real(fields, keys->drc, 0, MAX_DRC, base.drc);
    tuning.loud_mix = !hb_field_bool(fields, keys->normalize, !base.loud_mix);
    tuning.dither = hb_field_choice(fields, keys->dither, dithers, (int)base.dither);
    return tuning;
}

hb_audio_tuning_t hb_audio_tuning_for(hb_audio_tuning_t tuning, hb_audio_codec_t codec, const char *name)
{
    const scale_t quality = quality_scale(codec), compression = compression_scale(codec);
    if (tuning.by_quality && quality.low == quality.high) {
        hb_log(HB_LOG_WARNING, "the %s encoder has no scale of quality, so that setting has no effect", name);
        tuning.by_quality = false;
    }
    /* Front-ends write 0 for an encoder that has no levels. */
    if (tuning.sets_compression && compression.low == compression.high) {
        if (tuning.compression != 0)
            hb_log(HB_LOG_WARNING, "the %s encoder has no levels of compression, so that setting has no effect", name);
        tuning.sets_compression = false;
    }
    if (codec != HB_AUDIO_FLAC16 && codec != HB_AUDIO_ALAC16) {
        if (tuning.dither > HB_DITHER_NONE)
            hb_log(HB_LOG_WARNING, "dither has no effect with the %s encoder; it is for flac16 and alac16", name);
        tuning.dither = HB_DITHER_AUTO;
    }
    /* For the fallback of a copy, which was not known when they were read. */
    tuning.quality = tuning.by_quality ? HB_CLAMP(tuning.quality, quality.low, quality.high) : 0;
    tuning.compression = tuning.sets_compression ? HB_CLAMP(tuning.compression, compression.low, compression.high) : 0;
    return tuning;
}

json_t *hb_audio_tuning_json(json_t *entry, const hb_audio_tuning_keys_t *keys, const hb_audio_tuning_t *tuning)
{
    if (keys->quality_switch)
        entry = hb_json_with(entry, keys->quality_switch, json_boolean(tuning->by_quality));
    entry = hb_json_with(entry, keys->quality, json_real(tuning->by_quality ? tuning->quality : NO_QUALITY));
    entry = hb_json_with(entry, keys->compression,
                         json_real(tuning->sets_compression ? tuning->compression : NO_COMPRESSION));
    entry = hb_json_with(entry, keys->drc, json_real(tuning->drc));
    entry = hb_json_with(entry, keys->normalize, json_boolean(!tuning->loud_mix));
    return hb_json_with(entry, keys->dither, json_string(hb_choice_name(dithers, (int)tuning->dither)));
}
