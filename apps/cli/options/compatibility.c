/* What HandBrake's scripts pass that has no feature of its own here. */
#include "groups.h"

// clang-format off
#define IGNORED(flag)      .name = (flag), .with_queue = true
#define REFUSED(flag, why) .name = (flag), .apply = refuse, .help = (why)
#define QUICK_SYNC(flag)   REFUSED(flag, "Quick Sync is not supported")

const option_spec_t ignored_options[] = {
    { IGNORED("no-dvdnav") },
    { IGNORED("keep-duplicate-titles"), .added = true },
    { IGNORED("disable-qsv-decoding") },
    { IGNORED("large-file"), .letter = '4', .added = true },
    { IGNORED("no-loose-crop"), .added = true },
    { .name = "loose-crop", .value = "PIXELS", .optional = true, .added = true, FIELD(loose_crop, set_switch) },
    { .name = "angle", .value = "NUMBER", .apply = accept_first_angle },
    { .name = "no-ipod-atom", .key = "Mp4iPodCompatible", .setting = "false" },
    { 0 },
};

const option_spec_t refused_options[] = {
    { REFUSED("ipod-atom", "the atom of the 5th generation iPod is not supported"), .letter = 'I' },
    { QUICK_SYNC("enable-qsv-decoding"), .value = "NUMBER", .optional = true },
    { QUICK_SYNC("qsv-adapter"), .value = "NUMBER", .optional = true },
    { QUICK_SYNC("qsv-async-depth"), .value = "NUMBER", .optional = true },
    { QUICK_SYNC("qsv-baseline") },
    { QUICK_SYNC("qsv-implementation"), .value = "NAME", .optional = true },
    { QUICK_SYNC("qsv-preset"), .value = "NAME", .optional = true },
    { REFUSED("bm3d", "this filter is not supported; --nlmeans denoises too"), .value = "SETTINGS", .optional = true,
      .added = true },
    { REFUSED("deband", "this filter is not supported"), .value = "SETTINGS", .optional = true, .added = true },
    { REFUSED("acompressor", "this filter is not supported"), .value = "SETTINGS", .optional = true, .added = true },
    { REFUSED("agate", "this filter is not supported"), .value = "SETTINGS", .optional = true, .added = true },
    { 0 },
};

const option_alias_t option_aliases[] = {
    { "describe", "version", false },
    { "denoise", "hqdn3d", false },
    { "multi-pass", "two-pass", true },
    { "no-multi-pass", "no-two-pass", true },
    { "x264-preset", "encoder-preset", false },
    { "x265-preset", "encoder-preset", false },
    { "x264-tune", "encoder-tune", false },
    { "x265-tune", "encoder-tune", false },
    { "x264-profile", "encoder-profile", false },
    { "h264-profile", "encoder-profile", false },
    { "h265-profile", "encoder-profile", false },
    { "h264-level", "encoder-level", false },
    { "h265-level", "encoder-level", false },
    { 0 },
};
// clang-format on
