/* The colours of what is drawn on a picture: subtitles and bars. */
#ifndef HB_FILTER_COLOR_GRAPHICS_H
#define HB_FILTER_COLOR_GRAPHICS_H

#include "libhb/buffer/format.h"

/* Y', Cb and Cr as a format codes them, widened to 16 bits and not rounded. */
typedef struct hb_coded_color {
    double value[3];
} hb_coded_color_t;

/* Of a colour meant for an SDR screen, 0xRRGGBB. On HDR its white is the white of graphics, not the peak. */
hb_coded_color_t hb_graphics_color(const hb_video_format_t *format, uint32_t code);

#endif
