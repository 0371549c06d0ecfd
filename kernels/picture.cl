/* What every OpenCL kernel starts with: pictures and tiles. launch.c is its other half, and sets the macros. */

#define KERNEL __kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void

/* Inlining turns a function's tap counts and radii into constants. */
#define INLINE static inline __attribute__((always_inline))

/* Offsets and strides are in bytes, one lane to a plane. */
#define PICTURES                                                                                                       \
    __global const uchar *restrict src, int4 src_offsets, int4 src_strides, __global uchar *restrict dst,              \
        int4 dst_offsets, int4 dst_strides

#define SOURCE_PLANE(plane)      ((source_t){ src + pick(src_offsets, plane), pick(src_strides, plane) })
#define DESTINATION_PLANE(plane) ((destination_t){ dst + pick(dst_offsets, plane), pick(dst_strides, plane) })

/* The load functions below take it to have the source's depth and shift. */
#define SECOND_PICTURE      __global const uchar *restrict second, int4 second_offsets, int4 second_strides
#define SECOND_PLANE(plane) ((source_t){ second + pick(second_offsets, plane), pick(second_strides, plane) })

/* A ring of pictures: its lanes are the bytes from one to the next, their number, and the place of the latest.
 * `index` is 0 for the latest. */
#define EARLIER_PICTURES                                                                                               \
    __global const uchar *restrict earlier, int4 earlier_offsets, int4 earlier_strides, int4 earlier_ring
#define EARLIER_PLANE(index, plane)                                                                                    \
    ((source_t){ earlier + (earlier_ring.z + (index)) % earlier_ring.y * earlier_ring.x +                              \
                     pick(earlier_offsets, plane),                                                                     \
                 pick(earlier_strides, plane) })

#if IN_DEPTH > 8
typedef ushort in_word;
#else
typedef uchar in_word;
#endif

#if OUT_DEPTH > 8
typedef ushort out_word;
#else
typedef uchar out_word;
#endif

typedef struct {
    __global const uchar *data;
    int stride;
} source_t;

typedef struct {
    __global uchar *data;
    int stride;
} destination_t;

typedef struct {
    int plane;
    int x, y;          /* The tile's corner. */
    int width, height; /* Of the whole plane. */
} tile_t;

INLINE int pick(int4 lanes, int index)
{
    return index == 0 ? lanes.x : index == 1 ? lanes.y : lanes.z;
}

INLINE int divide_up(int x, int divisor)
{
    return (x + divisor - 1) / divisor;
}

/* This group's tile. The luma's tiles come first, then each chroma plane's. */
INLINE tile_t find_tile(int4 sizes, int tile_width, int tile_height)
{
    tile_t tile = { .width = sizes.x, .height = sizes.y };
    int index = get_group_id(0);
    const int luma_tiles = divide_up(sizes.x, tile_width) * divide_up(sizes.y, tile_height);
    if (index >= luma_tiles) {
        const int chroma_tiles = divide_up(sizes.z, tile_width) * divide_up(sizes.w, tile_height);
        tile.plane = index < luma_tiles + chroma_tiles ? 1 : 2;
        tile.width = sizes.z;
        tile.height = sizes.w;
        index -= luma_tiles + (tile.plane - 1) * chroma_tiles;
    }
    const uint across = divide_up(tile.width, tile_width), row = index / across;
    tile.x = (index - row * across) * tile_width;
    tile.y = row * tile_height;
    return tile;
}

/* In these, x counts samples, of whichever component. */

INLINE int load_sample(source_t plane, int x, int y)
{
    return ((__global const in_word *)(plane.data + y * plane.stride))[x] >> IN_SHIFT;
}

/* x is a multiple of 8. Loading words, not bytes, is what makes this one instruction on a GPU. */
INLINE int8 load_8_samples(source_t plane, int x, int y)
{
    __global const uchar *address = plane.data + (y * plane.stride + x * (int)sizeof(in_word));
#if IN_DEPTH > 8
    return convert_int8(as_ushort8(*(__global const uint4 *)address)) >> IN_SHIFT;
#else
    return convert_int8(as_uchar8(*(__global const uint2 *)address));
#endif
}

/* Clips the value to the output's depth. */
INLINE void store_sample(destination_t plane, int x, int y, int value)
{
    ((__global out_word *)(plane.data + y * plane.stride))[x] = clamp(value, 0, (1 << OUT_DEPTH) - 1) << OUT_SHIFT;
}

/* x is a multiple of 8, and the values need no clipping. */
INLINE void store_8_samples(destination_t plane, int x, int y, int8 values)
{
    __global uchar *address = plane.data + (y * plane.stride + x * (int)sizeof(out_word));
#if OUT_DEPTH > 8
    *(__global uint4 *)address = as_uint4(convert_ushort8(values << OUT_SHIFT));
#else
    *(__global uint2 *)address = as_uint2(convert_uchar8(values));
#endif
}

#ifdef KEEPER_TILE_SIZE
/* Copies a picture. Sizes and positions count blocks of 16 bytes. */
KERNEL keep_picture(PICTURES, int4 sizes)
{
    const tile_t tile = find_tile(sizes, KEEPER_TILE_SIZE, KEEPER_TILE_SIZE);
    const source_t in = SOURCE_PLANE(tile.plane);
    const destination_t out = DESTINATION_PLANE(tile.plane);
    for (uint i = get_local_id(0); i < KEEPER_TILE_SIZE * KEEPER_TILE_SIZE; i += GROUP_SIZE) {
        const int x = tile.x + i % KEEPER_TILE_SIZE, y = tile.y + i / KEEPER_TILE_SIZE;
        if (x < tile.width && y < tile.height)
            ((__global uint4 *)(out.data + y * out.stride))[x] = ((__global const uint4 *)(in.data + y * in.stride))[x];
    }
}
#endif
