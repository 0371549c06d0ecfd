/* A job as the engine sees it: typed, complete and checked. */
#ifndef HB_JOB_JOB_H
#define HB_JOB_JOB_H

#include "kernels/scale/scale.h"
#include "kernels/unsharp/unsharp.h"
#include "libhb/job/title.h"

#include <handbrake/job.h>

#define HB_TIME_END INT64_MAX

/* The longest side of an output picture. */
#define HB_MAX_SIDE 16384

/* [start, end) in microseconds from the title's origin. */
typedef struct hb_time_range {
    int64_t start_us, end_us;
} hb_time_range_t;

typedef enum hb_mux {
    HB_MUX_MP4,
    HB_MUX_MKV,
} hb_mux_t;

typedef enum hb_backend {
    HB_BACKEND_AUTO,
    HB_BACKEND_OPENCL,
    HB_BACKEND_SIMD,
    HB_BACKEND_C,
} hb_backend_t;

typedef struct hb_job_compute {
    hb_backend_t backend;
    int opencl_device; /* An index in the device list, or -1 for the best. */
} hb_job_compute_t;

typedef struct hb_job_picture {
    hb_crop_t crop; /* Of the upright picture. */
    int width, height;
    AVRational sar;
    hb_scaler_t scaler;
    bool sharpen;
    hb_unsharp_params_t unsharp;
} hb_job_picture_t;

typedef struct hb_job_video {
    int depth;                    /* Of the encoder's input: 8 for x264, 10 for x264_10bit. */
    int bitrate_kbps;             /* 0 for constant quality. */
    double quality;               /* x264's rate factor; 0 is lossless. */
    char *preset;                 /* Never NULL. */
    char *tune, *profile, *level; /* NULL leaves the choice to x264. */
    char *options;                /* x264's own, "key=value:key=value"; may be NULL. */
    hb_colorimetry_t color;       /* Of the output; an unspecified member follows the source. */
} hb_job_video_t;

typedef struct hb_job_audio {
    int track;        /* An index in the title's audio. */
    int bitrate_kbps; /* AAC. */
    int max_channels; /* The mixdown; a source with fewer keeps its own. */
    int sample_rate;  /* 0 follows the source. */
} hb_job_audio_t;

struct hb_job {
    char *source;
    hb_time_range_t range;
    char *destination;
    hb_mux_t mux;
    hb_job_compute_t compute;
    hb_job_picture_t picture;
    hb_job_video_t video;
    hb_job_audio_t *audio;
    int audio_count;
};

hb_status_t hb_job_copy(const hb_job_t *job, hb_job_t **copy, hb_error_t *error);

/* What only the source can tell: that the crop leaves a picture, that the tracks exist. HB_ERR_INVALID otherwise. */
hb_status_t hb_job_check_against(const hb_job_t *job, const hb_title_t *title, hb_error_t *error);

#endif
