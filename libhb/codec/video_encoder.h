/* The video encoder: the work object that feeds pictures to the job's encoder and emits its packets. */
#ifndef HB_CODEC_VIDEO_ENCODER_H
#define HB_CODEC_VIDEO_ENCODER_H

#include "libhb/buffer/format.h"
#include "libhb/codec/encoder_part.h"
#include "libhb/job/job.h"
#include "libhb/work/tally.h"
#include "libhb/work/work.h"

/* Describes the stream that it will make in `codec`. HB_ERR_INVALID if the encoder refuses the settings, and
 * HB_ERR_STARTUP if libavcodec lacks it. `video` and `format` must outlive it. */
hb_status_t hb_video_encoder_open(const hb_job_video_t *video, const hb_video_format_t *format,
                                  const hb_encoder_part_t *part, hb_tally_t *tally, AVCodecParameters *codec,
                                  hb_work_t **work, hb_error_t *error);

/* Warns of doubtful settings, which the encoders of a job do not: there may be many, or none. */
hb_status_t hb_video_encoder_check(const hb_job_video_t *video, const hb_video_format_t *format, hb_error_t *error);

/* Tries the settings without encoding, and describes the stream that stitchable parts of it will make. */
hb_status_t hb_video_encoder_probe(const hb_job_video_t *video, const hb_video_format_t *format,
                                   AVCodecParameters *codec, hb_encoder_traits_t *traits, hb_error_t *error);

/* How much of a stream's header a decoder needs. x265 follows that with a note of its settings and its machine. */
int hb_video_parameter_sets_size(const AVCodecParameters *codec);

#endif
