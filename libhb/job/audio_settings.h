/* The settings of an audio output, in presets and jobs. */
#ifndef HB_JOB_AUDIO_SETTINGS_H
#define HB_JOB_AUDIO_SETTINGS_H

#include "libhb/job/audio_tuning.h"

/* The encoder "none". */
#define HB_AUDIO_NO_OUTPUT 0xff

typedef struct hb_audio_keys {
    const char *encoder, *bitrate, *mixdown, *sample_rate, *gain;
    const hb_audio_tuning_keys_t *tuning;
} hb_audio_keys_t;

/* An output as it was asked for. But for the encoder, 0 leaves the choice open. */
typedef struct hb_audio_wish {
    int encoder; /* An hb_audio_codec_t, HB_AUDIO_NO_OUTPUT, or HB_COPY_ flags from bit 8. */
    int mix;     /* The channels, and an hb_downmix_t from bit 8. */
    int bitrate_kbps, sample_rate;
    double gain_db;
    hb_audio_tuning_t tuning;
    bool wants_he_aac; /* Which we cannot encode. */
    bool lost_quality; /* It was on the scale of Apple's encoder. */
} hb_audio_wish_t;

/* What the encoder "copy" means. */
typedef struct hb_copy_policy {
    unsigned mask;
    hb_audio_codec_t fallback;
    bool fallback_always; /* For "copy:ac3" and the like too, which otherwise fall back to their own codec. */
} hb_copy_policy_t;

hb_auto_naming_t hb_field_auto_naming(const hb_fields_t *fields, const char *key);
hb_audio_codec_t hb_field_audio_codec(const hb_fields_t *fields, const char *key, hb_audio_codec_t fallback);
hb_copy_policy_t hb_copy_policy_read(const hb_fields_t *fields, const char *mask_key, const char *fallback_key);
json_t *hb_copy_mask_json(unsigned mask);

/* What is absent comes from `base`, if it still suits. */
hb_audio_wish_t hb_audio_wish_read(const hb_fields_t *fields, const hb_audio_keys_t *keys, hb_audio_wish_t base);

/* An entry from which that reads the same wish, whatever the base. */
json_t *hb_audio_wish_json(const hb_audio_wish_t *wish, const hb_audio_keys_t *keys);

/* Whether it is a plain "copy". */
bool hb_audio_wish_uses_mask(const hb_audio_wish_t *wish);

/* Rejects an encoder, found under `key`, that the container cannot hold. A copy has its fallback. */
void hb_audio_wish_check(const hb_fields_t *fields, const char *key, const hb_audio_wish_t *wish, hb_mux_t mux);

/* All but the track and the name. Warns of what cannot be had. Not for HB_AUDIO_NO_OUTPUT. */
hb_job_audio_t hb_audio_wish_settle(const hb_audio_wish_t *wish, const hb_copy_policy_t *policy);

/* A job's "Audio" object. */
void hb_audio_job_read(const hb_fields_t *audio, hb_job_t *job);
json_t *hb_audio_job_json(const hb_job_t *job);

#endif
