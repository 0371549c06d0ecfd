/* From a picture's measurements to the lines that map its samples. This file is both C and OpenCL C. */

#ifdef __OPENCL_VERSION__
#define STATE_SPACE __global
typedef long wide_t;
#else
#define STATE_SPACE
typedef int64_t wide_t;
#endif

#define MAX_CODES 1024
#define RING_SIZE 256

/* Fractional bits. With 21, a line between two whole codes rounds just as an exact division would. */
#define SHARE_BITS 16
#define LEVEL_BITS 8
#define GAIN_BITS  21

/* A picture whose luma moves by this part of the nominal range, as it would show after the stretch, is another shot. */
#define CUT_FRACTION 16

/* Over a window, the gain fades out for pictures that span less than this part of the nominal range. Otherwise noise on
 * a flat card would switch its chroma between no gain and the most. */
#define FADE_FRACTION 32

typedef struct {
    int black, white, peak, top; /* The nominal range ends at `top`. Only HDR has the other two below that. */
    int max_code;
    int window, max_gain_q16;
} stretch_limits_t;

typedef struct {
    int low, high; /* In codes. */
    int mean;      /* With SHARE_BITS. */
} stretch_levels_t;

/* out = clamp(middle + ((offset + clamp(in, in_min, in_max) * gain) >> GAIN_BITS), out_min, out_max), where `middle` is
 * half the number of codes. The product and the sum wrap at 32 bits; the first clamp makes the true result fit. */
typedef struct {
    int in_min, in_max;
    unsigned offset, gain;
    int out_min, out_max;
} stretch_line_t;

typedef struct {
    stretch_line_t lines[2]; /* Luma and chroma. */
    int shot_length;         /* In pictures, up to the window. */
    int latest;
    stretch_levels_t ring[RING_SIZE];
    int shares[MAX_CODES]; /* Of the latest picture's luma: that up to each code, with SHARE_BITS. */
} stretch_state_t;

static inline wide_t least(wide_t a, wide_t b)
{
    return a < b ? a : b;
}

static inline wide_t within(wide_t value, wide_t low, wide_t high)
{
    return value < low ? low : least(value, high);
}

static inline int stretch_share(unsigned count, unsigned total)
{
    return (int)(((wide_t)count << SHARE_BITS) / total);
}

static inline int stretch_sample(stretch_line_t line, int middle, int in)
{
    const int bounded = in < line.in_min ? line.in_min : in > line.in_max ? line.in_max : in;
    const int out = middle + ((int)(line.offset + (unsigned)bounded * line.gain) >> GAIN_BITS);
    return out < line.out_min ? line.out_min : out > line.out_max ? line.out_max : out;
}

/* How far above black the lightest luma is to lie. Here and below, levels and gains have their fractional bits. */
static inline wide_t range_for(stretch_limits_t limits, wide_t high)
{
    return within(high, limits.white << LEVEL_BITS, limits.top << LEVEL_BITS) - (limits.black << LEVEL_BITS);
}

static inline wide_t gain_for(stretch_limits_t limits, wide_t low, wide_t span)
{
    const wide_t nominal = range_for(limits, low + span), one = 1 << GAIN_BITS;
    if (span == 0)
        return one;
    const wide_t gain = least((nominal * one + span - 1) / span, (wide_t)limits.max_gain_q16 << (GAIN_BITS - 16));
    const bool fades = limits.window > 1 && span * FADE_FRACTION < nominal;
    return fades ? one + (gain - one) * span * FADE_FRACTION / nominal : gain;
}

/* The line that takes `from`, with LEVEL_BITS, to `to`, with GAIN_BITS. */
static inline stretch_line_t line_through(wide_t from, wide_t to, wide_t gain, int out_min, int out_max, int max_code)
{
    const wide_t at_zero = to - (from * gain >> LEVEL_BITS) + (1 << (GAIN_BITS - 1));
    stretch_line_t line;
    line.in_min = (int)within((((wide_t)out_min << GAIN_BITS) - at_zero) / gain, 0, max_code);
    line.in_max = (int)within((((wide_t)out_max << GAIN_BITS) - at_zero) / gain + 1, 0, max_code);
    line.offset = (unsigned)(at_zero - ((wide_t)(max_code + 1) << (GAIN_BITS - 1)));
    line.gain = (unsigned)gain;
    line.out_min = out_min;
    line.out_max = out_max;
    return line;
}

static inline void set_lines(STATE_SPACE stretch_state_t *state, stretch_limits_t limits, wide_t low, wide_t span)
{
    const int middle = (limits.max_code + 1) / 2;
    const wide_t gain = gain_for(limits, low, span), centre = (wide_t)middle << LEVEL_BITS,
                 to_centre = (wide_t)middle << GAIN_BITS;
    if (span == 0) {
        state->lines[0] = state->lines[1] = line_through(centre, to_centre, gain, 0, limits.max_code, limits.max_code);
        return;
    }

    /* What a capped gain leaves of the range is shared between the two ends as the room was before: dark stays dark. */
    const wide_t nominal = range_for(limits, low + span), room = nominal - span;
    const wide_t unused = nominal - (span * gain >> GAIN_BITS);
    const wide_t lift = unused > 0 ? unused * within(low - (limits.black << LEVEL_BITS), 0, room) / room : 0;
    const wide_t to_low = ((limits.black << LEVEL_BITS) + lift) * (1 << (GAIN_BITS - LEVEL_BITS));
    const int lightest = (int)within(limits.black + (nominal >> LEVEL_BITS), limits.peak, limits.top);
    state->lines[0] = line_through(low, to_low, gain, limits.black, lightest, limits.max_code);

    /* Chroma's nominal range is as far from the ends of the codes as black is. */
    const int top = limits.black > 0 ? limits.max_code + 1 - limits.black : limits.max_code;
    state->lines[1] = line_through(centre, to_centre, gain, limits.black, top, limits.max_code);
}

/* `moved` is how far, on average, the luma samples must be moved to turn the previous picture's histogram into this
 * one's, with SHARE_BITS. */
static inline void stretch_advance(STATE_SPACE stretch_state_t *state, stretch_limits_t limits, stretch_levels_t levels,
                                   int moved)
{
    const int span = levels.high - levels.low;
    const wide_t nominal = (wide_t)(limits.white - limits.black) << (SHARE_BITS + GAIN_BITS);
    const wide_t gain = gain_for(limits, (wide_t)levels.low << LEVEL_BITS, (wide_t)span << LEVEL_BITS);
    const wide_t tolerance = nominal / CUT_FRACTION / gain;
    state->shot_length = span == 0 || moved > tolerance ? 1 : (int)least(state->shot_length + 1, limits.window);
    state->latest = (state->latest + 1) % RING_SIZE;
    state->ring[state->latest] = levels;

    /* A fade has no cut, but leaves earlier pictures behind all the same. */
    wide_t lows = levels.low, spans = span;
    int count = 1;
    for (; count < state->shot_length; count++) {
        const stretch_levels_t earlier = state->ring[(state->latest + RING_SIZE - count) % RING_SIZE];
        if (earlier.mean - levels.mean > tolerance || levels.mean - earlier.mean > tolerance)
            break;
        lows += earlier.low;
        spans += earlier.high - earlier.low;
    }
    set_lines(state, limits, (lows << LEVEL_BITS) / count, (spans << LEVEL_BITS) / count);
}
