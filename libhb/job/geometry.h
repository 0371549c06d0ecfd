/* The size and pixel aspect of the output, by HandBrake's rules. docs/cli.md states them. */
#ifndef HB_JOB_GEOMETRY_H
#define HB_JOB_GEOMETRY_H

#include "libhb/job/job.h"

/* No side comes out shorter. */
#define HB_MIN_SIDE 32

/* H.264 stores each term of a pixel aspect in 16 bits. */
#define HB_MAX_SAR_TERM 65535

typedef struct hb_dimensions {
    int width, height;
    AVRational sar;
} hb_dimensions_t;

typedef enum hb_anamorphic {
    HB_PAR_AUTO,   /* Sides are chosen apart, and the pixel aspect makes up for it. */
    HB_PAR_NONE,   /* Square pixels. */
    HB_PAR_LOOSE,  /* Close to the source's pixel aspect. */
    HB_PAR_CUSTOM, /* The given pixel aspect or display width. */
    HB_PAR_STRICT, /* Loose, at the size of the source whatever size is asked for. */
} hb_anamorphic_t;

/* A size of 0 is not given. */
typedef struct hb_geometry_rules {
    hb_anamorphic_t anamorphic;
    int width, height;
    int max_width, max_height;
    int modulus; /* Even. */
    bool use_maximum_size, allow_upscaling, keep_display_aspect;
    bool itu_par;      /* The pixels of a DVD are those of ITU-R BT.601, which are a little wider than it says. */
    AVRational sar;    /* For HB_PAR_CUSTOM, */
    int display_width; /* unless this is given and the display aspect is not kept. */
} hb_geometry_rules_t;

/* The pixel aspect nearest num:den whose terms are at most HB_MAX_SAR_TERM. */
AVRational hb_sar_storable(int64_t num, int64_t den);

/* The same cut, of a picture that has been turned. */
hb_crop_t hb_crop_turned(hb_crop_t crop, hb_orientation_t turn);

/* HB_ERR_INVALID unless the crop leaves some of the picture. */
hb_status_t hb_crop_check(hb_crop_t crop, int width, int height, hb_error_t *error);

/* HB_ERR_INVALID if the crop leaves nothing, or a side would be longer than HB_MAX_SIDE. */
hb_status_t hb_geometry_fit(const hb_dimensions_t *source, hb_crop_t crop, const hb_geometry_rules_t *rules,
                            hb_dimensions_t *output, hb_error_t *error);

#endif
