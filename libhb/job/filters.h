/* The settings of a job's filters, as the user gave them, in the order in which they run. docs/filters.md says what
 * they mean. Each is checked; the rest of a filter counts only if it is `on`. Arrays of three are Y, Cb and Cr. */
#ifndef HB_JOB_FILTERS_H
#define HB_JOB_FILTERS_H

#include "kernels/lapsharp/lapsharp.h"
#include "libhb/buffer/color.h"

typedef struct hb_detelecine_settings {
    bool on;
    int skip_left, skip_right, skip_top, skip_bottom;
    int strict_breaks, plane;
    int parity; /* -1 follows the source; 0 is top field first, 1 bottom. */
} hb_detelecine_settings_t;

typedef struct hb_comb_settings {
    bool on;
    int mode, spatial_metric, motion_thresh, spatial_thresh, filter_mode, block_thresh, block_width, block_height;
} hb_comb_settings_t;

enum {
    HB_DECOMB_YADIF = 1,
    HB_DECOMB_BLEND = 2,
    HB_DECOMB_CUBIC = 4,
    HB_DECOMB_EEDI2 = 8,
    HB_DECOMB_BOB = 16,
    HB_DECOMB_SELECTIVE = 32,
};

typedef struct hb_decomb_settings {
    bool on;
    int mode; /* HB_DECOMB_ flags. */
    int parity;
} hb_decomb_settings_t;

enum {
    HB_YADIF_ENABLE = 1,
    HB_YADIF_SPATIAL = 2,
    HB_YADIF_BOB = 4,
    HB_YADIF_SELECTIVE = 8,
};

/* For yadif and bwdif. */
typedef struct hb_yadif_settings {
    bool on;
    int mode; /* HB_YADIF_ flags. */
    int parity;
} hb_yadif_settings_t;

typedef struct hb_deblock_settings {
    bool on;
    int strong; /* 0 or 1. */
    int thresh, blocksize;
} hb_deblock_settings_t;

typedef struct hb_hqdn3d_settings {
    bool on;
    double spatial[3], temporal[3];
} hb_hqdn3d_settings_t;

typedef struct hb_nlmeans_settings {
    bool on;
    struct {
        double strength, origin_tune;
        int patch_size, range; /* Odd: the sides of the patch and of the search window. */
        int frame_count;
    } component[3];
} hb_nlmeans_settings_t;

/* For unsharp, and for chroma-smooth, whose luma has strength 0. */
typedef struct hb_mask_settings {
    bool on;
    struct {
        double strength;
        int size_x, size_y; /* Odd. */
    } component[3];
} hb_mask_settings_t;

/* Of the upright source: the turn, clockwise, and the mirror. Crop and size speak of the result. */
typedef struct hb_rotate_settings {
    bool on;
    int angle, hflip;
} hb_rotate_settings_t;

typedef struct hb_lapsharp_settings {
    bool on;
    struct {
        double strength;
        int kernel; /* An hb_laplacian_t. */
    } component[3];
} hb_lapsharp_settings_t;

typedef struct hb_region {
    int x, y, width, height;
} hb_region_t;

typedef struct hb_blur_settings {
    bool on;
    double sigma_x, sigma_y; /* In luma samples of the output. */
    hb_region_t region;      /* Of the picture that the crop is taken from; a width of 0 stands for all of it. */
} hb_blur_settings_t;

typedef struct hb_stretch_settings {
    bool on;
    double clip; /* The percentage of luma samples that is ignored at each end. */
    int window;  /* In frames. */
    double max_gain;
} hb_stretch_settings_t;

typedef struct hb_grayscale_settings {
    bool on;
} hb_grayscale_settings_t;

#define HB_PAD_BLUR (-1)

/* The bars around the scaled picture. Each is even. */
typedef struct hb_pad_settings {
    bool on;
    int top, bottom, left, right;
    int color;         /* 0xRRGGBB, or HB_PAD_BLUR. */
    hb_region_t asked; /* For hb_pad_fit(): the padded size, or 0, and the picture's corner in it, or -1. */
} hb_pad_settings_t;

typedef enum hb_tonemap {
    HB_TONEMAP_AUTO, /* The curve that a job without this filter gets. */
    HB_TONEMAP_NONE,
    HB_TONEMAP_CLIP,
    HB_TONEMAP_LINEAR,
    HB_TONEMAP_GAMMA,
    HB_TONEMAP_REINHARD,
    HB_TONEMAP_HABLE,
    HB_TONEMAP_MOBIUS,
} hb_tonemap_t;

typedef struct hb_colorspace_settings {
    bool on;
    int primaries, transfer, matrix, range; /* FFmpeg's numbers; an unspecified one is left as it would be. */
    int tonemap;                            /* An hb_tonemap_t. */
    double param;                           /* 0 takes the curve's own. */
    double desat;
} hb_colorspace_settings_t;

typedef struct hb_lut_settings {
    bool on;
    char *file; /* A .cube file. */
} hb_lut_settings_t;

typedef struct hb_filters {
    hb_detelecine_settings_t detelecine;
    hb_comb_settings_t comb_detect;
    hb_decomb_settings_t decomb; /* At most one of these three is on. */
    hb_yadif_settings_t yadif, bwdif;
    hb_deblock_settings_t deblock;
    hb_hqdn3d_settings_t hqdn3d;
    hb_nlmeans_settings_t nlmeans;
    hb_mask_settings_t chroma_smooth;
    hb_rotate_settings_t rotate;
    /* Crop and scale come here. */
    hb_colorspace_settings_t colorspace;
    hb_lut_settings_t lut;
    hb_lapsharp_settings_t lapsharp;
    hb_mask_settings_t unsharp;
    hb_blur_settings_t blur;
    hb_stretch_settings_t stretch_contrast;
    hb_grayscale_settings_t grayscale;
    hb_pad_settings_t pad;
} hb_filters_t;

#endif
