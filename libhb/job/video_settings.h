/* The video encoder's settings, which presets and jobs hold under different keys. */
#ifndef HB_JOB_VIDEO_SETTINGS_H
#define HB_JOB_VIDEO_SETTINGS_H

#include "libhb/job/fields.h"
#include "libhb/job/job.h"

typedef struct hb_video_keys {
    const char *encoder, *quality, *bitrate, *target_size, *preset, *tune, *profile, *level, *options;
    const char *two_pass[2], *turbo[2]; /* As HandBrake 1.6 calls them, and as later releases do. */
} hb_video_keys_t;

/* Reads the target size, or else the bit rate or the quality, as `by_bitrate` says. Colours are left to follow the
 * source. Whatever the outcome, `video` then owns its strings. */
void hb_video_settings_read(const hb_fields_t *fields, const hb_video_keys_t *keys, bool by_bitrate,
                            hb_job_video_t *video);

/* Rejects an encoder whose stream the job's container cannot hold. */
void hb_video_check_container(const hb_fields_t *fields, const char *encoder_key, const hb_job_t *job);

/* These two follow hb_video_settings_read() or hb_video_job_read(). */
void hb_frame_rate_read(const hb_fields_t *fields, const char *mode_key, const char *rate_key, hb_job_video_t *video);
void hb_color_standard_read(const hb_fields_t *fields, const char *key, hb_colorimetry_t *color);

/* A job's "Video" object. */
void hb_video_job_read(const hb_fields_t *fields, hb_job_video_t *video);
json_t *hb_video_job_json(const hb_job_video_t *video);

#endif
