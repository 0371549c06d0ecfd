/* The layouts that only a device or a hardware decoder gives must take the same ink as planar pictures. */
#include "libhb/filter/overlay.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

enum {
    SIDE = 4,
    GREY = 100
};

/* Opaque red on the left three columns, and beyond the top and left edges. */
static void blend_red(const hb_picture_t *picture)
{
    const hb_video_format_t format = {
        .width = SIDE,
        .height = SIDE,
        .depth = picture->shape.format.depth,
        .color = { .matrix = AVCOL_SPC_BT709, .range = AVCOL_RANGE_MPEG },
    };
    uint8_t mask[8 * 8];
    memset(mask, 255, sizeof mask);
    hb_overlay_t *overlay = hb_overlay_create(&format);
    assert_non_null(overlay);
    hb_overlay_draw_mask(overlay, (hb_rectangle_t){ -5, -2, 8, 8 }, mask, 8, hb_overlay_ink(overlay, 0xFFFF0000));
    hb_overlay_blend(overlay, picture);
    hb_overlay_close(&overlay);
}

static void nv12_chroma_is_covered_by_its_share(void **state)
{
    (void)state;
    uint8_t luma[SIDE][SIDE], chroma[SIDE / 2][SIDE];
    memset(luma, GREY, sizeof luma);
    memset(chroma, 128, sizeof chroma);
    blend_red(&(hb_picture_t){ { { 8, 0, 1, 1, true }, SIDE, SIDE }, { *luma, *chroma }, { SIDE, SIDE } });
    for (int y = 0; y < SIDE; y++) {
        assert_memory_equal(luma[y], ((uint8_t[]){ 63, 63, 63, GREY }), SIDE);
        assert_memory_equal(chroma[y / 2], ((uint8_t[]){ 102, 240, 115, 184 }), SIDE);
    }
}

static void p010_keeps_its_samples_in_the_high_bits(void **state)
{
    (void)state;
    uint16_t luma[SIDE][SIDE] = { 0 }, chroma[SIDE / 2][SIDE] = { 0 };
    blend_red(&(hb_picture_t){ { { 10, 6, 1, 1, true }, SIDE, SIDE },
                               { (uint8_t *)luma, (uint8_t *)chroma },
                               { sizeof luma[0], sizeof chroma[0] } });
    assert_int_equal(luma[3][2], 250 << 6);
    assert_int_equal(chroma[1][1], 960 << 6);
    assert_int_equal(chroma[1][3], 480 << 6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nv12_chroma_is_covered_by_its_share),
        cmocka_unit_test(p010_keeps_its_samples_in_the_high_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
