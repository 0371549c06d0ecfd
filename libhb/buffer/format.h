/* The formats of pictures and sound between stages, and their names in FFmpeg. */
#ifndef HB_BUFFER_FORMAT_H
#define HB_BUFFER_FORMAT_H

#include "kernels/picture.h"
#include "libhb/buffer/color.h"

#include <libavutil/channel_layout.h>
#include <libavutil/frame.h>
#include <libavutil/samplefmt.h>

typedef enum hb_interlace {
    HB_PROGRESSIVE,
    HB_TOP_FIELD_FIRST,
    HB_BOTTOM_FIELD_FIRST,
} hb_interlace_t;

typedef enum hb_frame_choice {
    HB_NO_FRAMES,
    HB_FLAGGED_FRAMES, /* As interlaced. */
    HB_ALL_FRAMES,
} hb_frame_choice_t;

static inline bool hb_frame_is_chosen(hb_frame_choice_t choice, hb_interlace_t flag)
{
    return choice == HB_ALL_FRAMES || (choice == HB_FLAGGED_FRAMES && flag != HB_PROGRESSIVE);
}

/* What a video encoder is given: 4:2:0, planar or, if it takes that, NV12. */
typedef struct hb_video_format {
    int width, height, depth;
    bool needs_planar;
    AVRational sar;
    hb_colorimetry_t color;
    hb_hdr_t hdr;
    hb_interlace_t interlace;
    AVRational time_base;
    AVRational frame_rate; /* The average, unless constant_rate. */
    bool constant_rate;
} hb_video_format_t;

/* What an audio encoder is given. Its time base is one sample. */
typedef struct hb_audio_format {
    enum AVSampleFormat sample_format;
    int sample_rate;
    AVChannelLayout layout; /* In native order, so it may be copied. */
} hb_audio_format_t;

static inline enum AVPixelFormat hb_planar_pixel_format(int depth)
{
    if (depth == 8)
        return AV_PIX_FMT_YUV420P;
    return depth == 10 ? AV_PIX_FMT_YUV420P10 : AV_PIX_FMT_YUV420P12;
}

hb_interlace_t hb_interlace_of_frame(const AVFrame *frame);

/* False if the kernels do not take that pixel format. */
bool hb_format_from_ffmpeg(enum AVPixelFormat pixel_format, hb_format_t *format);

/* The frame's planes; all zeros if the kernels take neither its format nor its strides. */
hb_picture_t hb_picture_from_frame(const AVFrame *frame);

#endif
