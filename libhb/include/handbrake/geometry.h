/* The size that a picture comes out at, by the rules that presets follow. Names and layouts are HandBrake 1.6.1's.
 * Both functions are thread-safe, and tell the error handler of handle.h if they fail. */
#ifndef HANDBRAKE_GEOMETRY_H
#define HANDBRAKE_GEOMETRY_H

#include <handbrake/status.h>

typedef struct hb_rational_s {
    int num, den;
} hb_rational_t;

typedef struct hb_geometry_s {
    int width, height;
    hb_rational_t par; /* The shape of a pixel. */
} hb_geometry_t;

typedef enum {
    HB_ANAMORPHIC_NONE = 0,   /* Square pixels. */
    HB_ANAMORPHIC_STRICT = 1, /* The cropped source's size and pixels, whatever else is asked. */
    HB_ANAMORPHIC_LOOSE = 2,  /* Close to the source's pixels. */
    HB_ANAMORPHIC_CUSTOM = 3, /* The given pixels, or display width. */
    HB_ANAMORPHIC_AUTO = 4,   /* Each side as asked, and pixels that make up for it. */
} hb_anamorphic_mode_t;

#define HB_GEO_SCALE_UP   0x01 /* The result may be larger than the cropped source. */
#define HB_GEO_SCALE_BEST 0x02 /* It is as large as it may be, whatever size is asked. */

#define HB_KEEP_WIDTH          0x01
#define HB_KEEP_HEIGHT         0x02 /* The width follows from the height, rather than the other way. */
#define HB_KEEP_DISPLAY_ASPECT 0x04
#define HB_KEEP_DISPLAY_WIDTH  0x08 /* With HB_ANAMORPHIC_CUSTOM, displayWidth decides the pixels. */
#define HB_KEEP_PAD            0x10 /* The bars count towards the largest size. */

/* A size of 0 is not given. */
typedef struct hb_geometry_settings_s {
    int mode;    /* HB_ANAMORPHIC_. */
    int flags;   /* HB_GEO_. */
    int keep;    /* HB_KEEP_. */
    int itu_par; /* A DVD's pixels are taken to have the ITU's shape. */
    int modulus;
    int crop[4], pad[4]; /* Top, bottom, left, right. */
    int maxWidth, maxHeight;
    int displayWidth, displayHeight;
    hb_geometry_t geometry; /* What is asked for. */
} hb_geometry_settings_t;

/* The result is without the bars, and all zeros on failure. The other two arguments are only read. */
HB_API void hb_set_anamorphic_size2(hb_geometry_t *src_geo, hb_geometry_settings_t *geo, hb_geometry_t *result);

/* The same in JSON. NULL on failure; release the text with free().
 *
 *   in   { "SourceGeometry": GEOMETRY,
 *          "DestSettings": { "Geometry": GEOMETRY, "AnamorphicMode": 4, "Flags": 0, "Keep": 4, "ItuPAR": false,
 *                            "Modulus": 2, "MaxWidth": 0, "MaxHeight": 0, "DisplayWidth": 0, "DisplayHeight": 0,
 *                            "Crop": [0, 0, 0, 0], "Pad": [0, 0, 0, 0] } }
 *   out  GEOMETRY, which is { "Width": 1920, "Height": 1080, "PAR": { "Num": 1, "Den": 1 } } */
HB_API char *hb_set_anamorphic_size_json(const char *json_param);

#endif
