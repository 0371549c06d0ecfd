/* What a scan found. libhb/engine/scan.c fills it in; everything else only reads it. */
#ifndef HB_JOB_TITLE_H
#define HB_JOB_TITLE_H

#include "kernels/orient/orient.h"
#include "libhb/buffer/format.h"

#include <handbrake/title.h>

#include <libavcodec/codec_par.h>
#include <libavutil/rational.h>

#include <stdatomic.h>

enum {
    HB_USUAL_PREVIEWS = 10,
    HB_MAX_PREVIEWS = 1000
};

typedef struct hb_crop {
    int top, bottom, left, right;
} hb_crop_t;

/* One stream of the source. */
typedef struct hb_track {
    const char *path; /* The title's, for messages. Only its video has it. */
    int stream_index;
    AVCodecParameters *codec;
    AVRational time_base;
    char language[4];   /* ISO 639-2; "und" if unknown. */
    char *name;         /* May be NULL. */
    int disposition;    /* AV_DISPOSITION_ flags. */
    AVDictionary *tags; /* Of an attachment: its file name and type. */
    int x264_build;     /* The release that wrote an H.264 stream, which only its first packet tells; 0 if unknown. */
} hb_track_t;

/* HDR metadata that changes from scene to scene. No output keeps it. */
enum {
    HB_DYNAMIC_HDR10_PLUS = 1 << 0,
    HB_DYNAMIC_DOLBY_VISION = 1 << 1,
};

static inline const char *hb_dynamic_hdr_name(unsigned flags)
{
    return flags == HB_DYNAMIC_HDR10_PLUS     ? "HDR10+"
           : flags == HB_DYNAMIC_DOLBY_VISION ? "Dolby Vision"
                                              : "HDR10+ and Dolby Vision";
}

typedef struct hb_title_video {
    hb_track_t track;
    hb_orientation_t orientation; /* What makes the stored picture upright. */
    int width, height;            /* Upright, as are the next three. */
    AVRational sar;
    hb_crop_t auto_crop;  /* Zeros without HB_SCAN_FIND_CROP. */
    hb_crop_t loose_crop; /* Never more than auto_crop. */
    enum AVPixelFormat pixel_format;
    hb_colorimetry_t color; /* No member is unspecified: what the source leaves out is guessed. */
    bool color_guessed;
    hb_hdr_t hdr;
    unsigned dynamic_hdr;     /* HB_DYNAMIC_ flags. */
    hb_interlace_t interlace; /* Of the first frame, as stored. */
    AVRational frame_rate;    /* The average, if the rate varies. */
    bool constant_rate; /* The opening frames are evenly spaced at that rate, as nearly as their time base allows. */
    int64_t first_pts;  /* Of the first frame shown, in the track's time base. */
    bool detection_is_done, interlace_detected; /* See HB_SCAN_DETECT_INTERLACE. */
} hb_title_video_t;

/* It lasts until the next one, or the end. */
typedef struct hb_chapter {
    int64_t start_us; /* From the title's origin. */
    char *name;       /* May be NULL. */
} hb_chapter_t;

struct hb_title {
    atomic_int references;
    char *path;
    const char *container; /* FFmpeg's name for it. */
    int64_t origin_us;     /* The source's clock at what the user calls zero. */
    int64_t duration_us;   /* 0 if unknown. */
    hb_title_video_t video;
    hb_track_t *audio;
    int audio_count;
    hb_track_t *subtitles; /* Captions inside the video stream are one too, with that stream's index. */
    int subtitle_count;
    hb_track_t *attachments; /* Fonts, cover art and data tracks. */
    int attachment_count;
    hb_chapter_t *chapters; /* In order. */
    int chapter_count;
    AVDictionary *metadata; /* Title, date, location and the like, under FFmpeg's keys. */
    int64_t stated_end_us;  /* From the origin: where the header says that the file ends. 0 if it does not say. */
    bool cut_short;         /* The file's index or sizes point past its end. */
    bool has_lost_part;     /* To damage that a job would not come across: a whole track, or the opening pictures. */
};

/* What to call it in a message about its end. */
static inline const char *hb_title_noun(const hb_title_t *title)
{
    return title->cut_short ? "truncated source" : "source";
}

/* hb_title_json(), given the one answer that takes more than the scan. */
char *hb_title_describe(const hb_title_t *title, bool is_interlaced);

/* Another reference, to release with hb_title_close(). */
hb_title_t *hb_title_ref(const hb_title_t *title);

#endif
