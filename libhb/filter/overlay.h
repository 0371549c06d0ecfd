/* A transparent sheet the size of the output, to draw subtitles on once and lay over many pictures. */
#ifndef HB_FILTER_OVERLAY_H
#define HB_FILTER_OVERLAY_H

#include "libhb/buffer/format.h"

/* In samples. */
typedef struct hb_rectangle {
    int x, y, width, height;
} hb_rectangle_t;

/* Y', Cb and Cr as the output codes them, widened to 16 bits and multiplied by the opacity, which comes last. */
enum {
    HB_INK_OPACITY = 3,
    HB_INK_COMPONENTS
};

typedef struct hb_ink {
    uint16_t value[HB_INK_COMPONENTS];
} hb_ink_t;

typedef struct hb_overlay hb_overlay_t;

/* NULL if memory ran out. */
hb_overlay_t *hb_overlay_create(const hb_video_format_t *format);

/* Of a colour meant for an SDR screen, 0xAARRGGBB. On HDR its white is the white of graphics, not the peak. */
hb_ink_t hb_overlay_ink(const hb_overlay_t *overlay, uint32_t argb);

/* Both draw over what is there, and ignore what falls outside. A stride counts samples. */
void hb_overlay_draw_mask(hb_overlay_t *overlay, hb_rectangle_t place, const uint8_t *mask, size_t stride,
                          hb_ink_t ink);
void hb_overlay_draw_planes(hb_overlay_t *overlay, hb_rectangle_t place, uint16_t *const planes[HB_INK_COMPONENTS],
                            size_t stride);

void hb_overlay_clear(hb_overlay_t *overlay);
bool hb_overlay_is_clear(const hb_overlay_t *overlay);

/* `picture` is 4:2:0, of the overlay's size. */
void hb_overlay_blend(const hb_overlay_t *overlay, const hb_picture_t *picture);

void hb_overlay_close(hb_overlay_t **overlay);

#endif
