#include "libhb/job/audio_settings.h"

#include "libhb/base/log.h"
#include "libhb/base/number.h"
#include "libhb/job/audio_containers.h"
#include "libhb/job/json.h"
#include "libhb/job/track_choice.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

enum {
    MIN_BITRATE_KBPS = 6,
    MAX_BITRATE_KBPS = 6144,
    MAX_GAIN_DB = 60,
    MAX_CHANNELS = 8
};

/* An encoder is an hb_audio_codec_t, or HB_COPY_ flags above that. */
#define COPY(flags)     ((flags) << 8)
#define COPY_FLAGS(mix) ((unsigned)(mix) >> 8)
#define COPY_ANY        (2 * HB_COPY_PCM - 1)

#define MIX(kind, channels) ((kind) << 8 | (channels))

// clang-format off
/* The numbers, here and below, are HandBrake's. */
#define CODEC_CHOICES                                                                                                  \
    { "av_aac", HB_AUDIO_AAC }, { "ac3", HB_AUDIO_AC3 }, { "eac3", HB_AUDIO_EAC3 }, { "mp3", HB_AUDIO_MP3 },           \
    { "opus", HB_AUDIO_OPUS }, { "flac16", HB_AUDIO_FLAC16 }, { "flac24", HB_AUDIO_FLAC24 },                           \
    { "vorbis", HB_AUDIO_VORBIS }, { "alac16", HB_AUDIO_ALAC16 }, { "alac24", HB_AUDIO_ALAC24 },                       \
    { "aac", HB_AUDIO_AAC }, { "faac", HB_AUDIO_AAC }, { "ffaac", HB_AUDIO_AAC }, { "fdk_aac", HB_AUDIO_AAC },         \
    { "ca_aac", HB_AUDIO_AAC }, { "ffac3", HB_AUDIO_AC3 }, { "lame", HB_AUDIO_MP3 }, { "flac", HB_AUDIO_FLAC16 },      \
    { "ffflac", HB_AUDIO_FLAC16 }, { "ffflac24", HB_AUDIO_FLAC24 },                                                    \
    { "fdk_haac", HB_AUDIO_AAC }, { "ca_haac", HB_AUDIO_AAC }, { "mf_aac", HB_AUDIO_AAC }, { "alac", HB_AUDIO_ALAC16 },\
    { "16384", HB_AUDIO_AAC }, { "32768", HB_AUDIO_AAC }, { "4194304", HB_AUDIO_AAC }, { "8388608", HB_AUDIO_AAC },    \
    { "65536", HB_AUDIO_AAC }, { "2048", HB_AUDIO_AC3 }, { "16777216", HB_AUDIO_EAC3 }, { "512", HB_AUDIO_MP3 },       \
    { "67108864", HB_AUDIO_OPUS }, { "1048576", HB_AUDIO_FLAC16 }, { "2097152", HB_AUDIO_FLAC24 },                     \
    { "1024", HB_AUDIO_VORBIS }, { "128", HB_AUDIO_ALAC16 }, { "256", HB_AUDIO_ALAC24 }

#define COPY_CHOICES(prefix)                                                                                           \
    { prefix "aac", COPY(HB_COPY_AAC) }, { prefix "ac3", COPY(HB_COPY_AC3) }, { prefix "eac3", COPY(HB_COPY_EAC3) },   \
    { prefix "truehd", COPY(HB_COPY_TRUEHD) }, { prefix "dts", COPY(HB_COPY_DTS) },                                    \
    { prefix "dtshd", COPY(HB_COPY_DTSHD) }, { prefix "mp2", COPY(HB_COPY_MP2) }, { prefix "mp3", COPY(HB_COPY_MP3) }, \
    { prefix "flac", COPY(HB_COPY_FLAC) }, { prefix "opus", COPY(HB_COPY_OPUS) },                                      \
    { prefix "vorbis", COPY(HB_COPY_VORBIS) }, { prefix "alac", COPY(HB_COPY_ALAC) }, { prefix "pcm", COPY(HB_COPY_PCM) }

static const hb_choice_t codecs[] = { CODEC_CHOICES, { 0 } };
static const hb_choice_t copyable[] = { COPY_CHOICES(""), COPY_CHOICES("copy:"), { "none", 0 }, { 0 } };
static const hb_choice_t encoders[] = {
    CODEC_CHOICES, { "copy", COPY(COPY_ANY) }, COPY_CHOICES("copy:"), { "none", HB_AUDIO_NO_OUTPUT },
    { "1327310848", COPY(COPY_ANY) }, { "1073807360", COPY(HB_COPY_AAC) }, { "1073743872", COPY(HB_COPY_AC3) },
    { "1090519040", COPY(HB_COPY_EAC3) }, { "1107296256", COPY(HB_COPY_TRUEHD) }, { "1073750016", COPY(HB_COPY_DTS) },
    { "1074003968", COPY(HB_COPY_DTSHD) }, { "1207959552", COPY(HB_COPY_MP2) }, { "1074266112", COPY(HB_COPY_MP3) },
    { "1074790400", COPY(HB_COPY_FLAC) }, { "1140850688", COPY(HB_COPY_OPUS) },
    { 0 },
};

static const hb_choice_t mixdowns[] = {
    { "mono", 1 }, { "left_only", MIX(HB_MIXDOWN_LEFT_ONLY, 1) }, { "right_only", MIX(HB_MIXDOWN_RIGHT_ONLY, 1) },
    { "stereo", 2 }, { "dpl1", MIX(HB_MIXDOWN_DPL1, 2) }, { "dpl2", MIX(HB_MIXDOWN_DPL2, 2) },
    { "5point1", 6 }, { "6point1", 7 }, { "7point1", 8 }, { "5_2_lfe", 8 }, { "6ch", 6 }, { "none", 8 }, { "auto", 0 },
    { "-1", 0 }, { "0", 8 }, { "1", 1 }, { "2", MIX(HB_MIXDOWN_LEFT_ONLY, 1) }, { "3", MIX(HB_MIXDOWN_RIGHT_ONLY, 1) },
    { "4", 2 }, { "5", MIX(HB_MIXDOWN_DPL1, 2) }, { "6", MIX(HB_MIXDOWN_DPL2, 2) }, { "7", 6 }, { "8", 7 }, { "9", 8 },
    { "10", 8 }, { "3point0", 3 }, { "4point0", 4 }, { "quad", 4 }, { "7point1_sdds", 8 },
    { 0 },
};

/* Jobs give hertz, and presets kilohertz. */
static const hb_choice_t sample_rates[] = {
    { "auto", 0 }, { "8000", 8000 }, { "11025", 11025 }, { "12000", 12000 }, { "16000", 16000 }, { "22050", 22050 },
    { "24000", 24000 }, { "32000", 32000 }, { "44100", 44100 }, { "48000", 48000 }, { "88200", 88200 },
    { "96000", 96000 }, { "176400", 176400 }, { "192000", 192000 },
    { "0", 0 }, { "8", 8000 }, { "11.025", 11025 }, { "12", 12000 }, { "16", 16000 }, { "22.05", 22050 },
    { "24", 24000 }, { "32", 32000 }, { "44.1", 44100 }, { "48", 48000 }, { "88.2", 88200 }, { "96", 96000 },
    { "176.4", 176400 }, { "192", 192000 },
    { 0 },
};

static const hb_choice_t namings[] = {
    { "off", HB_NAME_NO_TRACKS }, { "unnamed", HB_NAME_UNNAMED_TRACKS }, { "all", HB_NAME_ALL_TRACKS },
    { "none", HB_NAME_NO_TRACKS },
    { 0 },
};
// clang-format on

static const hb_audio_keys_t job_keys = { "Encoder", "Bitrate", "Mixdown", "Samplerate", "Gain", &hb_job_tuning_keys };

hb_auto_naming_t hb_field_auto_naming(const hb_fields_t *fields, const char *key)
{
    return hb_field_choice(fields, key, namings, HB_NAME_NO_TRACKS);
}

hb_audio_codec_t hb_field_audio_codec(const hb_fields_t *fields, const char *key, hb_audio_codec_t fallback)
{
    return hb_field_choice(fields, key, codecs, (int)fallback);
}

/* A name, or HandBrake's number for one kind of copy or for several ORed together. */
static unsigned read_copy_flags(const hb_fields_t *item, const char *key)
{
    const json_t *list = json_object_get(item->object, key);
    const json_t *value = json_is_array(list) ? json_array_get(list, (size_t)item->item - 1) : list;
    if (!json_is_number(value) && isnan(hb_parse_number(json_string_value(value))))
        return COPY_FLAGS(hb_field_choice(item, key, copyable, 0));

    const int mask = hb_field_int(item, key, 0, INT_MAX, 0);
    unsigned flags = 0;
    for (const hb_choice_t *choice = encoders; choice->name; choice++) {
        const long long number = strtoll(choice->name, NULL, 10);
        if (number && choice->value > 0 && choice->value != COPY(COPY_ANY) && (mask & number) == number)
            flags |= COPY_FLAGS(choice->value);
    }
    return flags;
}

hb_copy_policy_t hb_copy_policy_read(const hb_fields_t *fields, const char *mask_key, const char *fallback_key)
{
    hb_copy_policy_t policy = { .mask = hb_field_present(fields, mask_key) ? 0 : COPY_ANY };
    for (int i = 0; i < hb_field_length(fields, mask_key); i++) {
        hb_fields_t item = hb_fields_at(fields, i);
        policy.mask |= read_copy_flags(&item, mask_key);
    }
    /* "none", which is 0 or -1 as a number, would lose the sound in silence. */
    if (!hb_field_is(fields, fallback_key, "none") && !hb_field_is(fields, fallback_key, "0") &&
        !hb_field_is(fields, fallback_key, "-1"))
        policy.fallback = hb_field_audio_codec(fields, fallback_key, HB_AUDIO_AAC);
    return policy;
}

static int read_bitrate(const hb_fields_t *fields, const char *key, int fallback)
{
    /* HandBrake's front-ends write 0 or -1 for none. */
    if (hb_field_is(fields, key, "auto") || hb_field_is(fields, key, "0") || hb_field_is(fields, key, "-1"))
        return 0;
    return hb_field_int(fields, key, MIN_BITRATE_KBPS, MAX_BITRATE_KBPS, fallback);
}

static const char *const he_aac_names[] = { "fdk_haac", "ca_haac", "32768", "8388608", NULL };
static const char *const apple_aac_names[] = { "ca_aac", "ca_haac", "16384", "32768", NULL };

static bool names_any(const hb_fields_t *fields, const char *key, const char *const *names)
{
    while (*names && !hb_field_is(fields, key, *names))
        names++;
    return *names != NULL;
}

hb_audio_wish_t hb_audio_wish_read(const hb_fields_t *fields, const hb_audio_keys_t *keys, hb_audio_wish_t base)
{
    hb_audio_wish_t wish = { .encoder = hb_field_choice(fields, keys->encoder, encoders, base.encoder) };
    if (wish.encoder != base.encoder && COPY_FLAGS(wish.encoder))
        base.mix = 0;
    wish.mix = hb_field_choice(fields, keys->mixdown, mixdowns, base.mix);

    /* A bit rate suits only the codec and the channels that it was chosen for. */
    bool same_sound = wish.encoder == base.encoder && (uint8_t)wish.mix == (uint8_t)base.mix;
    wish.bitrate_kbps = read_bitrate(fields, keys->bitrate, same_sound ? base.bitrate_kbps : 0);
    wish.sample_rate = hb_field_choice(fields, keys->sample_rate, sample_rates, base.sample_rate);
    wish.gain_db = hb_field_real(fields, keys->gain, -MAX_GAIN_DB, MAX_GAIN_DB, base.gain_db);
    wish.wants_he_aac =
        hb_field_present(fields, keys->encoder) ? names_any(fields, keys->encoder, he_aac_names) : base.wants_he_aac;

    /* Each encoder has scales of its own. */
    base.tuning.by_quality &= wish.encoder == base.encoder && !hb_field_present(fields, keys->bitrate);
    base.tuning.sets_compression &= wish.encoder == base.encoder;
    const bool is_apples = names_any(fields, keys->encoder, apple_aac_names);
    wish.tuning =
        hb_audio_tuning_read(fields, keys->tuning, is_apples ? HB_AUDIO_NO_OUTPUT : wish.encoder, base.tuning);
    wish.lost_quality = is_apples ? wish.tuning.by_quality : base.lost_quality && same_sound && !wish.tuning.by_quality;
    wish.tuning.by_quality &= !is_apples;
    return wish;
}

json_t *hb_audio_wish_json(const hb_audio_wish_t *wish, const hb_audio_keys_t *keys)
{
    json_t *entry = json_pack("{ss si ss ss sf}", keys->encoder, hb_choice_name(encoders, wish->encoder), keys->bitrate,
                              wish->bitrate_kbps ? wish->bitrate_kbps : -1, keys->mixdown,
                              hb_choice_name(mixdowns, wish->mix ? wish->mix : MAX_CHANNELS), keys->sample_rate,
                              hb_choice_name(sample_rates, wish->sample_rate), keys->gain, wish->gain_db);
    return hb_audio_tuning_json(entry, keys->tuning, &wish->tuning);
}

bool hb_audio_wish_uses_mask(const hb_audio_wish_t *wish)
{
    return wish->encoder == COPY(COPY_ANY);
}

/* Who asks for a copy of one codec wants that codec, if we can encode it. */
static hb_audio_codec_t fallback_for(unsigned flags, const hb_copy_policy_t *policy)
{
    switch (policy->fallback_always ? 0 : flags) {
    case HB_COPY_AAC:
        return HB_AUDIO_AAC;
    case HB_COPY_AC3:
        return HB_AUDIO_AC3;
    case HB_COPY_EAC3:
        return HB_AUDIO_EAC3;
    case HB_COPY_MP3:
        return HB_AUDIO_MP3;
    case HB_COPY_OPUS:
        return HB_AUDIO_OPUS;
    case HB_COPY_FLAC:
        return HB_AUDIO_FLAC24;
    case HB_COPY_ALAC:
        return HB_AUDIO_ALAC24;
    default:
        return policy->fallback;
    }
}

static int most_channels(hb_audio_codec_t codec)
{
    if (codec == HB_AUDIO_MP3)
        return 2;
    return codec == HB_AUDIO_AC3 || codec == HB_AUDIO_EAC3 ? 6 : MAX_CHANNELS;
}

hb_job_audio_t hb_audio_wish_settle(const hb_audio_wish_t *wish, const hb_copy_policy_t *policy)
{
    unsigned flags = COPY_FLAGS(wish->encoder);
    hb_audio_codec_t codec = flags ? fallback_for(flags, policy) : (hb_audio_codec_t)wish->encoder;
    int channels = wish->mix ? (uint8_t)wish->mix : MAX_CHANNELS;
    if (wish->wants_he_aac)
        hb_log(HB_LOG_WARNING, "there is no HE-AAC encoder, so the sound is AAC-LC; at low bit rates opus does better");
    if (wish->lost_quality)
        hb_log(HB_LOG_WARNING,
               "a quality on the scale of Apple's AAC encoder means nothing to ours, so a bit rate is used");
    return (hb_job_audio_t){
        .copy_mask = flags == COPY_ANY ? policy->mask : flags,
        .codec = codec,
        .bitrate_kbps = wish->bitrate_kbps,
        .mixdown = wish->mix >> 8,
        .max_channels = HB_MIN(channels, most_channels(codec)),
        .sample_rate = wish->sample_rate,
        .gain_db = wish->gain_db,
        .tuning = hb_audio_tuning_for(wish->tuning, codec, hb_choice_name(codecs, (int)codec)),
    };
}

void hb_audio_wish_check(const hb_fields_t *fields, const char *key, const hb_audio_wish_t *wish, hb_mux_t mux)
{
    if (wish->encoder != HB_AUDIO_NO_OUTPUT && !COPY_FLAGS(wish->encoder) && !hb_audio_codec_fits(wish->encoder, mux))
        hb_field_reject(fields, key, "%s cannot hold %s; choose %s, or MKV", hb_mux_title(mux),
                        hb_choice_name(codecs, wish->encoder),
                        mux == HB_MUX_WEBM ? "opus or vorbis" : "av_aac or opus");
}

static void read_entry(const hb_fields_t *entry, hb_copy_policy_t policy, hb_job_t *job)
{
    hb_field_require(entry, "Track");
    policy.fallback_always = hb_field_present(entry, "FallbackEncoder");
    policy.fallback = hb_field_audio_codec(entry, "FallbackEncoder", policy.fallback);

    hb_audio_wish_t wish = hb_audio_wish_read(entry, &job_keys, (hb_audio_wish_t){ 0 });
    if (wish.encoder == HB_AUDIO_NO_OUTPUT)
        return;
    hb_job_audio_t *audio = &job->audio[job->audio_count++];
    hb_audio_wish_check(entry, job_keys.encoder, &wish, job->mux);
    *audio = hb_audio_wish_settle(&wish, &policy);
    hb_audio_make_fit(audio, policy.fallback, job->mux);
    audio->track = hb_field_int(entry, "Track", 0, HB_MAX_TRACK, 0);
    audio->name = hb_fields_keep(entry, hb_field_text(entry, "Name", NULL));
    audio->drops_name = !hb_field_bool(entry, "KeepName", true);
    audio->naming = hb_field_auto_naming(entry, "AutomaticName");
}

void hb_audio_job_read(const hb_fields_t *audio, hb_job_t *job)
{
    hb_copy_policy_t policy = hb_copy_policy_read(audio, "CopyMask", "FallbackEncoder");
    int count = hb_field_count(audio, "AudioList");
    job->audio = hb_fields_allocate(audio, count, sizeof *job->audio);
    for (int i = 0; job->audio && i < count; i++) {
        hb_fields_t entry = hb_field_item(audio, "AudioList", i);
        read_entry(&entry, policy, job);
    }
}

static bool copies_several(const hb_job_audio_t *audio)
{
    return (audio->copy_mask & (audio->copy_mask - 1)) != 0;
}

static json_t *entry_json(const hb_job_audio_t *audio)
{
    const char *codec = hb_choice_name(codecs, (int)audio->codec);
    const char *copy = copies_several(audio) ? "copy" : hb_choice_name(encoders, COPY((int)audio->copy_mask));
    json_t *entry = json_pack(
        "{si ss ss* si ss si sf ss*}", "Track", audio->track, job_keys.encoder, audio->copy_mask ? copy : codec,
        "FallbackEncoder", audio->copy_mask ? codec : NULL, job_keys.bitrate, audio->bitrate_kbps, job_keys.mixdown,
        hb_choice_name(mixdowns, MIX((int)audio->mixdown, audio->max_channels)), job_keys.sample_rate,
        audio->sample_rate, job_keys.gain, audio->gain_db, "Name", audio->name);
    if (audio->drops_name)
        entry = hb_json_with(entry, "KeepName", json_false());
    if (audio->naming)
        entry = hb_json_with(entry, "AutomaticName", json_string(hb_choice_name(namings, (int)audio->naming)));
    return hb_audio_tuning_json(entry, job_keys.tuning, &audio->tuning);
}

json_t *hb_copy_mask_json(unsigned mask)
{
    json_t *names = json_array();
    for (int flag = 1; flag <= HB_COPY_PCM; flag *= 2) {
        if (mask & (unsigned)flag)
            names = hb_json_append(names, json_string(hb_choice_name(encoders, COPY(flag))));
    }
    return names;
}

json_t *hb_audio_job_json(const hb_job_t *job)
{
    json_t *object = json_object(), *list = json_array();
    for (int i = 0; i < job->audio_count; i++) {
        const hb_job_audio_t *audio = &job->audio[i];
        list = hb_json_append(list, entry_json(audio));
        /* Every plain "copy" of a job has the same mask. */
        if (copies_several(audio)) {
            object = hb_json_with(object, "CopyMask", hb_copy_mask_json(audio->copy_mask));
            object = hb_json_with(object, "FallbackEncoder", json_string(hb_choice_name(codecs, (int)audio->codec)));
        }
    }
    return hb_json_with(object, "AudioList", list);
}
