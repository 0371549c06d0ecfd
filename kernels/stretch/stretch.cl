/* Three launches: each group counts its share of the luma, one group adds those histograms up and brings the state up
 * to date, and then the samples are mapped. Sizes count samples, and each work-item takes runs of 8. */

#define CODES (1 << IN_DEPTH)

KERNEL count_luma(PICTURES, int4 sizes, __global uint *restrict histograms)
{
    __local uint counts[CODES];
    for (int code = get_local_id(0); code < CODES; code += GROUP_SIZE)
        counts[code] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    const source_t luma = SOURCE_PLANE(0);
    const uint across = divide_up(sizes.x, 8);
    for (uint i = get_global_id(0); i < across * sizes.y; i += get_global_size(0)) {
        const int x = i % across * 8;
        int codes[8];
        vstore8(load_8_samples(luma, x, i / across) & (CODES - 1), 0, codes);

        /* Equal neighbours go in together, as the whole group would queue for one counter on a flat picture. */
        uint run = 0;
#pragma unroll
        for (int k = 0; k < 8; k++) {
            run++;
            if (x + k < sizes.x && (k == 7 || x + k + 1 == sizes.x || codes[k] != codes[(k + 1) % 8])) {
                atomic_add(&counts[codes[k]], run);
                run = 0;
            }
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int code = get_local_id(0); code < CODES; code += GROUP_SIZE)
        histograms[get_group_id(0) * CODES + code] = counts[code];
}

/* `survey` is the number of histograms, the samples to ignore, the window and the most gain; `bounds` is black, white,
 * the peak and the top. */
KERNEL conclude(PICTURES, int4 sizes, __global const uint *restrict histograms,
                __global stretch_state_t *restrict state, int4 survey, int4 bounds)
{
    __local uint counts[CODES];
    __local int low, high, mean, moved;
    for (int code = get_local_id(0); code < CODES; code += GROUP_SIZE) {
        uint sum = 0;
        for (int group = 0; group < survey.x; group++)
            sum += histograms[group * CODES + code];
        counts[code] = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    if (get_local_id(0) == 0) {
        low = high = mean = moved = 0;
        uint sum = 0;
        for (int code = 0; code < CODES; code++)
            counts[code] = sum += counts[code];
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const uint total = counts[CODES - 1], ignored = survey.y;
    for (int code = get_local_id(0); code < CODES; code += GROUP_SIZE) {
        const int share = stretch_share(counts[code], total);
        atomic_add(&low, counts[code] <= ignored);
        atomic_add(&high, total - counts[code] > ignored);
        atomic_add(&mean, (1 << SHARE_BITS) - share);
        atomic_add(&moved, (int)abs(share - state->shares[code]));
        state->shares[code] = share;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    if (get_local_id(0) == 0) {
        const stretch_limits_t limits = { bounds.x, bounds.y, bounds.z, bounds.w, CODES - 1, survey.z, survey.w };
        const stretch_levels_t levels = { low, high, mean };
        stretch_advance(state, limits, levels, moved);
    }
}

KERNEL stretch(PICTURES, int4 sizes, __global const stretch_state_t *restrict state)
{
    const tile_t tile = find_tile(sizes, TILE_WIDTH, TILE_HEIGHT);
    const source_t in = SOURCE_PLANE(tile.plane);
    const destination_t out = DESTINATION_PLANE(tile.plane);
    const stretch_line_t line = state->lines[tile.plane > 0];

    for (uint i = get_local_id(0); i < TILE_WIDTH / 8 * TILE_HEIGHT; i += GROUP_SIZE) {
        const int x = tile.x + i % (TILE_WIDTH / 8) * 8, y = tile.y + i / (TILE_WIDTH / 8);
        if (x >= tile.width || y >= tile.height)
            continue;
        const uint8 bounded = as_uint8(clamp(load_8_samples(in, x, y), (int8)line.in_min, (int8)line.in_max));
        const int8 mapped = CODES / 2 + (as_int8(line.offset + bounded * line.gain) >> GAIN_BITS);
        store_8_samples(out, x, y, clamp(mapped, (int8)line.out_min, (int8)line.out_max));
    }
}
