#include "libhb/engine/subtitle/collector.h"

#include "libhb/base/log.h"
#include "libhb/base/shortage.h"
#include "libhb/buffer/bytes.h"
#include "libhb/codec/display_set.h"
#include "libhb/codec/subtitle_text.h"
#include "libhb/container/demuxer.h"
#include "libhb/filter/bitmap_subtitle.h"

/* Nobody means words to stay longer than this without saying so. */
#define MAX_OPEN_MS 10000

/* A damaged file may say any time; these leave room for sums, and are months away. */
#define MAX_TIME_MS (INT64_C(1) << 34)

static hb_status_t open_decoder(hb_collector_t *self, hb_error_t *error)
{
    const AVCodec *codec = avcodec_find_decoder(hb_subtitle_codec(self->track));
    AVDictionary *options = NULL;
    self->decoder = avcodec_alloc_context3(codec);
    int code =
        self->decoder ? avcodec_parameters_to_context(self->decoder, self->track->source.codec) : AVERROR(ENOMEM);
    if (code >= 0) {
        self->decoder->pkt_timebase = AV_TIME_BASE_Q;
        /* A wrong letter is better than a lost cue. */
        self->decoder->sub_charenc_mode = FF_SUB_CHARENC_MODE_IGNORE;
        code = av_dict_parse_string(&options, "txt_format=text,txt_page=subtitle", "=", ",", 0);
    }
    if (code >= 0 && self->track->drops_unforced)
        code = av_dict_set(&options, "forced_subs_only", "1", 0);
    if (code >= 0)
        code = avcodec_open2(self->decoder, codec, &options);
    av_dict_free(&options);
    return code >= 0
               ? HB_OK
               : hb_fail(error, HB_ERR_FAILED, "cannot decode subtitle %s: %s", self->track->label, av_err2str(code));
}

static hb_status_t open_merger(hb_collector_t *self, hb_error_t *error)
{
    int code = av_bsf_list_parse_str("pgs_frame_merge", &self->merger);
    if (code >= 0) {
        self->merger->par_in->codec_id = AV_CODEC_ID_HDMV_PGS_SUBTITLE;
        self->merger->time_base_in = AV_TIME_BASE_Q;
        code = av_bsf_init(self->merger);
    }
    return code >= 0
               ? HB_OK
               : hb_fail(error, HB_ERR_FAILED, "cannot copy subtitle %s: %s", self->track->label, av_err2str(code));
}

hb_status_t hb_collector_open(hb_collector_t *collector, const hb_context_t *context, hb_subtitle_track_t *track,
                              hb_error_t *error)
{
    const bool is_file = track->choice->track < 0;
    *collector = (hb_collector_t){
        .context = context,
        .track = track,
        .zero_us = context->timeline.range.start_us + (is_file ? 0 : context->title->origin_us) -
                   track->choice->offset_ms * 1000,
        .reads_video = !is_file && track->source.stream_index == context->title->video.track.stream_index,
    };
    hb_cues_clear(&track->cues);

    /* A DVD subtitle's length is among its commands. */
    if (track->form != HB_CUE_PACKET || hb_subtitle_codec(track) == AV_CODEC_ID_DVD_SUBTITLE)
        return open_decoder(collector, error);
    return hb_subtitle_codec(track) == AV_CODEC_ID_HDMV_PGS_SUBTITLE ? open_merger(collector, error) : HB_OK;
}

static int64_t output_ms(const hb_collector_t *self, int64_t time_us)
{
    return HB_CLAMP(av_rescale(av_sat_sub64(time_us, self->zero_us), 1, 1000), -MAX_TIME_MS, MAX_TIME_MS);
}

static int64_t packet_end_ms(const hb_collector_t *self, const AVPacket *packet)
{
    if (packet->duration > 0)
        return output_ms(self, av_sat_add64(packet->pts, packet->duration));
    /* Scripts do have events that last no time. */
    return hb_subtitle_codec(self->track) == AV_CODEC_ID_ASS ? output_ms(self, packet->pts) : HB_CUE_OPEN;
}

/* A bitmap replaces the one before it; text ends only text whose end was not given. */
static void end_previous(hb_collector_t *self, int64_t time_ms)
{
    hb_cues_t *cues = &self->track->cues;
    hb_cue_t *last = cues->count > 0 ? &cues->list[cues->count - 1] : NULL;
    const bool replaces =
        self->track->form == HB_CUE_BITMAP || hb_subtitle_codec(self->track) == AV_CODEC_ID_DVD_SUBTITLE;
    if (!last || time_ms < last->start_ms)
        return;
    if (replaces)
        last->end_ms = HB_MIN(last->end_ms, time_ms);
    else if (last->end_ms == HB_CUE_OPEN)
        last->end_ms = HB_MIN(time_ms, last->start_ms + MAX_OPEN_MS);
    if (replaces && last->end_ms <= HB_MAX(last->start_ms, 0))
        cues->count--;
}

static hb_status_t add_cue(hb_collector_t *self, int64_t start_ms, int64_t end_ms, const void *content, size_t size,
                           hb_error_t *error)
{
    end_previous(self, start_ms);
    return start_ms < 0 && end_ms <= 0 ? HB_OK
                                       : hb_cues_add(&self->track->cues, start_ms, end_ms, content, size, error);
}

/* The sets that build up the screen as it is at the start are all sent at the start. */
static hb_status_t add_display_set(hb_collector_t *self, AVPacket *packet, hb_error_t *error)
{
    hb_subtitle_track_t *track = self->track;
    if (track->drops_unforced) {
        if (av_packet_make_writable(packet) < 0)
            return hb_fail_memory(error);
        self->has_forced |= hb_pgs_keep_forced(packet) > 0;
    }
    int64_t start_ms = HB_MAX(output_ms(self, packet->pts), 0);
    if (start_ms == 0 && hb_display_set_stands_alone(hb_subtitle_codec(track), packet))
        track->cues.count = 0;
    return hb_cues_add(&track->cues, start_ms, HB_CUE_OPEN, packet->data, packet->size, error);
}

static hb_status_t merge_segments(hb_collector_t *self, AVPacket *packet, hb_error_t *error)
{
    int code = av_bsf_send_packet(self->merger, packet);
    while (code >= 0 && (code = av_bsf_receive_packet(self->merger, packet)) >= 0) {
        HB_TRY(add_display_set(self, packet, error));
        av_packet_unref(packet);
    }
    self->bad_count += code != AVERROR(EAGAIN);
    return HB_OK;
}

static void describe(const hb_collector_t *self, const AVSubtitle *subtitle, const AVPacket *packet, AVBPrint *content)
{
    const hb_subtitle_track_t *track = self->track;
    if (track->form == HB_CUE_BITMAP) {
        hb_bitmap_subtitle_pack(subtitle, self->decoder->width, self->decoder->height, content);
    } else if (track->form == HB_CUE_PACKET) {
        av_bprint_append_data(content, (const char *)packet->data, subtitle->num_rects > 0 ? packet->size : 0);
    } else {
        for (unsigned i = 0; i < subtitle->num_rects; i++) {
            if (subtitle->rects[i]->ass)
                hb_subtitle_plain_text(subtitle->rects[i]->ass, hb_subtitle_codec(track) == AV_CODEC_ID_ASS, content);
        }
    }
}

static hb_status_t add_decoded(hb_collector_t *self, const AVSubtitle *subtitle, const AVPacket *packet,
                               hb_error_t *error)
{
    const int64_t time_ms = output_ms(self, subtitle->pts != AV_NOPTS_VALUE ? subtitle->pts : packet->pts);
    int64_t start_ms = time_ms + (self->track->form == HB_CUE_PACKET ? 0 : subtitle->start_display_time);
    int64_t end_ms = time_ms + subtitle->end_display_time;
    if (subtitle->end_display_time == 0 || subtitle->end_display_time == UINT32_MAX)
        end_ms = hb_has_display_sets(hb_subtitle_codec(self->track)) ? HB_CUE_OPEN : packet_end_ms(self, packet);

    AVBPrint content;
    av_bprint_init(&content, 0, AV_BPRINT_SIZE_UNLIMITED);
    describe(self, subtitle, packet, &content);
    self->has_forced |= content.len > 0;
    hb_status_t status = av_bprint_is_complete(&content)
                             ? add_cue(self, start_ms, end_ms, content.str, content.len, error)
                             : hb_fail_memory(error);
    av_bprint_finalize(&content, NULL);
    return status;
}

static hb_status_t decode(hb_collector_t *self, AVPacket *packet, hb_error_t *error)
{
    /* A fragmented MP4 gives its samples no length, and the decoder ignores the empty one that ends a cue. */
    if (hb_subtitle_codec(self->track) == AV_CODEC_ID_MOV_TEXT)
        end_previous(self, output_ms(self, packet->pts));

    AVSubtitle subtitle;
    int is_ready = 0;
    const hb_memory_watch_t watch = hb_watch_memory();
    self->bad_count += avcodec_decode_subtitle2(self->decoder, &subtitle, &is_ready, packet) < 0;
    hb_status_t status = HB_OK;
    if (is_ready) {
        status = add_decoded(self, &subtitle, packet, error);
        avsubtitle_free(&subtitle);
    }
    return hb_memory_overrule(watch, status, error);
}

static hb_status_t collect(hb_collector_t *self, AVPacket *packet, hb_error_t *error)
{
    av_packet_rescale_ts(packet, packet->time_base, AV_TIME_BASE_Q);
    packet->pts = hb_packet_time(packet);
    /* The later parts of a subtitle may have no time. */
    if (packet->pts == AV_NOPTS_VALUE)
        packet->pts = self->latest_us;
    self->latest_us = packet->pts;

    if (self->decoder)
        return decode(self, packet, error);
    if (self->merger)
        return merge_segments(self, packet, error);
    if (hb_has_display_sets(hb_subtitle_codec(self->track)))
        return add_display_set(self, packet, error);
    return add_cue(self, output_ms(self, packet->pts), packet_end_ms(self, packet), packet->data, packet->size, error);
}

static hb_status_t collect_and_free(hb_collector_t *self, AVPacket *packet, hb_error_t *error)
{
    hb_status_t status = packet ? collect(self, packet, error) : hb_fail_memory(error);
    av_packet_free(&packet);
    return status;
}

static hb_status_t collect_captions(hb_collector_t *self, bool video_has_ended, hb_error_t *error)
{
    for (AVPacket *packet; (packet = hb_captions_take(&self->captions, video_has_ended));)
        HB_TRY(collect_and_free(self, packet, error));
    return HB_OK;
}

hb_status_t hb_collector_add(hb_collector_t *collector, const AVPacket *packet, hb_error_t *error)
{
    if (!collector->reads_video)
        return collect_and_free(collector, av_packet_clone(packet), error);
    HB_TRY(hb_captions_add(&collector->captions, packet, error));
    return collect_captions(collector, false, error);
}

/* The decoder gives a caption only once it is erased, so the one that is still showing has to be. */
static hb_status_t erase_last_caption(hb_collector_t *self, int64_t time_us, hb_error_t *error)
{
    /* Padding, so that it is not taken for a repeat; then "erase displayed memory" in either field. */
    static const uint8_t commands[] = { 0xFC, 0x80, 0x80, 0xFC, 0x94, 0x2C, 0xFD, 0x15, 0x2C };
    AVPacket *packet = hb_packet_holding(commands, sizeof commands);
    if (packet) {
        packet->time_base = AV_TIME_BASE_Q;
        packet->pts = time_us;
    }
    return collect_and_free(self, packet, error);
}

static int count_from(const hb_cues_t *cues, int64_t time_ms)
{
    int count = 0;
    for (int i = 0; i < cues->count; i++)
        count += cues->list[i].start_ms >= time_ms;
    return count;
}

/* A title's length may be a little off, so its own subtitles are cut only where the job is. */
static void cut_to_output(hb_collector_t *self, int64_t film_end_ms)
{
    hb_subtitle_track_t *track = self->track;
    const hb_time_range_t range = self->context->timeline.range;
    int64_t end_ms = range.end_us == HB_TIME_END ? HB_CUE_OPEN : (range.end_us - range.start_us) / 1000;
    if (track->choice->track < 0 && film_end_ms > 0 && film_end_ms < end_ms) {
        end_ms = film_end_ms;
        int late = count_from(&track->cues, end_ms);
        if (late > 0)
            hb_log(HB_LOG_WARNING, "subtitle %s goes on after the film ends; cues left out: %d", track->label, late);
    }
    hb_cues_finish(&track->cues, end_ms);

    hb_cue_t *last = track->cues.count > 0 ? &track->cues.list[track->cues.count - 1] : NULL;
    if (last && last->end_ms == HB_CUE_OPEN)
        last->end_ms =
            film_end_ms > last->start_ms ? film_end_ms : last->start_ms + (film_end_ms > 0 ? 0 : MAX_OPEN_MS);
}

hb_status_t hb_collector_finish(hb_collector_t *collector, hb_error_t *error)
{
    const hb_subtitle_track_t *track = collector->track;
    const int64_t length_us = HB_MAX(collector->context->length_us, 0);
    HB_TRY(collect_captions(collector, true, error));
    if (hb_subtitle_codec(track) == AV_CODEC_ID_EIA_608)
        HB_TRY(erase_last_caption(collector, HB_MAX(collector->latest_us, collector->zero_us + length_us), error));
    if (track->form == HB_CUE_PLAIN || hb_subtitle_codec(track) == AV_CODEC_ID_SUBRIP)
        end_previous(collector, MAX_TIME_MS);
    cut_to_output(collector, length_us / 1000);
    int most;
    HB_TRY(hb_cues_most_at_once(&track->cues, &most, error));
    HB_TRY(hb_check_count(track->choice->path ? track->choice->path : collector->context->title->path, most,
                          HB_MAX_CUES_AT_ONCE, "subtitles on the screen at once", error));

    if (collector->bad_count > 0)
        hb_log(HB_LOG_WARNING, "subtitle %s is damaged; packets left out: %d", track->label, collector->bad_count);
    if (track->cues.count == 0 || (track->drops_unforced && !collector->has_forced))
        hb_log(HB_LOG_WARNING, "subtitle %s has no %scues in the part that is encoded", track->label,
               track->drops_unforced ? "forced " : "");
    return HB_OK;
}

void hb_collector_close(hb_collector_t *collector)
{
    avcodec_free_context(&collector->decoder);
    av_bsf_free(&collector->merger);
    hb_captions_clear(&collector->captions);
}
