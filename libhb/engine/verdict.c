#include "libhb/engine/verdict.h"

#include "libhb/base/log.h"
#include "libhb/container/demuxer.h"
#include "libhb/container/file_holes.h"

#include <libavcodec/avcodec.h>

#include <inttypes.h>
#include <string.h>

/* Headers are often a little off, so a file may end this much early: 5% of its length, or 2 s. */
#define SHORTFALL_DIVISOR 20
#define SHORTFALL_US      (2 * AV_TIME_BASE)

static bool falls_short(const hb_title_t *title, int64_t end_us)
{
    return title->stated_end_us - end_us > HB_MAX(title->stated_end_us / SHORTFALL_DIVISOR, SHORTFALL_US);
}

/* A download that was given its full size beforehand ends in zeros. Only uncompressed media can look like that. */
static bool is_unwritten(const AVCodecParameters *codec, const AVPacket *packet)
{
    bool is_compressed = av_get_exact_bits_per_sample(codec->codec_id) == 0 && codec->codec_id != AV_CODEC_ID_RAWVIDEO;
    return is_compressed && packet->data[0] == 0 && memcmp(packet->data, packet->data + 1, packet->size - 1) == 0;
}

/* Moves *end_us on to where the last of all the streams ends, chosen or not. */
static hb_status_t find_last_stream_end(const hb_title_t *title, hb_interrupt_t *interrupt, int64_t *end_us,
                                        hb_error_t *error)
{
    const hb_demuxer_params_t params = {
        .path = title->path,
        .stream_index = HB_ALL_STREAMS,
        .interrupt = hb_interrupt_callback(interrupt),
    };
    hb_demuxer_t *demuxer;
    HB_TRY(hb_demuxer_open(&params, &demuxer, error));

    AVPacket *packet;
    hb_status_t status = HB_OK;
    while (falls_short(title, *end_us) && (status = hb_demuxer_read(demuxer, &packet, error)) == HB_OK && packet) {
        /* A time code is one packet that spans the stated length, of a truncated file too. */
        const AVCodecParameters *codec = hb_demuxer_format(demuxer)->streams[packet->stream_index]->codecpar;
        int64_t time = hb_packet_time(packet), duration = codec->codec_type == AVMEDIA_TYPE_DATA ? 0 : packet->duration;
        if (time != AV_NOPTS_VALUE && !is_unwritten(codec, packet))
            *end_us = HB_MAX(*end_us,
                             av_sat_sub64(av_rescale_q(av_sat_add64(time, duration), packet->time_base, AV_TIME_BASE_Q),
                                          title->origin_us));
        av_packet_free(&packet);
    }
    hb_demuxer_close(&demuxer);
    return status;
}

static hb_status_t check_length(hb_context_t *context, hb_error_t *error)
{
    const hb_title_t *title = context->title;
    const hb_timeline_t *timeline = &context->timeline;
    int64_t end_us = timeline->range.start_us + context->tally.end_us, last_end_us = end_us;

    /* What is missing after the part that was asked for does not matter. */
    if (end_us + av_rescale_q(timeline->period, timeline->time_base, AV_TIME_BASE_Q) / 2 >= timeline->range.end_us)
        return HB_OK;
    if (!title->cut_short) {
        if (falls_short(title, end_us))
            HB_TRY(find_last_stream_end(title, &context->interrupt, &last_end_us, error));
        if (!falls_short(title, last_end_us))
            return HB_OK;
    }

    if (title->stated_end_us == 0 || title->stated_end_us < end_us - SHORTFALL_US)
        return hb_fail(error, HB_ERR_INCOMPLETE,
                       "%s is truncated: it breaks off after %.2f s, and its full length is unknown", title->path,
                       (double)end_us / AV_TIME_BASE);
    return hb_fail(error, HB_ERR_INCOMPLETE, "%s is truncated: it should last %.2f s, but breaks off after %.2f s",
                   title->path, (double)title->stated_end_us / AV_TIME_BASE, (double)end_us / AV_TIME_BASE);
}

hb_status_t hb_judge_completeness(hb_context_t *context, hb_error_t *error)
{
    HB_TRY(hb_interrupt_overrule(&context->interrupt, check_length(context, error), error));

    int64_t glitches = context->tally.glitches;
    const hb_time_range_t range = context->timeline.range;
    if (glitches == 0 && range.start_us == 0 && range.end_us == HB_TIME_END)
        glitches = context->title->has_lost_part || hb_file_has_hole(context->title->path, &context->interrupt);
    HB_TRY(hb_interrupt_overrule(&context->interrupt, HB_OK, error));
    if (glitches == 0)
        return HB_OK;
    hb_error_set(error, "%s is damaged in %" PRId64 " place%s, which %s", context->title->path, glitches,
                 glitches == 1 ? "" : "s", context->copy ? "the copy may show" : "the decoder concealed or skipped");
    if (context->job->strict)
        return HB_ERR_INCOMPLETE;
    hb_log(HB_LOG_WARNING, "%s", error->message);
    return HB_OK;
}
