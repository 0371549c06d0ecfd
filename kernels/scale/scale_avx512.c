#include "kernels/scale/stages_avx512.h"

static void deinterleave(const int16_t *both, int width, int16_t *cb, int16_t *cr)
{
    const __m512i split = _mm512_broadcast_i32x4(_mm_setr_epi8(0, 1, 4, 5, 8, 9, 12, 13, 2, 3, 6, 7, 10, 11, 14, 15));
    const __m512i even = _mm512_setr_epi64(0, 2, 4, 6, 8, 10, 12, 14),
                  odd = _mm512_setr_epi64(1, 3, 5, 7, 9, 11, 13, 15);
    for (ptrdiff_t x = 0; x < width; x += 32) {
        const __m512i a = _mm512_shuffle_epi8(hb_load_512(both + 2 * x), split);
        const __m512i b = _mm512_shuffle_epi8(hb_load_512(both + 2 * x + 32), split);
        hb_store_512(cb + x, _mm512_permutex2var_epi64(a, even, b));
        hb_store_512(cr + x, _mm512_permutex2var_epi64(a, odd, b));
    }
}

static inline __m512i load_as_bytes(const int16_t *a, const int16_t *b)
{
    return _mm512_packus_epi16(hb_load_512(a), hb_load_512(b));
}

static void store(const int16_t *line, const int16_t *second, int width, hb_format_t format, uint8_t *row)
{
    const __m512i weave = _mm512_broadcast_i32x4(_mm_setr_epi8(0, 8, 1, 9, 2, 10, 3, 11, 4, 12, 5, 13, 6, 14, 7, 15));
    if (format.depth > 8) {
        hb_scale_store_avx2(line, second, width, format, row);
    } else if (second) {
        for (ptrdiff_t x = 0; x < width; x += 32)
            hb_store_512(row + 2 * x, _mm512_shuffle_epi8(load_as_bytes(line + x, second + x), weave));
    } else {
        for (ptrdiff_t x = 0; x < width; x += 64)
            hb_store_512(row + x, hb_order_packed_512(load_as_bytes(line + x, line + x + 32)));
    }
}

void hb_scale_rows_avx512(const hb_plan_t *base, const hb_picture_t *src, const hb_picture_t *dst, int first, int end,
                          void *scratch)
{
    static const hb_scale_stages_t stages = { hb_scale_columns_avx512, deinterleave, hb_scale_lines_avx512, store };
    hb_scale_lines_run(&stages, (const hb_scale_plan_t *)base, src, dst, (hb_span_t){ first, end }, scratch);
}
