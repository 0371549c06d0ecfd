/* Each filter is described once, as data. Presets, jobs and menus are all read and written from that. */
#ifndef HB_JOB_FILTER_SPEC_H
#define HB_JOB_FILTER_SPEC_H

#include "libhb/job/fields.h"
#include "libhb/job/filters.h"

#include <stddef.h>

/* A list of keys ends with a NULL name. */
typedef struct hb_filter_key {
    const char *name;
    enum {
        HB_KEY_INT,
        HB_KEY_ODD, /* As in HandBrake, an even number drops by one. */
        HB_KEY_REAL,
        HB_KEY_CHOICE,
        HB_KEY_SIZE,  /* Two odd numbers: NAME sets both, NAME-x and NAME-y one each. */
        HB_KEY_INERT, /* Checked, as a choice if it has any, and then dropped: it tunes code that we do not have. */
        HB_KEY_OWN,   /* Left to the filter's read() and write(). */
    } type;
    size_t offset; /* In the filter's settings. */
    double low, high, fallback;
    const hb_choice_t *choices;
    size_t stride; /* If not 0, the key comes as y-NAME, cb-NAME and cr-NAME, each falling back on the one before. */
} hb_filter_key_t;

/* The keys of a preset that hold a filter. Any may be NULL. */
typedef struct hb_filter_slot {
    const char *selector; /* Names one filter of a family. */
    const char *preset, *tune, *custom;
} hb_filter_slot_t;

typedef struct hb_filter_spec {
    const char *name;
    int id;        /* HandBrake 1.6's; from 1001 for those that it lacks. */
    size_t offset; /* Of its settings in hb_filters_t. They start with `on`. */
    const hb_filter_slot_t *slot;

    const hb_filter_key_t *keys;
    bool chroma_only; /* There are no y- keys. */
    void (*read)(const hb_fields_t *fields, void *settings);
    json_t *(*write)(json_t *object, const void *settings);

    /* Names, ending with NULL; an alias is a later name for the same value. The first tune is the default. */
    const hb_choice_t *presets, *tunes;
    int default_preset;
    /* Changes the keys' fallbacks into a preset's settings. NULL if there is no difference. */
    void (*apply_preset)(void *settings, int preset, int tune);
} hb_filter_spec_t;

extern const hb_filter_spec_t hb_detelecine_spec, hb_comb_detect_spec, hb_decomb_spec, hb_yadif_spec, hb_bwdif_spec;
extern const hb_filter_spec_t hb_deblock_spec, hb_hqdn3d_spec, hb_nlmeans_spec;
extern const hb_filter_spec_t hb_chroma_smooth_spec, hb_lapsharp_spec, hb_unsharp_spec, hb_blur_spec;
extern const hb_filter_spec_t hb_colorspace_spec, hb_lut_spec, hb_stretch_contrast_spec, hb_grayscale_spec;
extern const hb_filter_spec_t hb_rotate_spec, hb_pad_spec;

/* In the order in which they run. It ends with NULL. */
extern const hb_filter_spec_t *const hb_filter_specs[];

/* NULL if there is none. */
const hb_filter_spec_t *hb_filter_spec_for(int id);

bool hb_filter_is_on(const hb_filter_spec_t *spec, const hb_filters_t *filters);

/* Switches the filter on with the keys of `fields`, unless they say disable=1. */
void hb_filter_read(const hb_filter_spec_t *spec, const hb_fields_t *fields, hb_filters_t *filters);

/* Switches the filter on with values from its lists of presets and tunes. */
void hb_filter_apply_preset(const hb_filter_spec_t *spec, const hb_fields_t *fields, int preset, int tune,
                            hb_filters_t *filters);

/* What hb_filter_read() gives the same settings for; NULL if memory ran out. */
json_t *hb_filter_json(const hb_filter_spec_t *spec, const hb_filters_t *filters);

/* Every key as it is spelled. It points into itself. */
#define HB_MAX_FILTER_KEYS 31
typedef struct hb_filter_key_names {
    const char *list[HB_MAX_FILTER_KEYS + 1]; /* Ends with NULL. */
    char text[HB_MAX_FILTER_KEYS][24];
} hb_filter_key_names_t;

void hb_filter_key_names(const hb_filter_spec_t *spec, hb_filter_key_names_t *names);

#endif
