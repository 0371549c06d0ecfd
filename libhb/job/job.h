/* A job as the engine sees it: typed, complete and checked. */
#ifndef HB_JOB_JOB_H
#define HB_JOB_JOB_H

#include "kernels/scale/scale.h"
#include "libhb/base/limits.h"
#include "libhb/job/filters.h"
#include "libhb/job/title.h"
#include "libhb/job/video_encoders.h"

#include <handbrake/job.h>

#define HB_TIME_END INT64_MAX

/* [start, end) in microseconds from the title's origin. */
typedef struct hb_time_range {
    int64_t start_us, end_us;
} hb_time_range_t;

/* Frames or chapters, counted from 1, both ends included. 0 stands for the first and for the last. */
typedef struct hb_count_range {
    int64_t first, last;
} hb_count_range_t;

typedef enum hb_backend {
    HB_BACKEND_AUTO,
    HB_BACKEND_OPENCL,
    HB_BACKEND_SIMD,
    HB_BACKEND_C,
    HB_BACKEND_PREFER_OPENCL, /* OPENCL if there is a device, otherwise SIMD. */
} hb_backend_t;

typedef enum hb_hw_decode {
    HB_HW_DECODE_AUTO,
    HB_HW_DECODE_OFF,
    HB_HW_DECODE_NVDEC,
} hb_hw_decode_t;

typedef struct hb_job_compute {
    hb_backend_t backend;
    int opencl_device; /* An index in the device list, or -1 for the best. */
    hb_hw_decode_t hw_decode;
} hb_job_compute_t;

static inline bool hb_job_compute_may_use_gpu(const hb_job_compute_t *self)
{
    return (self->backend != HB_BACKEND_SIMD && self->backend != HB_BACKEND_C) || self->hw_decode == HB_HW_DECODE_NVDEC;
}

static inline void hb_job_compute_avoid_gpu(hb_job_compute_t *self)
{
    *self = (hb_job_compute_t){ self->backend == HB_BACKEND_C ? HB_BACKEND_C : HB_BACKEND_SIMD, -1, HB_HW_DECODE_OFF };
}

typedef struct hb_job_execution {
    bool segments, short_segments;
    int parallel; /* Segments at once; 0 fits the machine. */
    bool resume;
    char *work_dir; /* NULL for beside the output. */
} hb_job_execution_t;

/* No preset sets it. */
typedef struct hb_job_cluster {
    char *setting; /* "slurm:OPTIONS"; NULL to run here. */
    int tasks;     /* As hb_plan_params_t.video_tasks. */
} hb_job_cluster_t;

typedef struct hb_job_picture {
    bool deinterlace;  /* The frames that are flagged as interlaced. */
    hb_crop_t crop;    /* Of the upright picture, once the rotate filter has turned it. */
    int width, height; /* These and sar.num may be 0 for the source's, until hb_job_take_source_size(). */
    AVRational sar;
    hb_scaler_t scaler;
    hb_filters_t filters;
} hb_job_picture_t;

typedef enum hb_rate_mode {
    HB_RATE_VARIABLE, /* The source's times. */
    HB_RATE_CONSTANT, /* Frames are dropped and repeated. */
    HB_RATE_PEAK,     /* Frames are dropped where they would exceed the rate. */
} hb_rate_mode_t;

typedef struct hb_job_video {
    const hb_video_encoder_t *encoder;
    hb_rate_mode_t rate_mode;
    AVRational rate;              /* Zero follows the source. */
    int bitrate_kbps;             /* 0 for constant quality. */
    int64_t target_bytes;         /* Of the whole file, or 0. With one, the engine sets the bit rate. */
    bool two_pass, turbo;         /* Only with a bit rate; turbo, a quick first pass, only with two passes. */
    double quality;               /* On the encoder's scale. With x264, 0 is lossless. */
    char *preset;                 /* Never NULL. */
    char *tune, *profile, *level; /* NULL leaves the choice to the encoder. */
    char *options;                /* The encoder's own, "key=value:key=value"; may be NULL. */
    hb_colorimetry_t color;       /* Of the output; an unspecified member follows the source. */
    bool inline_parameter_sets;   /* Repeated before each keyframe. */
} hb_job_video_t;

typedef enum hb_audio_codec {
    HB_AUDIO_AAC,
    HB_AUDIO_AC3,
    HB_AUDIO_EAC3,
    HB_AUDIO_MP3,
    HB_AUDIO_OPUS,
    HB_AUDIO_FLAC16,
    HB_AUDIO_FLAC24,
    HB_AUDIO_VORBIS,
    HB_AUDIO_ALAC16,
    HB_AUDIO_ALAC24,
} hb_audio_codec_t;

typedef enum hb_downmix {
    HB_MIXDOWN_PLAIN, /* To max_channels. */
    HB_MIXDOWN_LEFT_ONLY,
    HB_MIXDOWN_RIGHT_ONLY,
    HB_MIXDOWN_DPL1,
    HB_MIXDOWN_DPL2,
} hb_downmix_t;

/* The kinds of sound that may be passed through. */
enum {
    HB_COPY_AAC = 1 << 0,
    HB_COPY_AC3 = 1 << 1,
    HB_COPY_EAC3 = 1 << 2,
    HB_COPY_TRUEHD = 1 << 3,
    HB_COPY_DTS = 1 << 4,
    HB_COPY_DTSHD = 1 << 5,
    HB_COPY_MP2 = 1 << 6,
    HB_COPY_MP3 = 1 << 7,
    HB_COPY_FLAC = 1 << 8,
    HB_COPY_OPUS = 1 << 9,
    HB_COPY_VORBIS = 1 << 10,
    HB_COPY_ALAC = 1 << 11,
    HB_COPY_PCM = 1 << 12,
};

typedef enum hb_dither {
    HB_DITHER_AUTO, /* Triangular, if the source has more than the output's 16 bits. */
    HB_DITHER_NONE,
    HB_DITHER_RECTANGULAR,
    HB_DITHER_TRIANGULAR,
    HB_DITHER_TRIANGULAR_HIGH_PASS,
    HB_DITHER_LIPSHITZ,
} hb_dither_t;

/* Which tracks are named after their channels. */
typedef enum hb_auto_naming {
    HB_NAME_NO_TRACKS,
    HB_NAME_UNNAMED_TRACKS,
    HB_NAME_ALL_TRACKS, /* But those that the job names. */
} hb_auto_naming_t;

/* Zeros are the defaults. */
typedef struct hb_audio_tuning {
    bool by_quality, sets_compression;
    double quality; /* On the encoder's own scale, in place of a bit rate. */
    int compression;
    double drc;    /* How much of the compression that an AC-3 or E-AC-3 source suggests is applied. */
    bool loud_mix; /* A mixdown is not turned down, and may clip. */
    hb_dither_t dither;
} hb_audio_tuning_t;

typedef struct hb_job_audio {
    int track; /* An index in the title's audio. */
    unsigned
        copy_mask; /* HB_COPY_ flags. Such a track is copied if the container takes it; the rest is the fallback. */
    hb_audio_codec_t codec;
    int bitrate_kbps; /* 0 picks one to suit the codec and the channels. */
    hb_downmix_t mixdown;
    int max_channels; /* A source with fewer keeps its own. */
    int sample_rate;  /* 0 follows the source. */
    double gain_db;
    hb_audio_tuning_t tuning;
    char *name;      /* NULL keeps the source's, */
    bool drops_name; /* unless this is set. */
    hb_auto_naming_t naming;
} hb_job_audio_t;

typedef struct hb_job_subtitle {
    int track; /* An index in the title's subtitles, or -1 for a file. */
    bool burn; /* At most one of a job's. */
    bool is_default;
    bool forced_only;
    char *name;      /* NULL keeps the source's, */
    bool drops_name; /* unless this is set. */

    /* Of an SRT or SSA file. */
    char *path;
    char *codeset; /* NULL if the user did not name one. */
    char language[4];
    int64_t offset_ms;
} hb_job_subtitle_t;

/* The foreign audio search, for the track that translates only what is said in another language. */
typedef struct hb_subtitle_search {
    bool on;
    bool burn, is_default, forced_only; /* For the track that it finds. */
} hb_subtitle_search_t;

/* From the place of one of `count` previews, counted from 1. */
typedef struct hb_preview_range {
    int start, count;
    int64_t length_us; /* 0 for the rest. */
} hb_preview_range_t;

struct hb_job {
    char *source;
    hb_time_range_t range;
    hb_count_range_t frames, chapters;
    hb_preview_range_t preview; /* At most one of these four narrows the job. */
    bool strict;                /* Concealed damage makes the result incomplete. */
    bool is_estimate;           /* It may be run only as one. */
    char *destination;          /* NULL in a draft, and maybe in an estimate. */
    hb_mux_t mux;
    bool optimize;       /* An MP4's index goes first. */
    bool align_av_start; /* A first picture that comes after the sound is shown from time zero. */
    bool ipod_atom;      /* Never written: it draws a warning. */
    bool chapter_markers;
    char **chapter_names; /* In place of the source's, from its first; a NULL one is kept. */
    int chapter_name_count;
    AVDictionary *metadata; /* All that is written, under FFmpeg's keys. */
    hb_job_compute_t compute;
    hb_job_execution_t execution;
    hb_job_cluster_t cluster;
    hb_job_picture_t picture;
    hb_job_video_t video;
    hb_job_audio_t *audio;
    int audio_count;
    hb_job_subtitle_t *subtitles;
    int subtitle_count;
    hb_subtitle_search_t subtitle_search;
    bool keeps_default_subtitle; /* The source's, unless the job names another. */
};

static inline bool hb_is_two_pass(const hb_job_t *job)
{
    return job->video.two_pass && job->video.bitrate_kbps > 0 && job->video.encoder->family->has_two_passes;
}

static inline bool hb_has_short_segments(const hb_job_t *job)
{
    return job->execution.segments && job->execution.short_segments;
}

hb_status_t hb_job_copy(const hb_job_t *job, hb_job_t **copy, hb_error_t *error);

/* Whether a process can have only one of its video encoders open at a time. */
bool hb_job_runs_alone(const hb_job_t *job);

/* The settings that decide the encoded video, as canonical JSON: equal texts give equal video from equal files.
 * NULL if memory ran out. Release it with free(). */
char *hb_job_video_key(const hb_job_t *job);

/* Settles the picture of a job that has no filter to crop and scale. */
hb_status_t hb_job_take_source_size(hb_job_t *job, const hb_title_t *title, hb_error_t *error);

/* What only the source can tell: that the crop leaves a picture, that the tracks and chapters exist; and that the
 * destination is none of the subtitle files. HB_ERR_INVALID otherwise. */
hb_status_t hb_job_check_against(const hb_job_t *job, const hb_title_t *title, hb_error_t *error);

#endif
