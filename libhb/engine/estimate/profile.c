#include "libhb/engine/estimate/profile.h"

#include "libhb/base/error.h"

#include <libavutil/avstring.h>

/* An index that stops further than this from the end is not the whole of one. */
#define MAX_INDEX_SHORTFALL_US (INT64_C(30) * AV_TIME_BASE)

#define SKIM_COUNT 128

/* Longer than the usual distance between keyframes. */
#define LANDMARK_LEAD_US (INT64_C(12) * AV_TIME_BASE)

static hb_status_t add_point(hb_profile_t *self, hb_profile_point_t point, hb_error_t *error)
{
    const hb_profile_point_t *last = self->count > 0 ? &self->points[self->count - 1] : NULL;
    if (last && (point.time_us <= last->time_us || point.bytes < last->bytes))
        return HB_OK;
    hb_profile_point_t *points = av_fast_realloc(self->points, &self->points_size, (self->count + 1) * sizeof *points);
    if (!points)
        return hb_fail_memory(error);
    self->points = points;
    points[self->count++] = point;
    return HB_OK;
}

static int64_t title_time(const hb_title_t *title, int64_t time)
{
    return av_sat_sub64(av_rescale_q(time, title->video.track.time_base, AV_TIME_BASE_Q), title->origin_us);
}

static hb_status_t open_video(const hb_profile_t *self, hb_landmarks_t *to_note, hb_demuxer_t **demuxer,
                              hb_error_t *error)
{
    const hb_title_t *title = self->context->title;
    const hb_demuxer_params_t params = {
        .path = title->path,
        .stream_index = title->video.track.stream_index,
        .interrupt = hb_interrupt_callback(&self->context->interrupt),
        .landmarks = to_note,
        .notes_landmarks = to_note != NULL,
    };
    return hb_demuxer_open(&params, demuxer, error);
}

/* Leaves no points if the index is not whole. */
static hb_status_t read_index(hb_profile_t *self, hb_demuxer_t *demuxer, hb_error_t *error)
{
    const hb_title_t *title = self->context->title;
    /* Matroska's is read at the first seek. */
    hb_demuxer_skim(demuxer, title->origin_us);
    const AVFormatContext *format = hb_demuxer_format(demuxer);
    AVStream *stream = format->streams[title->video.track.stream_index];
    const int count = avformat_index_get_entries_count(stream);
    if (count < 2 || title_time(title, avformat_index_get_entry(stream, count - 1)->timestamp) <
                         title->duration_us - MAX_INDEX_SHORTFALL_US)
        return HB_OK;

    self->counts_video_alone = !av_match_name("matroska", format->iformat->name);
    const int64_t file_size = avio_size(format->pb);
    int64_t sum = 0, end_us = title->duration_us;
    for (int i = 0; i < count; i++) {
        const AVIndexEntry *entry = avformat_index_get_entry(stream, i);
        const int64_t time_us = title_time(title, entry->timestamp);
        if (entry->pos + entry->size > file_size) {
            end_us = time_us;
            break;
        }
        const hb_profile_point_t point = { time_us, self->counts_video_alone ? sum : entry->pos,
                                           entry->flags & AVINDEX_KEYFRAME };
        HB_TRY(add_point(self, point, error));
        sum += entry->size;
    }
    /* The index went with the file's end, and this is only what the demuxer has come across. */
    if (title->cut_short && end_us == title->duration_us) {
        self->count = 0;
        return HB_OK;
    }
    self->end_us = HB_MIN(self->end_us, end_us);
    return add_point(self, (hb_profile_point_t){ end_us, self->counts_video_alone ? sum : file_size, false }, error);
}

/* Where the clock jumps, seeks go astray; the points that are in order still do as a guide. */
static hb_status_t skim_stream(hb_profile_t *self, hb_demuxer_t *demuxer, hb_error_t *error)
{
    const hb_title_t *title = self->context->title;
    AVIOContext *file = hb_demuxer_format(demuxer)->pb;
    HB_TRY(add_point(self, (hb_profile_point_t){ 0 }, error));
    for (int i = 1; i < SKIM_COUNT; i++) {
        const int64_t time_us = av_rescale(title->duration_us, i, SKIM_COUNT);
        if (hb_demuxer_skim(demuxer, title->origin_us + time_us))
            HB_TRY(add_point(self, (hb_profile_point_t){ time_us, avio_tell(file), false }, error));
    }
    return add_point(self, (hb_profile_point_t){ title->duration_us, avio_size(file), false }, error);
}

static hb_status_t list_frames(hb_profile_t *self, hb_error_t *error)
{
    hb_context_t *context = self->context;
    const hb_time_range_t range = context->timeline.range;
    self->kind = HB_PROFILE_LISTED;
    self->counts_video_alone = true;
    HB_TRY(hb_frame_list_open(context->title, range.start_us, hb_interrupt_callback(&context->interrupt), &self->list,
                              error));
    int64_t sum = 0, end_us = range.start_us;
    while (end_us < range.end_us) {
        hb_listed_frame_t frame;
        HB_TRY(hb_frame_list_next(self->list, &frame, error));
        if (frame.time_us == HB_TIME_END)
            break;
        HB_TRY(add_point(self, (hb_profile_point_t){ frame.time_us, sum, frame.is_keyframe }, error));
        sum += frame.size;
        end_us =
            av_sat_add64(frame.time_us, av_rescale_q(1, av_inv_q(context->title->video.frame_rate), AV_TIME_BASE_Q));
    }
    self->end_us = HB_MIN(end_us, range.end_us);
    return add_point(self, (hb_profile_point_t){ end_us, sum, false }, error);
}

static hb_status_t survey(hb_profile_t *self, hb_error_t *error)
{
    const hb_title_t *title = self->context->title;
    const bool is_stream = av_match_name(title->container, "mpegts,mpeg");
    const bool has_index = av_match_name("mov", title->container) || av_match_name("matroska", title->container) ||
                           av_match_name("avi", title->container);
    if (title->duration_us > 0 && (is_stream || has_index)) {
        hb_demuxer_t *demuxer;
        HB_TRY(open_video(self, NULL, &demuxer, error));
        self->kind = is_stream ? HB_PROFILE_SKIMMED : HB_PROFILE_INDEXED;
        const hb_status_t status = (is_stream ? skim_stream : read_index)(self, demuxer, error);
        hb_demuxer_close(&demuxer);
        HB_TRY(status);
    }
    return self->count > 0 ? HB_OK : list_frames(self, error);
}

hb_status_t hb_profile_open(hb_profile_t *self, hb_context_t *context, hb_error_t *error)
{
    *self = (hb_profile_t){ .context = context, .end_us = context->timeline.range.start_us + context->length_us };
    return hb_interrupt_overrule(&context->interrupt, survey(self, error), error);
}

/* The last point up to that time, or the first. */
static int point_at(const hb_profile_t *self, int64_t time_us)
{
    int low = 0, high = self->count - 1;
    while (low < high) {
        const int middle = (low + high + 1) / 2;
        if (self->points[middle].time_us <= time_us)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

static double bytes_before(const hb_profile_t *self, int64_t time_us)
{
    const int index = point_at(self, time_us);
    const hb_profile_point_t *point = &self->points[index], *next = point + 1;
    if (index + 1 == self->count || time_us <= point->time_us)
        return (double)point->bytes;
    const double share = ((double)time_us - (double)point->time_us) / ((double)next->time_us - (double)point->time_us);
    return (double)point->bytes + share * (double)(next->bytes - point->bytes);
}

double hb_profile_bytes(const hb_profile_t *self, int64_t from_us, int64_t to_us)
{
    return bytes_before(self, to_us) - bytes_before(self, from_us);
}

int64_t hb_profile_keyframe(const hb_profile_t *self, int64_t time_us)
{
    for (int i = point_at(self, time_us); i >= 0; i--) {
        if (self->points[i].is_keyframe)
            return self->points[i].time_us;
    }
    return time_us;
}

/* If the seek goes astray, a pipeline finds no landmark, and reads the file from its start. */
static hb_status_t note_landmarks(const hb_title_t *title, hb_demuxer_t *demuxer, int64_t time_us, hb_error_t *error)
{
    if (time_us > LANDMARK_LEAD_US && !hb_demuxer_skim(demuxer, title->origin_us + time_us - LANDMARK_LEAD_US))
        return HB_OK;
    for (bool has_arrived = false; !has_arrived;) {
        AVPacket *packet;
        HB_TRY(hb_demuxer_read(demuxer, &packet, error));
        has_arrived = !packet || (packet->pts != AV_NOPTS_VALUE && title_time(title, packet->pts) > time_us);
        av_packet_free(&packet);
    }
    return HB_OK;
}

hb_status_t hb_profile_take_landmarks(const hb_profile_t *self, int64_t time_us, hb_landmarks_t **landmarks,
                                      hb_error_t *error)
{
    *landmarks = self->list ? hb_frame_list_landmarks(self->list) : NULL;
    if (self->kind != HB_PROFILE_SKIMMED)
        return HB_OK;
    if (!(*landmarks = hb_landmarks_create()))
        return hb_fail_memory(error);
    hb_demuxer_t *demuxer = NULL;
    hb_status_t status = open_video(self, *landmarks, &demuxer, error);
    if (status == HB_OK)
        status = note_landmarks(self->context->title, demuxer, time_us, error);
    hb_demuxer_close(&demuxer);
    if (status != HB_OK)
        hb_landmarks_close(landmarks);
    return status;
}

void hb_profile_return_landmarks(const hb_profile_t *self, hb_landmarks_t **landmarks)
{
    if (self->kind == HB_PROFILE_SKIMMED)
        hb_landmarks_close(landmarks);
    *landmarks = NULL;
}

void hb_profile_close(hb_profile_t *self)
{
    hb_frame_list_close(&self->list);
    av_freep((void *)&self->points);
}
