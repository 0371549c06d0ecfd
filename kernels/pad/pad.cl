/* The arithmetic of plan.h. A work-item writes 8 samples of a row.
 *
 * A grid's `place` is the picture's left, top, right and bottom, and its axes are origin, step and last. */

#define GRID(name) int4 name##_place, int4 name##_across, int4 name##_down

#if HAS_BACKDROP
#define BARS          SECOND_PICTURE
#define PICTURE_PLANE SECOND_PLANE
#else
#define BARS          int4 color
#define PICTURE_PLANE SOURCE_PLANE
#endif

INLINE int position_of(int4 axis, int index)
{
    return clamp(axis.x + index * axis.y, 0, axis.z);
}

INLINE int along_row(source_t backdrop, int position, int row)
{
    const int fraction = position & 65535;
    const int sum = load_sample(backdrop, position >> 16, row) * (65536 - fraction) +
                    load_sample(backdrop, (position + 65535) >> 16, row) * fraction;
    return sum >> (IN_DEPTH + 2);
}

INLINE int enlarge(source_t backdrop, int across, int down)
{
    const int upper = along_row(backdrop, across, down >> 16),
              lower = along_row(backdrop, across, (down + 65535) >> 16);
    const int fine = upper + (((lower - upper) * ((down & 65535) >> 1) + (1 << 14)) >> 15);
    return (fine + (1 << (13 - IN_DEPTH))) >> (14 - IN_DEPTH);
}

KERNEL pad(PICTURES, int4 sizes, GRID(luma), GRID(chroma), BARS)
{
    const tile_t tile = find_tile(sizes, TILE_WIDTH, TILE_HEIGHT);
    const int4 place = tile.plane ? chroma_place : luma_place;
    const int interleaved = tile.plane ? OUT_CHROMA_STEP - 1 : 0;
    for (uint i = get_local_id(0); i < TILE_HEIGHT * TILE_WIDTH / 8; i += GROUP_SIZE) {
        const int x = tile.x + i * 8 % TILE_WIDTH, y = tile.y + i * 8 / TILE_WIDTH;
        if (x >= tile.width || y >= tile.height)
            continue;
        int values[8];
#pragma unroll
        for (int k = 0; k < 8; k++) {
            const int column = (x + k) >> interleaved, component = tile.plane + (k & interleaved);
            if (column >= place.x && column < place.z && y >= place.y && y < place.w) {
                values[k] = load_sample(PICTURE_PLANE(tile.plane), x + k - (place.x << interleaved), y - place.y);
            } else {
#if HAS_BACKDROP
                values[k] =
                    enlarge(SOURCE_PLANE(component), position_of(tile.plane ? chroma_across : luma_across, column),
                            position_of(tile.plane ? chroma_down : luma_down, y));
#else
                values[k] = pick(color, component);
#endif
            }
        }
        store_8_samples(DESTINATION_PLANE(tile.plane), x, y, vload8(0, values));
    }
}
