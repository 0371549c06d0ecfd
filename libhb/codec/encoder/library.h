/* What each encoding library offers to video_encoder.c, which is the only caller. */
#ifndef HB_CODEC_ENCODER_LIBRARY_H
#define HB_CODEC_ENCODER_LIBRARY_H

#include "libhb/codec/video_encoder.h"

/* All but the part outlive the encoder. */
typedef struct hb_encoder_request {
    const struct hb_encoder_library *library;
    const hb_job_video_t *video;
    const hb_video_format_t *format;
    const hb_encoder_part_t *part;
} hb_encoder_request_t;

typedef struct hb_encoder_library {
    /* As hb_video_encoder_check(). */
    hb_status_t (*check)(const hb_encoder_request_t *request, hb_error_t *error);

    /* Adds the codec and its header to `codec`, which describes the pictures already. */
    hb_status_t (*open)(const hb_encoder_request_t *request, hb_tally_t *tally, AVCodecParameters *codec,
                        hb_work_t **work, hb_error_t *error);

    /* Of an encoder that open() made. */
    hb_encoder_traits_t (*traits)(const hb_work_t *work);

    const struct hb_libav_encoder *libav; /* For a library that is reached through libavcodec. */
} hb_encoder_library_t;

extern const hb_encoder_library_t hb_x264_library, hb_x265_library, hb_svt_av1_library, hb_vp9_library;

/* HandBrake's keyframe intervals: a second at the least, and ten at the most. */
int hb_min_keyint(const hb_video_format_t *format);
int hb_max_keyint(const hb_video_format_t *format);

/* Counts a picture as encoded. */
void hb_count_picture(hb_tally_t *tally, int64_t pts, int64_t duration, AVRational time_base);

#endif
