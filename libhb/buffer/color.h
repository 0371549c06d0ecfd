/* What a picture's samples mean. */
#ifndef HB_BUFFER_COLOR_H
#define HB_BUFFER_COLOR_H

#include <libavutil/pixfmt.h>

typedef struct hb_colorimetry {
    enum AVColorPrimaries primaries;
    enum AVColorTransferCharacteristic transfer;
    enum AVColorSpace matrix;
    enum AVColorRange range;
    enum AVChromaLocation chroma_location;
} hb_colorimetry_t;

#endif
