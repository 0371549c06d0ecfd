/* The finer settings of an audio output: quality, compression, DRC, the level of the mix and dither. */
#ifndef HB_JOB_AUDIO_TUNING_H
#define HB_JOB_AUDIO_TUNING_H

#include "libhb/job/fields.h"
#include "libhb/job/job.h"

typedef struct hb_audio_tuning_keys {
    const char *quality, *compression, *drc, *normalize, *dither;
    const char *quality_switch; /* Optional: `quality` counts only if this is set. */
} hb_audio_tuning_keys_t;

extern const hb_audio_tuning_keys_t hb_job_tuning_keys;

/* What is absent comes from `base`. Values are checked against the range of `codec`, if it has one. */
hb_audio_tuning_t hb_audio_tuning_read(const hb_fields_t *fields, const hb_audio_tuning_keys_t *keys, int codec,
                                       hb_audio_tuning_t base);

/* Drops what the encoder, which is called `name`, has no use for, with a warning. */
hb_audio_tuning_t hb_audio_tuning_for(hb_audio_tuning_t tuning, hb_audio_codec_t codec, const char *name);

/* Adds the settings to an entry of an AudioList. */
json_t *hb_audio_tuning_json(json_t *entry, const hb_audio_tuning_keys_t *keys, const hb_audio_tuning_t *tuning);

#endif
