/* The work object for the encoders that are reached through libavcodec. Each is a description of its settings. */
#ifndef HB_CODEC_ENCODER_LIBAV_H
#define HB_CODEC_ENCODER_LIBAV_H

#include "libhb/codec/encoder/library.h"

#include <libavcodec/avcodec.h>

typedef struct hb_libav_encoder {
    const char *name; /* libavcodec's. */
    int min_side, max_width, max_height;
    int reorder_depth; /* The most places by which it delays a picture. */
    const char
        *settings_name; /* The option of libavcodec's that takes the library's settings; NULL if they are its own. */
    bool leaves_statistics;    /* A first pass's are libavcodec's to hand over, not a file that the library writes. */
    bool needs_a_picture;      /* It waits for ever if it is drained or closed without one. */
    bool ignores_picture_type; /* A keyframe has to be forced by starting afresh. */

    /* Completes `context`, which describes the pictures, the bit rate and the keyframe interval, and adds to the
     * library's `settings`. The job's own options follow, and overrule them. False if memory ran out. */
    bool (*configure)(const hb_encoder_request_t *request, AVCodecContext *context, AVDictionary **settings);

    /* Optional. Mends what the job's options leave at odds. False if memory ran out. */
    bool (*reconcile)(AVDictionary **settings);

    const char *reserved_settings; /* Those that would misdescribe the pictures or the stream, between commas. */
    const char *keyint_setting;
    const char *const *whole_stream_settings; /* How the names start of those that rule out segments; ends with NULL. */
    hb_encoder_traits_t traits;               /* Those that no setting changes. */
} hb_libav_encoder_t;

/* The functions of an hb_encoder_library_t whose `libav` is set. */
hb_status_t hb_libav_check(const hb_encoder_request_t *request, hb_error_t *error);
hb_status_t hb_libav_open(const hb_encoder_request_t *request, hb_tally_t *tally, AVCodecParameters *codec,
                          hb_work_t **work, hb_error_t *error);
hb_encoder_traits_t hb_libav_traits(const hb_work_t *work);

#endif
