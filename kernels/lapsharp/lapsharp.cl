/* The arithmetic of plan.h. A work-item goes down one lane of a tile, and keeps the five rows around it in registers.
 *
 * `weights` are side, corner, far and knight; `numbers` are total, gain and gain_shift. */

#define FILTER(name) int4 name##_weights, int4 name##_numbers

/* A row's sample in this lane, then the sums of the pairs one and two away from it. In the border, where the result
 * is not used, `reach` is 0. */
INLINE int3 load_row(source_t in, tile_t tile, int x, int y, int reach)
{
    const int row = clamp(y, 0, tile.height - 1);
    return (int3)(load_sample(in, x, row), load_sample(in, x - reach, row) + load_sample(in, x + reach, row),
                  WIDE ? load_sample(in, x - 2 * reach, row) + load_sample(in, x + 2 * reach, row) : 0);
}

INLINE int change_of(int4 weights, int4 numbers, int3 level, int3 near, int3 far)
{
    int around = weights.x * (level.y + near.x) + weights.y * near.y;
    if (WIDE)
        around += weights.z * (level.z + far.x) + weights.w * (near.z + far.y);
    const int detail = numbers.x * level.x - around;
    const int change = abs(detail) * (uint)numbers.y >> (16 + numbers.z);
    return detail < 0 ? -change : change;
}

KERNEL lapsharp(PICTURES, int4 sizes, FILTER(y), FILTER(cb), FILTER(cr))
{
    const tile_t tile = find_tile(sizes, TILE_WIDTH, TILE_HEIGHT);
    const source_t in = SOURCE_PLANE(tile.plane);
    const destination_t out = DESTINATION_PLANE(tile.plane);
    const int step = tile.plane == 0 ? 1 : IN_CHROMA_STEP;
    const int end_x = min(tile.x + TILE_WIDTH, tile.width), end_y = min(tile.y + TILE_HEIGHT, tile.height);

    for (int x = tile.x + get_local_id(0); x < end_x; x += GROUP_SIZE) {
        const int component = tile.plane + (x & (step - 1));
        const int4 weights = component == 0 ? y_weights : component == 1 ? cb_weights : cr_weights;
        const int4 numbers = component == 0 ? y_numbers : component == 1 ? cb_numbers : cr_numbers;
        const int reach = x >= BORDER * step && x < tile.width - BORDER * step ? step : 0;

        int3 top = load_row(in, tile, x, tile.y - 2, reach), above = load_row(in, tile, x, tile.y - 1, reach);
        int3 level = load_row(in, tile, x, tile.y, reach), below = load_row(in, tile, x, tile.y + 1, reach);
        for (int y = tile.y; y < end_y; y++) {
            const int3 bottom = load_row(in, tile, x, y + 2, reach);
            const bool inner = reach && y >= BORDER && y < tile.height - BORDER;
            const int change = change_of(weights, numbers, level, above + below, top + bottom);
            store_sample(out, x, y, level.x + (inner ? change : 0));
            top = above;
            above = level;
            level = below;
            below = bottom;
        }
    }
}
