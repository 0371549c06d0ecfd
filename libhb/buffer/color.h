/* What a picture's samples mean. */
#ifndef HB_BUFFER_COLOR_H
#define HB_BUFFER_COLOR_H

#include <libavutil/frame.h>
#include <libavutil/mastering_display_metadata.h>
#include <libavutil/pixfmt.h>

#include <stdbool.h>

typedef struct hb_colorimetry {
    enum AVColorPrimaries primaries;
    enum AVColorTransferCharacteristic transfer;
    enum AVColorSpace matrix;
    enum AVColorRange range;
    enum AVChromaLocation chroma_location;
} hb_colorimetry_t;

/* How an HDR picture was graded. The has_ flags and zeros mark what is unknown. */
typedef struct hb_hdr {
    AVMasteringDisplayMetadata display;
    AVContentLightMetadata light;
} hb_hdr_t;

static inline bool hb_colorimetry_is_hdr(hb_colorimetry_t color)
{
    return color.transfer == AVCOL_TRC_SMPTE2084 || color.transfer == AVCOL_TRC_ARIB_STD_B67;
}

/* A frame's own tags. Those of an RGB frame describe it as it will be once converted to Y'CbCr. */
hb_colorimetry_t hb_colorimetry_of_frame(const AVFrame *frame);

/* `color`, with its unspecified members taken from `fallback`. */
hb_colorimetry_t hb_colorimetry_or(hb_colorimetry_t color, hb_colorimetry_t fallback);

/* What players assume where `tags` is silent, for a picture of this size. */
hb_colorimetry_t hb_colorimetry_guess(hb_colorimetry_t tags, int width, int height);

bool hb_colorimetry_equal(hb_colorimetry_t a, hb_colorimetry_t b);

/* Forgets the parts that are out of range, which an encoder would refuse: a container takes any numbers, and its
 * writers often mistake their units. */
void hb_hdr_drop_impossible(hb_hdr_t *hdr);

#endif
