/* The video encoders that a job may name, and the settings that each takes. Presets, jobs and menus all read this. */
#ifndef HB_JOB_VIDEO_ENCODERS_H
#define HB_JOB_VIDEO_ENCODERS_H

#include <stdbool.h>

typedef enum hb_mux {
    HB_MUX_MP4,
    HB_MUX_MKV,
    HB_MUX_WEBM,
} hb_mux_t;

typedef enum hb_video_library {
    HB_VIDEO_X264,
    HB_VIDEO_X265,
    HB_VIDEO_SVT_AV1,
    HB_VIDEO_VP9,
} hb_video_library_t;

/* What an encoder's depths share. Each list ends with NULL, or is NULL if the library has no such setting. */
typedef struct hb_video_family {
    hb_video_library_t library;
    unsigned containers; /* 1 << each hb_mux_t that holds its stream. */
    const char *const *presets, *const *tunes;
    const char *const *levels; /* The first is "auto". */
    const char *default_preset;
    const char *const *later_presets, *const *later_tunes; /* Of HandBrake after 1.6: accepted, but not offered. */
    const char *quality_name;
    double worst_quality, quality_step; /* A lower number is better. */
    bool has_two_passes;
    bool codes_fields; /* It can keep a picture interlaced. */
    bool takes_nv12;
    /* Opening one rebuilds tables of the whole process, for its own preset and size, under any that is running. */
    bool runs_alone;
} hb_video_family_t;

typedef struct hb_video_encoder {
    const char *name;               /* For -e, presets and jobs. */
    const char *title, *long_title; /* For menus. */
    int number;                     /* HandBrake 1.6's. */
    int other_number;               /* An earlier or later release's; 0 if none differs. */
    int depth;
    double best_quality;
    const char *const *profiles; /* The first is "auto". NULL if it has none. */
    const hb_video_family_t *family;
} hb_video_encoder_t;

/* In the order of HandBrake's menu. It ends with a NULL name. */
extern const hb_video_encoder_t hb_video_encoders[];

/* NULL if there is none. A name matches in any case. */
const hb_video_encoder_t *hb_video_encoder_named(const char *name);
const hb_video_encoder_t *hb_video_encoder_numbered(int number);

static inline bool hb_video_encoder_fits(const hb_video_encoder_t *encoder, hb_mux_t mux)
{
    return encoder->family->containers & 1U << mux;
}

/* "MP4", "MKV" or "WebM". */
const char *hb_mux_title(hb_mux_t mux);

#endif
