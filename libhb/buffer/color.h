/* What a picture's samples mean. */
#ifndef HB_BUFFER_COLOR_H
#define HB_BUFFER_COLOR_H

#include <libavutil/frame.h>
#include <libavutil/pixfmt.h>

#include <stdbool.h>

typedef struct hb_colorimetry {
    enum AVColorPrimaries primaries;
    enum AVColorTransferCharacteristic transfer;
    enum AVColorSpace matrix;
    enum AVColorRange range;
    enum AVChromaLocation chroma_location;
} hb_colorimetry_t;

/* A frame's own tags. Those of an RGB frame describe it as it will be once converted to Y'CbCr. */
hb_colorimetry_t hb_colorimetry_of_frame(const AVFrame *frame);

/* `color`, with its unspecified members taken from `fallback`. */
hb_colorimetry_t hb_colorimetry_or(hb_colorimetry_t color, hb_colorimetry_t fallback);

/* What players assume where `tags` is silent, for a picture of this size. */
hb_colorimetry_t hb_colorimetry_guess(hb_colorimetry_t tags, int width, int height);

bool hb_colorimetry_equal(hb_colorimetry_t a, hb_colorimetry_t b);

#endif
