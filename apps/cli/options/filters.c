/* The flags of filters. */
#include "groups.h"

#include "apps/cli/filter_flags.h"

// clang-format off
#define FILTER(flag, usual) .name = (flag), .value = "SETTINGS", .optional = true, .bare = (usual), .apply = set_filter
#define TUNE(flag)          .name = flag "-tune", .value = "NAME", .apply = set_filter_tune
#define NO_FILTER(flag)     .name = "no-" flag, .apply = unset_filter, .help = "Switch it off."
#define NO_DEINTERLACER(flag) \
    .name = "no-" flag, .key = "DownshiftDeinterlace", .setting = "false", .apply = unset_filter, \
    .help = "Do not deinterlace, even the frames that are flagged as interlaced."
#define FOUR_LEVELS "ultralight light medium strong"
#define SIX_LEVELS  FOUR_LEVELS " stronger verystrong"

const option_spec_t filter_options[] = {
    { .letter = '9', FILTER("detelecine", "default"),
      .help = "Undo 3:2 pulldown. Keys: skip-left, skip-right, skip-top, skip-bottom, strict-breaks, plane, parity." },
    { NO_FILTER("detelecine") },
    { FILTER("comb-detect", "default"), .choices = "default permissive fast",
      .help = "Deinterlace only the frames that show combing. Keys: mode, spatial-metric, motion-thresh, "
              "spatial-thresh, filter-mode, block-thresh, block-width, block-height." },
    { NO_FILTER("comb-detect") },
    { .letter = '5', FILTER("decomb", "default"), .choices = "default bob eedi2 eedi2bob",
      .help = "Deinterlace. Keys: mode, parity." },
    { NO_DEINTERLACER("decomb") },
    { FILTER("bwdif", "default"), .choices = "default bob",
      .help = "Deinterlace with bwdif; bob doubles the frame rate. Keys: mode, parity." },
    { NO_DEINTERLACER("bwdif") },
    { .letter = 'd', FILTER("deinterlace", "default"), .choices = "default skip-spatial bob",
      .help = "Deinterlace with yadif. Keys: mode, parity." },
    { NO_DEINTERLACER("deinterlace") },
    { .letter = '7', FILTER("deblock", "medium"), .choices = SIX_LEVELS,
      .help = "Soften the edges of blocks. Keys: strength, thresh, blocksize." },
    { TUNE("deblock"), .choices = "small medium large",
      .help = "The blocks' size (default: medium)." },
    { NO_FILTER("deblock") },
    { .letter = '8', FILTER("hqdn3d", "medium"), .choices = FOUR_LEVELS,
      .help = "Denoise simply. Keys: y-spatial, y-temporal." },
    { NO_FILTER("hqdn3d") },
    { FILTER("nlmeans", "medium"), .choices = FOUR_LEVELS,
      .help = "Denoise well. Keys: y-strength, y-origin-tune, y-patch-size, y-range, y-frame-count." },
    { TUNE("nlmeans"), .choices = "none film grain highmotion animation tape sprite",
      .help = "The kind of source." },
    { NO_FILTER("nlmeans") },
    { FILTER("chroma-smooth", "medium"), .choices = SIX_LEVELS,
      .help = "Smooth colour noise. Keys: cb-strength, cb-size, cr-strength, cr-size." },
    { TUNE("chroma-smooth"), .choices = "none tiny small medium wide verywide",
      .help = "The size of the noise." },
    { NO_FILTER("chroma-smooth") },
    { .name = "rotate", .value = "SETTINGS", .optional = true, .key = "PictureRotate", .bare = "angle=180",
      .help = "Turn the picture upside down. Keys: angle (0, 90, 180 or 270, clockwise), hflip (1 mirrors it first)." },
    { .name = "colorspace", .value = "SETTINGS", .apply = set_filter, .choices = "bt709 bt2020 bt601-6-525 bt601-6-625",
      .help = "Convert the colours. Keys: primaries, transfer, matrix, range, tonemap, param, desat." },
    { NO_FILTER("colorspace") },
    { .name = "lut", .value = "FILE", .path_key = "DownshiftLut", .apply = set_path, .added = true,
      .help = "Grade the colours by a .cube look-up table." },
    { .name = "no-lut", .key = "DownshiftLut", .setting = "", .added = true,
      .help = "Switch it off." },
    { FILTER("lapsharp", "medium"), .choices = SIX_LEVELS,
      .help = "Sharpen by a Laplacian. Keys: y-strength, y-kernel." },
    { TUNE("lapsharp"), .choices = "none film grain animation sprite",
      .help = "The kind of source." },
    { NO_FILTER("lapsharp") },
    { FILTER("unsharp", "medium"), .choices = SIX_LEVELS,
      .help = "Sharpen by an unsharp mask. Keys: y-strength, y-size, y-size-x, y-size-y." },
    { TUNE("unsharp"), .choices = "none ultrafine fine medium coarse verycoarse",
      .help = "The size of the detail." },
    { NO_FILTER("unsharp") },
    { FILTER("blur", "default"), .added = true,
      .help = "Gaussian blur. Keys: sigma (0.3 to 100; default: 2), sigma-y, region (X,Y,WIDTH,HEIGHT)." },
    { NO_FILTER("blur"), .added = true },
    { FILTER("stretch-contrast", "default"), .added = true,
      .help = "Stretch the darkest and lightest levels to black and white. Keys: clip, window, max-gain." },
    { NO_FILTER("stretch-contrast"), .added = true },
    { .letter = 'g', .name = "grayscale", .key = "VideoGrayScale", .setting = "true",
      .help = "Remove the colour." },
    { .name = "no-grayscale", .key = "VideoGrayScale", .setting = "false",
      .help = "Keep it." },
    { .name = "pad", .value = "SETTINGS", .key = "PicturePad",
      .help = "Add bars. Keys: width, height, x, y; or top, bottom, left, right; and color (a name, 0xRRGGBB or blur)." },
    { .name = "no-pad", .key = "PicturePad", .setting = "",
      .help = "Add none." },
    { 0 },
};
// clang-format on
