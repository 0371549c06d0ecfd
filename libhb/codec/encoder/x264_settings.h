/* From a job's settings to x264's. */
#ifndef HB_CODEC_ENCODER_X264_SETTINGS_H
#define HB_CODEC_ENCODER_X264_SETTINGS_H

#include "libhb/base/log.h"
#include "libhb/codec/encoder/library.h"

#include <x264.h>

/* HB_ERR_INVALID names the setting, and doubtful ones are logged at level `notice`. Release `param` with
 * x264_param_cleanup() whatever the outcome. */
hb_status_t hb_x264_settings(const hb_job_video_t *video, const hb_video_format_t *format,
                             const hb_encoder_part_t *part, hb_log_level_t notice, x264_param_t *param,
                             hb_error_t *error);

/* At a rate factor, x264 quantises every keyframe more finely than the pictures around it, except its very first. This
 * ends the exception, which would cost a still picture 2 dB at each join. `zone` must last until the encoder is open.
 */
void hb_x264_favor_first_picture(x264_param_t *param, x264_zone_t *zone);

/* From the parameters of an open encoder. */
hb_encoder_traits_t hb_x264_traits(const x264_param_t *param);

#endif
