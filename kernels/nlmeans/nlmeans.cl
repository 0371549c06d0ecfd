/* The arithmetic of plan.h, on tiles of one component. The tile and one picture's candidates are in local memory.
 *
 * Each offset to a candidate takes two passes with running sums: the costs along the rows, and those down the columns.
 * In the second a work-item always has the same samples, so their weighted sums stay in its registers. */

#define ROW_RUN       8 /* Samples in one piece of work, in the first pass and in the second. */
#define COLUMN_RUN    6
#define COLUMN_RUNS   (TILE_WIDTH * TILE_HEIGHT / COLUMN_RUN)
#define RUNS_PER_ITEM ((COLUMN_RUNS + GROUP_SIZE - 1) / GROUP_SIZE)

/* Neighbouring work-items of the first pass are on neighbouring rows. With an odd number of 32-bit words to a row, they
 * use different banks. */
#define PITCH(halo)  ((TILE_WIDTH + 2 * (halo)) | 2)
#define OWN_PITCH    PITCH(MAX_RADIUS)
#define OTHER_PITCH  PITCH(MAX_HALO)
#define ACROSS_PITCH PITCH(0)

#define FILTER(name) int4 name##_sizes, int4 name##_numbers
#define FILTER_OF(name)                                                                                                \
    ((filter_t){ name##_sizes.x, name##_sizes.y, name##_sizes.z, name##_sizes.w, name##_numbers.x, name##_numbers.y,   \
                 name##_numbers.z, name##_numbers.w })

typedef struct {
    int patch_radius, search_radius, frame_count;
    uint nudge, limit, gain, weight_shift, origin_weight;
} filter_t;

typedef struct {
    uint sum[COLUMN_RUN], total[COLUMN_RUN];
} means_t;

/* Where a component's sample x is in its plane's row. find_tile() gives the component as the tile's plane. */
INLINE int place_of(int component, int x)
{
    return IN_CHROMA_STEP == 2 && component > 0 ? 2 * x + component - 1 : x;
}

INLINE void load_window(__local ushort *window, uint pitch, source_t in, tile_t tile, int halo)
{
    for (uint i = get_local_id(0); i < pitch * (TILE_HEIGHT + 2 * halo); i += GROUP_SIZE) {
        const int x = clamp(tile.x - halo + (int)(i % pitch), 0, tile.width - 1);
        const int y = clamp(tile.y - halo + (int)(i / pitch), 0, tile.height - 1);
        window[i] = load_sample(in, place_of(tile.plane, x), y);
    }
}

INLINE uint cost_of(int own, int other, filter_t filter)
{
    const uint scaled = min(abs(own - other), filter.limit) * filter.gain;
    return scaled * scaled >> 16;
}

/* `other` points at the corner of the first candidate's patch. */
INLINE void sum_rows(__local ushort *across, __local const ushort *own, __local const ushort *other, filter_t filter)
{
    const int radius = filter.patch_radius;
    const uint rows = TILE_HEIGHT + 2 * radius, lanes = (rows + 7) & ~7;
    for (uint i = get_local_id(0); i < lanes * (TILE_WIDTH / ROW_RUN); i += GROUP_SIZE) {
        const uint y = i % lanes, x = i / lanes * ROW_RUN;
        if (y >= rows)
            continue;
        __local const ushort *a = own + y * OWN_PITCH + x, *b = other + y * OTHER_PITCH + x;
        uint sum = 0, sums[ROW_RUN];
        for (int k = 0; k < 2 * radius; k++)
            sum += cost_of(a[k], b[k], filter);
#pragma unroll
        for (int k = 0; k < ROW_RUN; k++) {
            sums[k] = sum + cost_of(a[k + 2 * radius], b[k + 2 * radius], filter);
            sum = sums[k] - cost_of(a[k], b[k], filter);
        }
#pragma unroll
        for (int k = 0; k < ROW_RUN; k++)
            across[y * ACROSS_PITCH + x + k] = min(sums[k], 65535U);
    }
}

INLINE uint weight_of(uint distance, filter_t filter, bool unmoved)
{
    const uint nearness = 65535 - min(distance, 65535U);
    uint weight = (nearness * nearness >> 17) + 32768;
#pragma unroll
    for (int i = 0; i < SQUARINGS; i++)
        weight = weight * weight >> 16;
    return unmoved && distance == 0 ? filter.origin_weight : weight >> filter.weight_shift;
}

/* The top of this work-item's run of that index, in the tile; below the tile if there is no such run. */
INLINE int2 run_start(int index)
{
    const uint run = get_local_id(0) + index * GROUP_SIZE;
    return (int2)(run % TILE_WIDTH, run / TILE_WIDTH * COLUMN_RUN);
}

INLINE void add_candidates(means_t *means, __local const ushort *across, __local const ushort *other, filter_t filter,
                           bool unmoved)
{
    const int radius = filter.patch_radius;
    for (int i = 0; i < RUNS_PER_ITEM; i++) {
        const int2 at = run_start(i);
        if (at.y >= TILE_HEIGHT)
            break;
        __local const ushort *rows = across + at.y * ACROSS_PITCH + at.x;
        __local const ushort *candidates = other + (at.y + radius) * OTHER_PITCH + at.x + radius;
        uint distance = 0;
        for (int k = 0; k < 2 * radius; k++)
            distance += rows[k * ACROSS_PITCH];
#pragma unroll
        for (int k = 0; k < COLUMN_RUN; k++) {
            distance += rows[(k + 2 * radius) * ACROSS_PITCH];
            const uint weight = weight_of(distance, filter, unmoved);
            means[i].sum[k] += weight * candidates[k * OTHER_PITCH];
            means[i].total[k] += weight;
            distance -= rows[k * ACROSS_PITCH];
        }
    }
}

INLINE void store_means(destination_t out, tile_t tile, const means_t *means, __local const ushort *own,
                        filter_t filter)
{
    for (int i = 0; i < RUNS_PER_ITEM; i++) {
        const int2 at = run_start(i);
#pragma unroll
        for (int k = 0; k < COLUMN_RUN; k++) {
            const int x = tile.x + at.x, y = tile.y + at.y + k;
            if (at.y < TILE_HEIGHT && x < tile.width && y < tile.height) {
                const uint sample = own[(at.y + k + filter.patch_radius) * OWN_PITCH + at.x + filter.patch_radius];
                const uint total = means[i].total[k];
                const int pull = means[i].sum[k] - total * sample;
                const int step = (abs(pull) + total / 2 + filter.nudge) / (total + filter.origin_weight);
                store_sample(out, place_of(tile.plane, x), y, sample + (pull < 0 ? -step : step));
            }
        }
    }
}

#if TEMPORAL
KERNEL nlmeans(PICTURES, int4 sizes, FILTER(y), FILTER(cb), FILTER(cr), EARLIER_PICTURES)
#define PLANE_OF(frame, plane) (frame == 0 ? SOURCE_PLANE(plane) : EARLIER_PLANE(frame - 1, plane))
#else
KERNEL nlmeans(PICTURES, int4 sizes, FILTER(y), FILTER(cb), FILTER(cr))
#define PLANE_OF(frame, plane) SOURCE_PLANE(plane)
#endif
{
    __local ushort own[(TILE_HEIGHT + 2 * MAX_RADIUS) * OWN_PITCH];
    __local ushort window[(TILE_HEIGHT + 2 * MAX_HALO) * OTHER_PITCH];
    __local ushort across[(TILE_HEIGHT + 2 * MAX_RADIUS) * ACROSS_PITCH];
    const tile_t tile = find_tile(sizes, TILE_WIDTH, TILE_HEIGHT);
    const int plane = IN_CHROMA_STEP == 2 ? min(tile.plane, 1) : tile.plane;
    filter_t filter = tile.plane == 0 ? FILTER_OF(y) : tile.plane == 1 ? FILTER_OF(cb) : FILTER_OF(cr);
    if (ONE_RADIUS)
        filter.patch_radius = MAX_RADIUS; /* As a constant, it unrolls the passes. */
    const int radius = filter.patch_radius, range = 2 * filter.search_radius + 1, offsets = range * range;

    means_t means[RUNS_PER_ITEM] = { { { 0 }, { 0 } } };
    load_window(own, OWN_PITCH, SOURCE_PLANE(plane), tile, radius);
    for (int frame = 0; frame < filter.frame_count; frame++) {
        load_window(window, OTHER_PITCH, PLANE_OF(frame, plane), tile, radius + filter.search_radius);
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int i = 0; i < offsets - (frame == 0); i++) {
            const int offset = i + (frame == 0 && i >= offsets / 2); /* Passes over the sample itself. */
            __local const ushort *other = window + offset / range * OTHER_PITCH + offset % range;
            sum_rows(across, own, other, filter);
            barrier(CLK_LOCAL_MEM_FENCE);
            add_candidates(means, across, other, filter, offset == offsets / 2);
            barrier(CLK_LOCAL_MEM_FENCE);
        }
    }
    store_means(DESTINATION_PLANE(plane), tile, means, own, filter);
}
