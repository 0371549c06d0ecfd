/* From a job's settings to an open libavcodec encoder. */
#ifndef HB_CODEC_ENCODER_LIBAV_CONTEXT_H
#define HB_CODEC_ENCODER_LIBAV_CONTEXT_H

#include "libhb/base/log.h"
#include "libhb/codec/encoder/libav.h"

typedef struct hb_libav_context {
    AVCodecContext *context;
    AVDictionary *settings; /* The library's, as it was given them. */
    char *statistics;       /* What a second pass reads. */
    bool awaits_picture;    /* Whoever sends one clears this. */
} hb_libav_context_t;

/* HB_ERR_STARTUP if libavcodec lacks the encoder, HB_ERR_INVALID if it refuses the settings. Unknown options are logged
 * at level `notice`. Close `self`, which starts as zeros, whatever the outcome. */
hb_status_t hb_libav_context_open(hb_libav_context_t *self, const hb_encoder_request_t *request, hb_log_level_t notice,
                                  hb_error_t *error);
void hb_libav_context_close(hb_libav_context_t *self);

/* For an encoder's configure(). False if memory ran out. */
bool hb_setting(AVDictionary **settings, const char *name, const char *format, ...) HB_PRINTF(3, 4);

#endif
