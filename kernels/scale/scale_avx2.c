#include "kernels/scale/stages_avx2.h"

static void deinterleave(const int16_t *both, int width, int16_t *cb, int16_t *cr)
{
    const __m256i split =
        _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 4, 5, 8, 9, 12, 13, 2, 3, 6, 7, 10, 11, 14, 15));
    for (ptrdiff_t x = 0; x < width; x += 16) {
        const int16_t *at = both + 2 * x;
        const __m256i a = _mm256_shuffle_epi8(hb_load_lanes(at, at + 16), split);
        const __m256i b = _mm256_shuffle_epi8(hb_load_lanes(at + 8, at + 24), split);
        hb_store(cb + x, _mm256_unpacklo_epi64(a, b));
        hb_store(cr + x, _mm256_unpackhi_epi64(a, b));
    }
}

static void store_bytes(const int16_t *line, const int16_t *second, int width, uint8_t *row)
{
    if (!second) {
        for (int x = 0; x < width; x += 32)
            hb_store(row + x, hb_order_packed(_mm256_packus_epi16(hb_load(line + x), hb_load(line + x + 16))));
        return;
    }
    const __m256i weave =
        _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 8, 1, 9, 2, 10, 3, 11, 4, 12, 5, 13, 6, 14, 7, 15));
    for (ptrdiff_t x = 0; x < width; x += 16)
        hb_store(row + 2 * x, _mm256_shuffle_epi8(_mm256_packus_epi16(hb_load(line + x), hb_load(second + x)), weave));
}

static void store_words(const int16_t *line, const int16_t *second, int width, hb_format_t format, uint8_t *row)
{
    for (ptrdiff_t x = 0; x < width; x += 16) {
        const __m256i a = hb_clip_to_words(hb_load(line + x), format);
        if (second) {
            const __m256i b = hb_clip_to_words(hb_load(second + x), format);
            hb_store_unpacked(row + 4 * x, _mm256_unpacklo_epi16(a, b), _mm256_unpackhi_epi16(a, b));
        } else {
            hb_store(row + 2 * x, a);
        }
    }
}

void hb_scale_store_avx2(const int16_t *line, const int16_t *second, int width, hb_format_t format, uint8_t *row)
{
    if (format.depth == 8)
        store_bytes(line, second, width, row);
    else
        store_words(line, second, width, format, row);
}

void hb_scale_rows_avx2(const hb_plan_t *base, const hb_picture_t *src, const hb_picture_t *dst, int first, int end,
                        void *scratch)
{
    static const hb_scale_stages_t stages = { hb_scale_columns_avx2, deinterleave, hb_scale_lines_avx2,
                                              hb_scale_store_avx2 };
    hb_scale_lines_run(&stages, (const hb_scale_plan_t *)base, src, dst, (hb_span_t){ first, end }, scratch);
}
