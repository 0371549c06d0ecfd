/* The arithmetic of plan.h. A work-item does a block of four pixels and their chroma; sizes and tiles count blocks. */

#define PLACE_STEP (1 << PLACE_BITS)
#define LEVEL_STEP (1 << LEVEL_BITS)

typedef struct {
    int3 column, weight;
} triangle_t;

INLINE int load_code(source_t plane, int x, int y)
{
    return min(load_sample(plane, x, y), (1 << IN_DEPTH) - 1);
}

/* `axis` is the middle node's place, the slope, the inner slope and how far that reaches. */
INLINE int load_place(source_t plane, int x, int y, int4 axis)
{
    const int d = load_code(plane, x, y) - (1 << (IN_DEPTH - 1));
    return axis.x + axis.y * d + axis.z * clamp(d, -axis.w, axis.w);
}

INLINE triangle_t triangle_at(int cb, int cr)
{
    const int b = cb & (PLACE_STEP - 1), r = cr & (PLACE_STEP - 1);
    const int first = (cr >> PLACE_BITS) * NEXT_CR + (cb >> PLACE_BITS) * NEXT_CB;
    return (triangle_t){
        first + (int3)(0, b > r ? NEXT_CB : NEXT_CR, NEXT_CB + NEXT_CR),
        (int3)(PLACE_STEP - max(b, r), max(b, r) - min(b, r), min(b, r)),
    };
}

INLINE int across(__global const short *nodes, triangle_t triangle)
{
    return triangle.weight.x * nodes[triangle.column.x] + triangle.weight.y * nodes[triangle.column.y] +
           triangle.weight.z * nodes[triangle.column.z];
}

INLINE int look_up(__global const short *values, int component, triangle_t triangle, int level)
{
    __global const short *nodes = values + (component * NEXT_COMPONENT + (level >> LEVEL_BITS));
    const int fraction = level & (LEVEL_STEP - 1);
    const int sum = across(nodes, triangle) * (LEVEL_STEP - fraction) + across(nodes + 1, triangle) * fraction;
    return (sum + (1 << (SHIFT - 1))) >> SHIFT;
}

KERNEL color(PICTURES, int4 sizes, __global const short *restrict values, int4 axis)
{
    const tile_t tile = find_tile(sizes, TILE_WIDTH, TILE_HEIGHT);
    const source_t in_y = SOURCE_PLANE(0), in_cb = SOURCE_PLANE(1), in_cr = SOURCE_PLANE(3 - IN_CHROMA_STEP);
    const destination_t out_y = DESTINATION_PLANE(0), out_cb = DESTINATION_PLANE(1);
    const destination_t out_cr = DESTINATION_PLANE(3 - OUT_CHROMA_STEP);

    for (uint i = get_local_id(0); i < TILE_WIDTH * TILE_HEIGHT; i += GROUP_SIZE) {
        const int x = tile.x + i % TILE_WIDTH, y = tile.y + i / TILE_WIDTH;
        if (x >= tile.width || y >= tile.height)
            continue;
        const triangle_t triangle = triangle_at(load_place(in_cb, x * IN_CHROMA_STEP, y, axis),
                                                load_place(in_cr, (x + 1) * IN_CHROMA_STEP - 1, y, axis));
        int total = 0;
        for (int pixel = 0; pixel < 4; pixel++) {
            const int column = 2 * x + (pixel & 1), row = 2 * y + (pixel >> 1), luma = load_code(in_y, column, row);
            store_sample(out_y, column, row, look_up(values, 0, triangle, 4 * luma));
            total += luma;
        }
        store_sample(out_cb, x * OUT_CHROMA_STEP, y, look_up(values, 1, triangle, total));
        store_sample(out_cr, (x + 1) * OUT_CHROMA_STEP - 1, y, look_up(values, 2, triangle, total));
    }
}
