/* Decoded bitmap subtitles: packed small to wait their turn, and then drawn. */
#ifndef HB_FILTER_BITMAP_SUBTITLE_H
#define HB_FILTER_BITMAP_SUBTITLE_H

#include "libhb/filter/overlay.h"
#include "libhb/filter/subtitle_view.h"

#include <libavcodec/avcodec.h>
#include <libavutil/bprint.h>

/* Appends what is visible of `subtitle`, which may be nothing. It was made for a screen of that size; 0 if unknown. */
void hb_bitmap_subtitle_pack(const AVSubtitle *subtitle, int screen_width, int screen_height, AVBPrint *packed);

/* What would fall outside the output moves into it. */
hb_status_t hb_bitmap_subtitle_draw(const uint8_t *packed, size_t size, const hb_subtitle_view_t *view,
                                    hb_overlay_t *overlay, hb_error_t *error);

#endif
