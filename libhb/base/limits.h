/* The most that input may hold or ask for; more is HB_ERR_INVALID. Each is above what real files have, and below what
 * would exhaust a machine. docs/robustness.md lists them. One may be raised, but never lowered. */
#ifndef HB_BASE_LIMITS_H
#define HB_BASE_LIMITS_H

#include <handbrake/status.h>

#include <stdbool.h>

enum {
    HB_MAX_SOURCE_SIDE = 32768,
    HB_MAX_SIDE = 16384,          /* Of the output. */
    HB_MAX_PIXELS = 16384 * 8704, /* Of either. */
    HB_MAX_FRAME_RATE = 1000,     /* The least that can be asked for is its inverse. */
    HB_MAX_GAP_HOURS = 6,         /* That is filled with repeats or with silence. */

    HB_MAX_CHANNELS = 64, /* libswresample's limit. */
    HB_MIN_SAMPLE_RATE = 1000,
    HB_MAX_SAMPLE_RATE = 768000,

    HB_MAX_SOURCE_TRACKS = 1000, /* Attachments too. */
    HB_MAX_OUTPUT_TRACKS = 128,  /* Of sound, and as many of subtitles. */
    HB_MAX_CHAPTERS = 9999,
    HB_MAX_MATROSKA_HEADER_BYTES = 256 << 20, /* Fonts are nearly all of it. */

    HB_MAX_SUBTITLE_FILE_BYTES = 256 << 20,
    HB_MAX_CUES_AT_ONCE = 20000,

    HB_MAX_JSON_BYTES = 64 << 20,
    HB_MAX_JSON_VALUES = 2000000, /* Jansson takes over 200 bytes for an empty object. */
    HB_MAX_JSON_DEPTH = 64,

    HB_CUBE_MAX_1D_SIZE = 65536,
    HB_CUBE_MAX_3D_SIZE = 256,
    HB_CUBE_MAX_FILE_BYTES = 512 << 20,
};

bool hb_picture_is_too_large(int width, int height);

/* In these, `name` is the file that the message is to blame. */
hb_status_t hb_check_picture_size(const char *name, int width, int height, hb_error_t *error);

/* `things` is a plural: "chapters". */
hb_status_t hb_check_count(const char *name, long long count, int limit, const char *things, hb_error_t *error);

/* Needs no more of `text` than that its strings are quoted. */
hb_status_t hb_check_json_limits(const char *name, const char *text, hb_error_t *error);

#endif
