#include "libhb/engine/scan/combing.h"

#include "libhb/base/error.h"
#include "libhb/base/log.h"
#include "libhb/codec/decoding.h"
#include "libhb/container/demuxer.h"
#include "libhb/filter/fields/measure.h"

#include <math.h>
#include <stdlib.h>

#define MAX_RUNS   8
#define US_PER_RUN (4 * AV_TIME_BASE)

/* So many take a few hundredths of a second, so small pictures get more runs. */
#define CHEAP_PIXELS   15000000
#define MAX_CHEAP_RUNS 30

/* Combing in fewer of the moving frames is chance. */
#define MOVING_PER_COMBED 25

/* A run is to hold a whole cycle of pulldown in motion. It goes on through stills, which are quick to decode. */
#define MOVING_PER_RUN HB_PULLDOWN_FRAMES
#define FRAMES_PER_RUN 30

/* A run that shows nothing but progressive motion ends sooner. Pulldown leaves three such frames in a row. */
#define PLAIN_PER_RUN      2
#define PLAIN_PER_NTSC_RUN 4

/* The same on every machine, as is the verdict. Each further thread decodes one more frame than a run needs. */
#define THREADS 2

/* Packets that give no frame yet, or are a frame's second field, must not go on for ever. */
#define PACKETS_PER_FRAME 4

/* No interlaced format has more rows. */
#define MAX_INTERLACED_HEIGHT 1200

/* Values of hb_field_change(): more than compression usually causes, and more than a camera's noise. */
#define MOTION      (3 * 16)
#define BOLD_MOTION (12 * 16)

/* A field lies three times as far in time from the previous frame's first field as from its second. */
#define FARTHER_ZIGZAG 1.1

/* A field that pulldown has parted from its frame leaves less than this share once it is back. */
#define MENDED_ZIGZAG 0.45

/* With the fields' times as evidence too, a little combing will do, if it is taller than noise or a letter makes it. */
#define SURVEY_ROWS         9
#define SURVEY_BLOCK_HEIGHT 32
#define SURVEY_BLOCK_THRESH 8

typedef struct findings {
    int frames, moving, progressive;
    int combed[2];       /* By the field that comes first. */
    int repeated_fields; /* Frames in which one field alone moves. */
    int repeat_flags;
} findings_t;

typedef struct search {
    hb_interrupt_t *interrupt;
    hb_demuxer_t *demuxer;
    hb_decoding_t decoding;
    hb_plane_t before, current, after;
    findings_t found;
    findings_t before_run;
    int runs;              /* That the current one stands for. */
    int plain_run;         /* The progressive frames that suffice for one. */
    int64_t last_position; /* In the file, of the furthest packet that was decoded. */
} search_t;

static bool is_combed(const search_t *self)
{
    hb_comb_settings_t settings = hb_usual_comb_settings;
    settings.block_thresh = SURVEY_BLOCK_THRESH;
    settings.block_height = SURVEY_BLOCK_HEIGHT;
    return hb_comb_count(&self->before, &self->current, &self->after, &settings, SURVEY_ROWS) > SURVEY_BLOCK_THRESH;
}

static void judge_current(search_t *self)
{
    if (!hb_planes_match(&self->current, &self->before))
        return;
    const int top = hb_field_change(&self->current, &self->before, 0);
    const int bottom = hb_field_change(&self->current, &self->before, 1);
    if (HB_MAX(top, bottom) < MOTION)
        return;
    findings_t *found = &self->found;
    const bool repeats_a_field = 2 * HB_MIN(top, bottom) < HB_MAX(top, bottom);
    found->moving++;
    found->repeated_fields += repeats_a_field;

    const hb_field_comparison_t zigzag = hb_compare_fields(&self->current, &self->before);
    const int first = zigzag.crossed[1] < zigzag.crossed[0];
    const double own = (double)zigzag.own, near = (double)zigzag.crossed[first], far = (double)zigzag.crossed[!first];
    if (hb_looks_progressive(zigzag)) {
        found->progressive++;
    } else if (!is_combed(self)) {
        found->progressive += HB_MAX(top, bottom) >= BOLD_MOTION;
    } else {
        /* Fine lines that move or fade look combed too. But they do not tell one field's time from the other's, and
         * where one field stands still, the previous frame does not mend them. */
        found->combed[first] += far > FARTHER_ZIGZAG * near && (!repeats_a_field || near < MENDED_ZIGZAG * own);
    }
}

static bool run_is_over(const search_t *self)
{
    const findings_t *now = &self->found, *then = &self->before_run;
    const int moving = now->moving - then->moving;
    const bool is_plain = now->progressive - then->progressive == moving && now->repeat_flags == 0;
    return now->frames - then->frames >= self->runs * FRAMES_PER_RUN ||
           moving >= self->runs * (is_plain ? self->plain_run : MOVING_PER_RUN);
}

static hb_status_t take_frame(void *opaque, AVFrame *frame, hb_error_t *error)
{
    search_t *self = opaque;
    if (run_is_over(self)) {
        av_frame_free(&frame);
        return HB_OK;
    }
    const hb_plane_t spare = self->before;
    self->before = self->current;
    self->current = self->after;
    self->after = spare;
    self->found.frames++;
    self->found.repeat_flags += frame->repeat_pict == 1;

    const hb_status_t status = hb_plane_read(&self->after, frame, 0, (hb_crop_t){ 0 }, error);
    av_frame_free(&frame);
    if (status == HB_OK)
        judge_current(self);
    return status;
}

static void forget_frames(search_t *self)
{
    hb_plane_clear(&self->before);
    hb_plane_clear(&self->current);
    hb_plane_clear(&self->after);
}

/* Does the work of `runs` runs from the next keyframe, unless that has been seen. */
static hb_status_t sample(search_t *self, int runs, bool *is_new, hb_error_t *error)
{
    AVPacket *packet;
    HB_TRY(hb_demuxer_read_keyframe(self->demuxer, &packet, error));
    *is_new = packet && (packet->pos < 0 || packet->pos > self->last_position);
    self->before_run = self->found;
    self->runs = runs;
    const int most_packets = runs * FRAMES_PER_RUN * PACKETS_PER_FRAME;

    hb_status_t status = HB_OK;
    for (int fed = 0; status == HB_OK && *is_new && packet && fed < most_packets && !run_is_over(self); fed++) {
        self->last_position = HB_MAX(self->last_position, packet->pos);
        status = hb_decoding_feed(&self->decoding, packet, take_frame, self, error);
        av_packet_free(&packet);
        if (status == HB_OK)
            status = hb_demuxer_read(self->demuxer, &packet, error);
    }
    /* Short of the end, the frames that the decoder still holds may have gaps between them. */
    if (status == HB_OK && *is_new && !packet)
        status = hb_decoding_feed(&self->decoding, NULL, take_frame, self, error);
    av_packet_free(&packet);
    avcodec_flush_buffers(self->decoding.context);
    forget_frames(self);
    return status;
}

static hb_status_t open_source(search_t *self, const hb_title_t *title, hb_error_t *error)
{
    hb_demuxer_close(&self->demuxer);
    self->last_position = -1;
    const hb_demuxer_params_t params = {
        .path = title->path,
        .stream_index = title->video.track.stream_index,
        .interrupt = hb_interrupt_callback(self->interrupt),
    };
    return hb_demuxer_open(&params, &self->demuxer, error);
}

/* Leaves out the first keyframe. Counts those that were new. */
static hb_status_t sample_keyframes(search_t *self, const hb_title_t *title, int runs, int *done, hb_error_t *error)
{
    AVPacket *first;
    HB_TRY(hb_demuxer_read_keyframe(self->demuxer, &first, error));
    if (!first || hb_demuxer_format(self->demuxer)->iformat->flags & AVFMT_NOTIMESTAMPS)
        runs = 0;
    else
        self->last_position = first->pos;
    av_packet_free(&first);

    for (int i = 0; i < runs; i++) {
        if (!hb_demuxer_skim(self->demuxer, title->origin_us + title->duration_us / (runs + 1) * (i + 1)))
            break;
        bool is_new;
        HB_TRY(sample(self, 1, &is_new, error));
        *done += is_new;
    }
    return HB_OK;
}

static hb_status_t sample_title(search_t *self, const hb_title_t *title, hb_error_t *error)
{
    const hb_decoding_params_t params = { .track = &title->video.track, .threads = THREADS };
    HB_TRY(hb_decoding_open(&self->decoding, &params, error));
    HB_TRY(open_source(self, title, error));

    const int64_t pixels = (int64_t)title->video.width * title->video.height;
    const int cheap_runs = (int)HB_MIN(CHEAP_PIXELS / MOVING_PER_RUN / pixels, MAX_CHEAP_RUNS);
    const int runs = (int)HB_CLAMP(HB_MAX(title->duration_us / US_PER_RUN, cheap_runs), 2, MAX_RUNS);
    int done = 0;
    HB_TRY(sample_keyframes(self, title, runs, &done, error));
    if (2 * done > runs)
        return HB_OK;

    /* With too few keyframes, the rest is one long run from the start. */
    bool is_new;
    HB_TRY(open_source(self, title, error));
    return sample(self, HB_MAX(runs - done, cheap_runs), &is_new, error);
}

static bool has_rate(const hb_title_video_t *video, int whole_rate)
{
    return fabs(av_q2d(video->frame_rate) - whole_rate) < 0.1;
}

static hb_pulldown_t find_pulldown(const findings_t *found, const hb_title_video_t *video, bool has_combing)
{
    /* Pulldown repeats a field in two frames of five, or flags one frame of two. Half of that will do. */
    if (has_combing && video->constant_rate && has_rate(video, 30) && found->repeated_fields >= 2 &&
        HB_PULLDOWN_FRAMES * found->repeated_fields >= found->moving)
        return HB_PULLDOWN_HARD;
    const bool is_ntsc = has_rate(video, 30) || has_rate(video, 60) || fabs(av_q2d(video->frame_rate) - 24) < 0.5;
    return is_ntsc && !has_combing && found->repeat_flags >= 2 && 4 * found->repeat_flags >= found->frames
               ? HB_PULLDOWN_SOFT
               : HB_PULLDOWN_NONE;
}

static hb_field_survey_t conclude(const findings_t *found, const hb_title_video_t *video)
{
    const int first = found->combed[1] > found->combed[0];
    hb_field_survey_t survey = { .order = first ? HB_BOTTOM_FIELD_FIRST : HB_TOP_FIELD_FIRST };
    if (found->combed[first] >= HB_MAX(2, found->moving / MOVING_PER_COMBED) &&
        found->combed[first] >= 2 * found->combed[!first])
        survey.combing = HB_COMBING_FOUND;
    else if (2 * found->progressive > HB_MAX(found->moving, MOVING_PER_RUN) && found->combed[first] == 0)
        survey.combing = HB_COMBING_NONE;
    survey.pulldown = find_pulldown(found, video, survey.combing == HB_COMBING_FOUND);
    return survey;
}

/* What phones and UHD cameras make, and what is dearest to decode. */
static bool is_of_progressive_kind(const hb_title_video_t *video)
{
    return video->height > MAX_INTERLACED_HEIGHT || video->orientation.transpose || hb_colorimetry_is_hdr(video->color);
}

hb_status_t hb_survey_fields(const hb_title_t *title, hb_interrupt_t *interrupt, hb_field_survey_t *survey,
                             hb_error_t *error)
{
    const hb_title_video_t *video = &title->video;
    if (video->interlace == HB_PROGRESSIVE && is_of_progressive_kind(video)) {
        *survey = (hb_field_survey_t){ .combing = HB_COMBING_NONE };
        return HB_OK;
    }

    /* To overrule a flag takes whole runs. */
    const int plain_run = has_rate(video, 30) ? PLAIN_PER_NTSC_RUN : PLAIN_PER_RUN;
    search_t self = {
        .interrupt = interrupt,
        .plain_run = video->interlace == HB_PROGRESSIVE ? plain_run : MOVING_PER_RUN,
    };
    const hb_status_t status = sample_title(&self, title, error);
    *survey = conclude(&self.found, video);
    hb_log(HB_LOG_VERBOSE,
           "of %d sampled frames, %d move, %d are progressive, %d and %d are combed (top and bottom first), %d repeat "
           "a field",
           self.found.frames, self.found.moving, self.found.progressive, self.found.combed[0], self.found.combed[1],
           self.found.repeated_fields);
    forget_frames(&self);
    hb_decoding_close(&self.decoding);
    hb_demuxer_close(&self.demuxer);
    return hb_interrupt_overrule(interrupt, status, error);
}

bool hb_detect_interlace(const hb_title_t *title, hb_interrupt_t *interrupt)
{
    hb_field_survey_t survey;
    hb_error_t ignored;
    return hb_survey_fields(title, interrupt, &survey, &ignored) == HB_OK ? survey.combing == HB_COMBING_FOUND
                                                                          : title->video.interlace != HB_PROGRESSIVE;
}
