/* What a front-end can offer: encoders, containers, rates and filters. Names, signatures and layouts are HandBrake's.
 * Every function is thread-safe and needs no set-up. What comes back as const is static. */
#ifndef HANDBRAKE_MENU_H
#define HANDBRAKE_MENU_H

#include <handbrake/constants.h>
#include <handbrake/status.h>

#include <stdint.h>

/* Throughout, `name` is for people and `short_name` for presets, jobs and the command line. */
typedef struct hb_encoder_s {
    const char *name;
    const char *short_name;
    const char *long_name;
    int codec;  /* HB_VCODEC_ or HB_ACODEC_. */
    int muxers; /* The HB_MUX_ flags of the containers that take it. */
} hb_encoder_t;

typedef struct hb_container_s {
    const char *name;
    const char *short_name;
    const char *long_name;
    const char *default_extension; /* Without a dot. */
    int format;                    /* HB_MUX_. */
} hb_container_t;

typedef struct hb_mixdown_s {
    const char *name;
    const char *short_name;
    int amixdown; /* HB_AMIXDOWN_. */
} hb_mixdown_t;

typedef struct hb_rate_s {
    const char *name; /* Starts with the number that a preset takes. */
    int rate;         /* Video: a frame's length in ticks of 27 MHz. Audio: hertz, or kbit/s. */
} hb_rate_t;

/* Each gives the first entry for NULL, and NULL after the last. */
HB_API const hb_encoder_t *hb_video_encoder_get_next(const hb_encoder_t *last);
HB_API const hb_encoder_t *hb_audio_encoder_get_next(const hb_encoder_t *last);
HB_API const hb_container_t *hb_container_get_next(const hb_container_t *last);
HB_API const hb_mixdown_t *hb_mixdown_get_next(const hb_mixdown_t *last);
HB_API const hb_rate_t *hb_video_framerate_get_next(const hb_rate_t *last);
HB_API const hb_rate_t *hb_audio_samplerate_get_next(const hb_rate_t *last);
HB_API const hb_rate_t *hb_audio_bitrate_get_next(const hb_rate_t *last);

/* The number for either name, in any case; the _INVALID constant if there is none. */
HB_API int hb_video_encoder_get_from_name(const char *name);
HB_API int hb_audio_encoder_get_from_name(const char *name);
HB_API int hb_container_get_from_name(const char *name);

/* Lists that end with NULL; NULL if the encoder has no such setting, or is not on the menu. */
HB_API const char *const *hb_video_encoder_get_presets(int encoder);
HB_API const char *const *hb_video_encoder_get_tunes(int encoder);
HB_API const char *const *hb_video_encoder_get_profiles(int encoder);
HB_API const char *const *hb_video_encoder_get_levels(int encoder);

/* The range and step of constant quality. *direction is 1 if lower is better. Zeros if it is not on the menu. */
HB_API void hb_video_quality_get_limits(uint32_t codec, float *low, float *high, float *granularity, int *direction);

/* The filter calls take an HB_FILTER_ constant. They give NULL for any other number, or if memory ran out, and
 * otherwise text to release with free().
 *
 * These two give [ { "index": 0, "name": "Light", "short_name": "light" } ], which may be empty. */
HB_API char *hb_filter_get_presets_json(int filter_id);
HB_API char *hb_filter_get_tunes_json(int filter_id);

/* The keys of a custom string, ending with NULL. Release them with hb_str_vfree(), which also takes NULL. */
HB_API char **hb_filter_get_keys(int filter_id);
HB_API void hb_str_vfree(char **strv);

/* The "Settings" of an entry in a job's FilterList. `custom` ("key=value:key=value") is read if `preset` is "custom" or
 * NULL. A NULL `tune` is the default, and the preset "off" gives { "disable": true }. NULL too if a name or value is
 * wrong; the error handler of handle.h is told which. */
HB_API char *hb_generate_filter_settings_json(int filter_id, const char *preset, const char *tune, const char *custom);

#endif
