/* The arithmetic of plan.h, on tiles of one plane. The column sums of a tile and of its halo are in local memory.
 *
 * Cb and Cr share their radii, the larger of the two: a table's weights beyond its own radius are zeros. */

#define ROW_PARTS 2 /* Work-items that share the rows of one lane. */
#define PITCH     (TILE_WIDTH + 2 * HALO)

#define MAX_RADIUS_X (LUMA_RADIUS_X > CHROMA_RADIUS_X ? LUMA_RADIUS_X : CHROMA_RADIUS_X)

#define FILTER(name)                                                                                                   \
    __global const short *restrict name##_vertical, __global const short *restrict name##_horizontal,                  \
        int4 name##_numbers
#define FILTER_OF(name)                                                                                                \
    ((filter_t){ name##_vertical, name##_horizontal, name##_numbers.x, name##_numbers.y, name##_numbers.z })

typedef struct {
    __global const short *vertical, *horizontal;
    int column_shift, blur_shift, amount_q16;
} filter_t;

/* The filter of a chroma plane's sample x. */
INLINE filter_t chroma_filter(filter_t cb, filter_t cr, int plane, int x)
{
    if (IN_CHROMA_STEP == 2 ? x & 1 : plane == 2)
        return cr;
    return cb;
}

INLINE uint8 alternate(uint even, uint odd)
{
    return (uint8)(even, odd, even, odd, even, odd, even, odd);
}

INLINE uint8 blur_8_columns(source_t in, tile_t tile, filter_t even, filter_t odd, int radius, int x, int y)
{
    const uint8 shift = alternate(even.column_shift, odd.column_shift);
    uint8 sum =
        ((uint8)1 << shift >> 1) + alternate(even.vertical[0], odd.vertical[0]) * as_uint8(load_8_samples(in, x, y));
    for (int k = 1; k <= radius; k++) {
        const int8 pair = load_8_samples(in, x, max(y - k, 0)) + load_8_samples(in, x, min(y + k, tile.height - 1));
        sum += alternate(even.vertical[k], odd.vertical[k]) * as_uint8(pair);
    }
    return sum >> shift;
}

/* Leaves the sums beyond the plane's sides unset. */
INLINE void blur_columns(__local uint8 *columns, source_t in, tile_t tile, filter_t even, filter_t odd, int radius)
{
    for (uint i = get_local_id(0); i < TILE_HEIGHT * PITCH / 8; i += GROUP_SIZE) {
        const int x = tile.x - HALO + (int)(i % (PITCH / 8)) * 8, y = tile.y + i / (PITCH / 8);
        if (x >= 0 && x < tile.width && y < tile.height)
            columns[i] = blur_8_columns(in, tile, even, odd, radius, x, y);
    }
}

/* A work-item keeps to one lane, so that its weights and its clamped neighbours stay in registers. */
INLINE void sharpen_lane(__local const uint *columns, source_t in, destination_t out, tile_t tile, filter_t filter,
                         int radius, int step, int x, int part)
{
    const int origin = tile.x - HALO, leftmost = (uint)x % step, rightmost = tile.width - step + leftmost;
    uint weights[MAX_RADIUS_X + 1];
    int left[MAX_RADIUS_X + 1], right[MAX_RADIUS_X + 1];
    for (int k = 0; k <= radius; k++) {
        weights[k] = filter.horizontal[k];
        left[k] = max(x - k * step, leftmost) - origin;
        right[k] = min(x + k * step, rightmost) - origin;
    }

    const int rows = min(TILE_HEIGHT, tile.height - tile.y);
#if MAX_RADIUS_X > 6
#pragma unroll 1 /* Unrolling a wide mask as well takes the compiler seconds. */
#endif
    for (int row = part; row < rows; row += ROW_PARTS) {
        const int y = tile.y + row;
        __local const uint *sums = columns + row * PITCH;
        uint sum = (1U << filter.blur_shift >> 1) + weights[0] * sums[x - origin];
        for (int k = 1; k <= radius; k++)
            sum += weights[k] * (sums[left[k]] + sums[right[k]]);
        const int sample = load_sample(in, x, y);
        const long detail = sample - (int)(sum >> filter.blur_shift);
        const int sharp = sample + SIGN * (int)(detail * filter.amount_q16 >> 16);
        store_sample(out, x, y, tile.plane > 0 ? clamp(sharp, CHROMA_LOW, CHROMA_HIGH) : sharp);
    }
}

KERNEL unsharp(PICTURES, int4 sizes, FILTER(y), FILTER(cb), FILTER(cr))
{
    __local uint8 columns[TILE_HEIGHT * PITCH / 8];
    const tile_t tile = find_tile(sizes, TILE_WIDTH, TILE_HEIGHT);
    const source_t in = SOURCE_PLANE(tile.plane);
    const destination_t out = DESTINATION_PLANE(tile.plane);
    const filter_t luma = FILTER_OF(y), cb = FILTER_OF(cb), cr = FILTER_OF(cr);

    if (tile.plane == 0)
        blur_columns(columns, in, tile, luma, luma, LUMA_RADIUS_Y);
    else
        blur_columns(columns, in, tile, chroma_filter(cb, cr, tile.plane, 0), chroma_filter(cb, cr, tile.plane, 1),
                     CHROMA_RADIUS_Y);
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint i = get_local_id(0); i < TILE_WIDTH * ROW_PARTS; i += GROUP_SIZE) {
        const int x = tile.x + i % TILE_WIDTH, part = i / TILE_WIDTH;
        if (x >= tile.width)
            continue;
        if (tile.plane == 0)
            sharpen_lane((__local const uint *)columns, in, out, tile, luma, LUMA_RADIUS_X, 1, x, part);
        else
            sharpen_lane((__local const uint *)columns, in, out, tile, chroma_filter(cb, cr, tile.plane, x),
                         CHROMA_RADIUS_X, IN_CHROMA_STEP, x, part);
    }
}
