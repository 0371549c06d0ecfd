/* The arithmetic of plan.h. A tile is TILE_WIDTH by TILE_HEIGHT output samples that come from one source plane; where
 * that plane is interleaved, its lanes alternate between Cb and Cr, whatever the output's layout.
 *
 * `finish` is the luma's bias, the chroma's bias and the final shift. */

#define TABLES                                                                                                         \
    __global const int *restrict luma_vertical, __global const int *restrict luma_horizontal,                          \
        __global const int *restrict chroma_vertical, __global const int *restrict chroma_horizontal

typedef struct {
    __global const int *first;
    __global const short *weights;
    int taps;
} axis_t;

INLINE axis_t axis_of(__global const int *table, int outputs, int taps)
{
    return (axis_t){ table, (__global const short *)(table + outputs), taps };
}

/* Eight values of mid[y], from source sample x on. */
INLINE short8 filter_columns(source_t in, axis_t axis, int x, int y)
{
    const int first = axis.first[y];
    __global const short *weights = axis.weights + y * axis.taps;
    int8 sum = 1 << (IN_DEPTH - 1);
    for (int k = 0; k < axis.taps; k++)
        sum += (int)weights[k] * load_8_samples(in, x, first + k);
    return convert_short8(sum >> IN_DEPTH);
}

/* Where one lane of a source plane goes. */
typedef struct {
    int column; /* Within its component. */
    int phase;  /* 1 for an interleaved source's Cr. */
    int plane, x;
} lane_t;

INLINE lane_t find_lane(int source_plane, int step, int index)
{
    lane_t lane = { .column = (uint)index / step, .phase = (uint)index % step };
    const int component = source_plane + lane.phase;
    const bool interleave = OUT_CHROMA_STEP == 2 && component > 0;
    lane.plane = interleave ? 1 : component;
    lane.x = interleave ? 2 * lane.column + component - 1 : lane.column;
    return lane;
}

#ifdef MID_VECTORS

/* Both passes in one launch, with a tile's part of mid, MID_VECTORS x 8 samples wide, in local memory. */

#define ROW_PARTS 2 /* Work-items that share the rows of one lane. */
#define MAX_TAPS  (LUMA_TAPS_X > CHROMA_TAPS_X ? LUMA_TAPS_X : CHROMA_TAPS_X)

/* The source sample at which the tile's part of mid starts. */
INLINE int mid_origin(tile_t tile, axis_t horizontal, int step)
{
    return horizontal.first[tile.x / step] * step & ~7;
}

INLINE void fill_mid(__local short8 *mid, tile_t tile, source_t in, axis_t vertical, axis_t horizontal, int step)
{
    const int origin = mid_origin(tile, horizontal, step);
    const int last_column = (min(tile.x + TILE_WIDTH, tile.width) - 1) / step;
    const int end = (horizontal.first[last_column] + horizontal.taps) * step;
    for (uint i = get_local_id(0); i < TILE_HEIGHT * MID_VECTORS; i += GROUP_SIZE) {
        const int x = origin + i % MID_VECTORS * 8, y = tile.y + i / MID_VECTORS;
        if (x < end && y < tile.height)
            mid[i] = filter_columns(in, vertical, x, y);
    }
}

/* A work-item keeps to one lane, so that its weights stay in registers. */
INLINE void filter_lane(__local const short *mid, tile_t tile, axis_t axis, int step, lane_t lane, destination_t out,
                        int part, int bias, int shift)
{
    int weights[MAX_TAPS];
    for (int k = 0; k < axis.taps; k++)
        weights[k] = axis.weights[lane.column * axis.taps + k];
    mid += axis.first[lane.column] * step + lane.phase - mid_origin(tile, axis, step);

    const int rows = min(TILE_HEIGHT, tile.height - tile.y);
    for (int row = part; row < rows; row += ROW_PARTS) {
        int sum = bias;
        for (int k = 0; k < axis.taps; k++)
            sum += weights[k] * mid[row * MID_VECTORS * 8 + k * step];
        store_sample(out, lane.x, tile.y + row, sum >> shift);
    }
}

KERNEL scale(PICTURES, int4 sizes, TABLES, int4 finish)
{
    __local short8 mid[TILE_HEIGHT * MID_VECTORS];
    const tile_t tile = find_tile(sizes, TILE_WIDTH, TILE_HEIGHT);
    const axis_t luma_x = axis_of(luma_horizontal, sizes.x, LUMA_TAPS_X);
    const axis_t chroma_x = axis_of(chroma_horizontal, sizes.z / IN_CHROMA_STEP, CHROMA_TAPS_X);

    const source_t in = SOURCE_PLANE(tile.plane);
    if (tile.plane == 0)
        fill_mid(mid, tile, in, axis_of(luma_vertical, sizes.y, LUMA_TAPS_Y), luma_x, 1);
    else
        fill_mid(mid, tile, in, axis_of(chroma_vertical, sizes.w, CHROMA_TAPS_Y), chroma_x, IN_CHROMA_STEP);
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint i = get_local_id(0); i < TILE_WIDTH * ROW_PARTS; i += GROUP_SIZE) {
        const int index = tile.x + i % TILE_WIDTH, part = i / TILE_WIDTH;
        if (index >= tile.width)
            continue;
        if (tile.plane == 0) {
            filter_lane((__local const short *)mid, tile, luma_x, 1, find_lane(0, 1, index), DESTINATION_PLANE(0), part,
                        finish.x, finish.z);
        } else {
            const lane_t lane = find_lane(tile.plane, IN_CHROMA_STEP, index);
            filter_lane((__local const short *)mid, tile, chroma_x, IN_CHROMA_STEP, lane, DESTINATION_PLANE(lane.plane),
                        part, finish.y, finish.z);
        }
    }
}

#else

/* For reductions too steep for local memory: a launch for each pass, with all of mid in global memory.
 *
 * `pass` is the luma's taps, the chroma's taps, and the samples in a row of mid and the rows in a plane of it. */

INLINE size_t mid_row(int4 pass, int plane, int y)
{
    return ((size_t)plane * pass.w + y) * pass.z;
}

KERNEL scale_columns(PICTURES, int4 sizes, TABLES, __global short8 *restrict mid, int4 pass)
{
    const tile_t tile = find_tile(sizes, TILE_WIDTH, TILE_HEIGHT);
    const axis_t axis =
        axis_of(tile.plane ? chroma_vertical : luma_vertical, tile.height, tile.plane ? pass.y : pass.x);
    for (uint i = get_local_id(0); i < TILE_HEIGHT * TILE_WIDTH / 8; i += GROUP_SIZE) {
        const int x = tile.x + i * 8 % TILE_WIDTH, y = tile.y + i * 8 / TILE_WIDTH;
        if (x < tile.width && y < tile.height)
            mid[(mid_row(pass, tile.plane, y) + x) / 8] = filter_columns(SOURCE_PLANE(tile.plane), axis, x, y);
    }
}

KERNEL scale_rows(PICTURES, int4 sizes, TABLES, __global const short *restrict mid, int4 pass, int4 finish)
{
    const tile_t tile = find_tile(sizes, TILE_WIDTH, TILE_HEIGHT);
    const int step = tile.plane ? IN_CHROMA_STEP : 1;
    const axis_t axis =
        axis_of(tile.plane ? chroma_horizontal : luma_horizontal, tile.width / step, tile.plane ? pass.y : pass.x);
    for (uint i = get_local_id(0); i < TILE_HEIGHT * TILE_WIDTH; i += GROUP_SIZE) {
        const int index = tile.x + i % TILE_WIDTH, y = tile.y + i / TILE_WIDTH;
        if (index >= tile.width || y >= tile.height)
            continue;
        const lane_t lane = find_lane(tile.plane, step, index);
        __global const short *row = mid + mid_row(pass, tile.plane, y) + axis.first[lane.column] * step + lane.phase;
        int sum = tile.plane ? finish.y : finish.x;
        for (int k = 0; k < axis.taps; k++)
            sum += axis.weights[lane.column * axis.taps + k] * row[k * step];
        store_sample(DESTINATION_PLANE(lane.plane), lane.x, y, sum >> finish.z);
    }
}

#endif
