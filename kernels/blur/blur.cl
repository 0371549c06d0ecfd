/* The arithmetic of plan.h, a launch for each pass. Each work-item keeps a block of sums in registers, so that a
 * sample it loads serves many outputs; the zeros around a table's weights spare it the ends of the bell.
 *
 * A filter's `region` is its left, top, right and bottom, and `radii` are the luma's x and y and then the chroma's.
 * `mid_size` is the samples in a row of mid and the rows in a plane of it. */

#define FILTERS                                                                                                        \
    __global const short *restrict luma_table, __global const short *restrict chroma_table, int4 luma_region,          \
        int4 chroma_region, int4 radii, int4 mid_size

typedef struct {
    __global const short *weights, *boosts;
    int radius;
} axis_t;

INLINE axis_t axis_of(__global const short *table, int radius)
{
    return (axis_t){ table + TABLE_MARGIN + radius, table + 2 * (TABLE_MARGIN + radius) + 1, radius };
}

INLINE int8 renormalise(int8 values, int8 boosts)
{
    return values + ((values * boosts + (1 << 14)) >> 15);
}

INLINE size_t mid_row(int4 mid_size, int plane, int y)
{
    return ((size_t)plane * mid_size.y + y) * mid_size.x;
}

/* 8 columns of COLUMN_ROWS rows. */
INLINE void filter_columns(source_t in, axis_t axis, int x, int y, int height, __global short *mid, int pitch)
{
    int8 sums[COLUMN_ROWS];
#pragma unroll
    for (int i = 0; i < COLUMN_ROWS; i++)
        sums[i] = 1 << (IN_DEPTH - 1);

    const int end = min(y + COLUMN_ROWS + axis.radius, height);
    for (int row = max(y - axis.radius, 0); row < end; row++) {
        const int8 samples = load_8_samples(in, x, row);
#pragma unroll
        for (int i = 0; i < COLUMN_ROWS; i++)
            sums[i] += (int)axis.weights[row - y - i] * samples;
    }

#pragma unroll
    for (int i = 0; i < COLUMN_ROWS; i++)
        if (y + i < height)
            *(__global short8 *)(mid + i * pitch + x) =
                convert_short8(renormalise(sums[i] >> IN_DEPTH, (int8)axis.boosts[y + i]));
}

KERNEL blur_columns(PICTURES, int4 sizes, FILTERS, __global short *restrict mid)
{
    const tile_t tile = find_tile(sizes, TILE_WIDTH, COLUMN_TILE_HEIGHT);
    const int4 region = tile.plane ? chroma_region : luma_region;
    const axis_t axis = axis_of(tile.plane ? chroma_table : luma_table, tile.plane ? radii.w : radii.y);
    const int halo = tile.plane ? radii.z * IN_CHROMA_STEP : radii.x;
    for (uint i = get_local_id(0); i < TILE_WIDTH / 8 * COLUMN_TILE_HEIGHT / COLUMN_ROWS; i += GROUP_SIZE) {
        const int x = tile.x + i % (TILE_WIDTH / 8) * 8, y = tile.y + i / (TILE_WIDTH / 8) * COLUMN_ROWS;
        if (x + 8 > region.x - halo && x < min(region.z + halo, tile.width) && y + COLUMN_ROWS > region.y &&
            y < region.w)
            filter_columns(SOURCE_PLANE(tile.plane), axis, x, y, tile.height, mid + mid_row(mid_size, tile.plane, y),
                           mid_size.x);
    }
}

#define PITCH ((TILE_WIDTH + 2 * HALO) / 8) /* Vectors in a row of local memory. */

/* Copies the part of mid that the tile's share of the region needs, with zeros for all else. */
INLINE void load_lines(__local short8 *lines, __global const short *mid, int pitch, tile_t tile, int4 region, int halo)
{
    const int first = max(region.x - halo, 0) & ~7, end = min(region.z + halo, tile.width);
    for (uint i = get_local_id(0); i < ROW_TILE_HEIGHT * PITCH; i += GROUP_SIZE) {
        const int x = tile.x - HALO + (int)(i % PITCH) * 8, row = i / PITCH;
        short8 values = 0;
        if (x >= first && x < end && tile.y + row >= region.y && tile.y + row < region.w)
            values = *(__global const short8 *)(mid + row * pitch + x);
        lines[i] = values & ((short8)(0, 1, 2, 3, 4, 5, 6, 7) < (short8)(short)clamp(end - x, 0, 8));
    }
}

/* Eight values of fine. Each round slides a window over two vectors of the line. */
INLINE int8 filter_row(__local const short8 *centre, axis_t axis, int step, int x)
{
    const int vectors = divide_up(axis.radius * step, 8);
    int8 sum = 1 << 13, b = convert_int8(centre[-vectors]);
    for (int v = -vectors; v < vectors; v++) {
        const int8 a = b;
        b = convert_int8(centre[v + 1]);
        __global const short *weights = axis.weights + v * (8 / step);
        sum += (int)weights[0] * a + (int)weights[2 / step] * (int8)(a.s23, a.hi, b.s01) +
               (int)weights[4 / step] * (int8)(a.hi, b.lo) + (int)weights[6 / step] * (int8)(a.s67, b.lo, b.s45);
        if (step == 1)
            sum += (int)weights[1] * (int8)(a.s123, a.hi, b.s0) + (int)weights[3] * (int8)(a.s3, a.hi, b.s012) +
                   (int)weights[5] * (int8)(a.s567, b.lo, b.s4) + (int)weights[7] * (int8)(a.s7, b.lo, b.s456);
    }
    sum += (int)axis.weights[vectors * (8 / step)] * b;
    return renormalise(sum >> 14, convert_int8(vload8(0, axis.boosts + x)));
}

KERNEL blur_rows(PICTURES, int4 sizes, FILTERS, __global const short *restrict mid)
{
    __local short8 lines[ROW_TILE_HEIGHT * PITCH];
    const tile_t tile = find_tile(sizes, TILE_WIDTH, ROW_TILE_HEIGHT);
    const int4 region = tile.plane ? chroma_region : luma_region;
    const axis_t axis = axis_of(tile.plane ? chroma_table : luma_table, tile.plane ? radii.z : radii.x);
    const int step = tile.plane ? IN_CHROMA_STEP : 1;
    load_lines(lines, mid + mid_row(mid_size, tile.plane, tile.y), mid_size.x, tile, region, axis.radius * step);
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint i = get_local_id(0); i < ROW_TILE_HEIGHT * TILE_WIDTH / 8; i += GROUP_SIZE) {
        const int column = i % (TILE_WIDTH / 8), row = i / (TILE_WIDTH / 8), x = tile.x + 8 * column, y = tile.y + row;
        if (x >= tile.width || y >= tile.height)
            continue;
        int8 values = load_8_samples(SOURCE_PLANE(tile.plane), x, y);
        if (x + 8 > region.x && x < region.z && y >= region.y && y < region.w) {
            __local const short8 *centre = lines + row * PITCH + HALO / 8 + column;
            const int8 fine = step == 1 ? filter_row(centre, axis, 1, x) : filter_row(centre, axis, 2, x);
            const int8 columns = x + (int8)(0, 1, 2, 3, 4, 5, 6, 7);
            values = select(values, (fine + (1 << (13 - IN_DEPTH))) >> (14 - IN_DEPTH),
                            columns >= region.x & columns < region.z);
        }
        store_8_samples(DESTINATION_PLANE(tile.plane), x, y, values);
    }
}
