/* The mapping of plan.h. A square tile passes through local memory, so that both the reads and the writes run along
 * rows. Sizes and positions count elements. `orientation` is transpose, flip_x and flip_y. */

#if IN_DEPTH > 8
typedef uint word_pair;
#else
typedef ushort word_pair;
#endif

KERNEL orient(PICTURES, int4 sizes, int4 orientation)
{
    /* The spare column spreads a column of the tile over all memory banks. */
    __local uint elements[TILE_SIZE][TILE_SIZE + 1];
    const tile_t tile = find_tile(sizes, TILE_SIZE, TILE_SIZE);
    const source_t in = SOURCE_PLANE(tile.plane);
    const destination_t out = DESTINATION_PLANE(tile.plane);
    const bool transpose = orientation.x, pairs = IN_CHROMA_STEP == 2 && tile.plane > 0;

    for (uint i = get_local_id(0); i < TILE_SIZE * TILE_SIZE; i += GROUP_SIZE) {
        const int column = transpose ? i / TILE_SIZE : i % TILE_SIZE, row = transpose ? i % TILE_SIZE : i / TILE_SIZE;
        const int x = tile.x + column, y = tile.y + row;
        if (x >= tile.width || y >= tile.height)
            continue;
        const int u = orientation.y ? tile.width - 1 - x : x, v = orientation.z ? tile.height - 1 - y : y;
        __global const uchar *line = in.data + (transpose ? u : v) * in.stride;
        const int at = transpose ? v : u;
        elements[row][column] = pairs ? ((__global const word_pair *)line)[at] : ((__global const in_word *)line)[at];
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint i = get_local_id(0); i < TILE_SIZE * TILE_SIZE; i += GROUP_SIZE) {
        const int column = i % TILE_SIZE, row = i / TILE_SIZE;
        const int x = tile.x + column, y = tile.y + row;
        if (x >= tile.width || y >= tile.height)
            continue;
        __global uchar *line = out.data + y * out.stride;
        if (pairs)
            ((__global word_pair *)line)[x] = elements[row][column];
        else
            ((__global out_word *)line)[x] = elements[row][column];
    }
}
