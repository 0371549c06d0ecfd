/* Properties of the cuts through a whole job, for any rules and any packets. */
#include "libhb/engine/segment/cut.h"
#include "test/fuzz/support/fuzz.h"

#define MAX_FRAMES 3000

static void sow(void)
{
    fuzz_seed_noise(96);
}

static hb_cut_rules_t take_rules(fuzz_input_t *input)
{
    const uint8_t flags = fuzz_take_byte(input);
    const int keyint = flags & 2 ? fuzz_take_number(input, 1, 300) : 1 << 30;
    const int min_keyint = fuzz_take_number(input, 1, HB_MIN(keyint, 300));
    hb_cut_rules_t rules = hb_cut_rules(keyint, min_keyint, flags & 1, fuzz_take_number(input, 1, 300) / 10.0);
    rules.min_units = flags & 4 ? 3 : 1;
    rules.lead_in = fuzz_take_number(input, 0, 64);
    return rules;
}

/* Stretches of like frames, each opened by one that may be large, a keyframe or a chapter's first. */
static int take_frames(fuzz_input_t *input, hb_cut_frame_t *frames)
{
    int count = 0;
    while (input->size > 0 && count < MAX_FRAMES) {
        const uint8_t flags = fuzz_take_byte(input), length = fuzz_take_byte(input);
        const int size = fuzz_take_number(input, 0, 1 << 24);
        frames[count++] = (hb_cut_frame_t){ size, .is_keyframe = flags & 1, .is_marked = flags % 16 >= 14 };
        for (int i = 0; i < length && count < MAX_FRAMES; i++)
            frames[count++] = (hb_cut_frame_t){ size >> flags / 32, .is_keyframe = flags % 32 == 17 };
    }
    return count;
}

/* As the planner asks: with no more frames than it was told to bring. */
static int next_cut(const hb_cut_rules_t *rules, const hb_cut_frame_t *frames, int left)
{
    for (int count = 0;;) {
        const int cut = hb_choose_cut(rules, frames, count, left);
        if (cut < count || count == left)
            return HB_MIN(cut, left);
        count = HB_MIN(cut + 1, left);
    }
}

static void run(fuzz_input_t input)
{
    static hb_cut_frame_t frames[MAX_FRAMES];
    const hb_cut_rules_t rules = take_rules(&input);
    const int count = take_frames(&input, frames);
    REQUIRE(rules.unit > 0 && rules.unit % rules.keyint == 0);

    for (int start = 0, length; start < count; start += length) {
        const int left = count - start;
        length = next_cut(&rules, frames + start, left);
        if (length == left)
            break;
        /* No segment is tiny, the last included; and a short job is not cut at all. */
        REQUIRE(left > rules.min_units * rules.unit && length >= rules.min_units * rules.unit * 3 / 5);
        REQUIRE(left - length >= HB_MAX(2, rules.unit / 8));
    }
}

FUZZ_TARGET(.sow = sow, .run = run, .runs = 3000)
