/* Every difference between the FFmpeg releases that libhb builds against, 5.1 and later. */
#ifndef HB_BASE_FFMPEG_H
#define HB_BASE_FFMPEG_H

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>

#include <stdbool.h>

/* The data that an AVIOContext hands to its write callback. */
#if LIBAVFORMAT_VERSION_MAJOR >= 61
typedef const uint8_t hb_avio_data_t;
#else
typedef uint8_t hb_avio_data_t;
#endif

/* Whether Matroska files state the encoder delay of every codec, not of Opus alone. */
#define HB_MATROSKA_KEEPS_DELAY (LIBAVFORMAT_VERSION_MAJOR >= 60)

/* Whether they state how a picture is to be turned. */
#define HB_MATROSKA_KEEPS_ROTATION (LIBAVFORMAT_VERSION_INT >= AV_VERSION_INT(60, 16, 100))

/* Whether the MP4 muxer may drop the parameter sets in HEVC packets that have start codes, under the tag hvc1. */
#define HB_MP4_STRIPS_HEVC_PARAMETERS (LIBAVFORMAT_VERSION_MAJOR >= 61)

/* Whether the H.264 decoder marks every frame that it has concealed, even when frames are decoded on several threads.
 */
#define HB_THREADED_H264_REPORTS_DAMAGE (LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 31, 100))

/* The lowest profile of DTS that is DTS-HD. */
#ifdef AV_PROFILE_DTS_HD_HRA
#define HB_PROFILE_DTS_HD AV_PROFILE_DTS_HD_HRA
#else
#define HB_PROFILE_DTS_HD FF_PROFILE_DTS_HD_HRA
#endif

/* NULL unless the stream has side data of that type and at least that size. */
const void *hb_av_stream_side_data(const AVStream *stream, enum AVPacketSideDataType type, size_t size);

/* Attaches a copy of `data`. Returns an AVERROR code. */
int hb_av_add_stream_side_data(AVStream *stream, enum AVPacketSideDataType type, const void *data, size_t size);

/* Attaches all the side data of `from` to a stream that has its codec parameters already. Returns an AVERROR code. */
int hb_av_copy_stream_side_data(AVStream *to, const AVStream *from);

bool hb_av_frame_is_interlaced(const AVFrame *frame);
bool hb_av_frame_has_top_field_first(const AVFrame *frame);
void hb_av_frame_set_fields(AVFrame *frame, bool interlaced, bool top_field_first);

/* In the stream's time base; 0 if unknown. */
int64_t hb_av_frame_duration(const AVFrame *frame);

/* Tells an encoder how long its frames last. Call the first before avcodec_open2(), the second before each send. */
void hb_av_heed_frame_durations(AVCodecContext *encoder);
void hb_av_set_frame_duration(AVCodecContext *encoder, AVFrame *frame, int64_t duration);

bool hb_av_frame_is_key(const AVFrame *frame);

/* Has frames tell which packet they came from. Call the first before avcodec_open2(), the second before each send. */
void hb_av_carry_packet_numbers(AVCodecContext *context);
void hb_av_number_packet(AVCodecContext *context, AVPacket *packet, int64_t number);
int64_t hb_av_frame_packet_number(const AVFrame *frame);

/* Lets a decoder's threads call get_buffer2() themselves. */
void hb_av_allow_threaded_callbacks(AVCodecContext *context);

#endif
