#include "libhb/engine/subtitle/pass.h"

#include "libhb/base/error.h"
#include "libhb/container/demuxer.h"

#include <libavutil/avstring.h>

/* No muxer stores a subtitle further than this behind its pictures. */
#define MAX_LAG_US (INT64_C(30) * AV_TIME_BASE)

/* With an index, only the subtitles' own bytes are read. Without, the video shows when the job's range is over; and a
 * clock that may jump is mended from all streams. */
static void skip_other_streams(const hb_subtitle_pass_t *pass, const AVFormatContext *format)
{
    if (format->iformat->flags & AVFMT_TS_DISCONT)
        return;
    const bool needs_video =
        pass->context->timeline.range.end_us != HB_TIME_END && !av_match_name("mov", format->iformat->name);
    for (int index = 0; index < (int)format->nb_streams; index++) {
        bool is_wanted = (needs_video && index == pass->context->title->video.track.stream_index) ||
                         pass->wants(pass->opaque, index);
        format->streams[index]->discard = is_wanted ? AVDISCARD_DEFAULT : AVDISCARD_ALL;
    }
}

static bool ends_pass(const hb_subtitle_pass_t *pass, const AVPacket *packet)
{
    const hb_title_t *title = pass->context->title;
    const int64_t end_us = pass->context->timeline.range.end_us, time = hb_packet_time(packet);
    return end_us != HB_TIME_END && packet->stream_index == title->video.track.stream_index && time != AV_NOPTS_VALUE &&
           av_compare_ts(time, packet->time_base, title->origin_us + end_us + MAX_LAG_US, AV_TIME_BASE_Q) > 0;
}

static hb_status_t read_packets(const hb_subtitle_pass_t *pass, hb_demuxer_t *demuxer, hb_error_t *error)
{
    skip_other_streams(pass, hb_demuxer_format(demuxer));
    for (bool has_ended = false; !has_ended;) {
        AVPacket *packet;
        HB_TRY(hb_demuxer_read(demuxer, &packet, error));
        has_ended = !packet || ends_pass(pass, packet);
        hb_status_t status = has_ended ? HB_OK : pass->take(pass->opaque, packet, error);
        av_packet_free(&packet);
        HB_TRY(status);
    }
    return HB_OK;
}

hb_status_t hb_subtitle_pass_run(const hb_subtitle_pass_t *pass, hb_error_t *error)
{
    const hb_demuxer_params_t params = {
        .path = pass->context->title->path,
        .stream_index = HB_ALL_STREAMS,
        .interrupt = pass->interrupt,
    };
    hb_demuxer_t *demuxer;
    HB_TRY(hb_demuxer_open(&params, &demuxer, error));
    hb_status_t status = read_packets(pass, demuxer, error);
    hb_demuxer_close(&demuxer);
    return status;
}
