#include "libhb/engine/estimate/video.h"

#include "libhb/base/hash.h"
#include "libhb/base/log.h"
#include "libhb/base/thread.h"
#include "libhb/engine/estimate/draw.h"
#include "libhb/engine/estimate/sample.h"

#include <inttypes.h>
#include <stdlib.h>

/* Of the job's time. The rest of a tenth is left for the scan and for a last sample that is slow. */
#define TIME_SHARE 0.07

/* Whole groups of pictures for every encoder, so that a window has its fair share of the large ones. */
#define WINDOW_FRAMES 64
#define MAX_WINDOWS   (1 << 20)

/* Longer windows have less bias, and are taken where there can still be many. */
#define WINDOWS_TO_SPARE 1000

#define SHORT_JOB_WINDOWS 12
#define MIN_PICKS         8
#define MIN_PICKS_TIMED   4 /* At a bit rate, only the time is in question. */
#define SETTLED_PICKS     16
#define SETTLED_MARGIN    0.02

/* What a sample takes, in windows' worth, until that has been measured. */
#define USUAL_SAMPLE_COST 2.0

/* How much of a window's bytes, and of its time, does not follow the source's bytes. */
#define FIXED_SHARE_OF_BYTES 0.1
#define FIXED_SHARE_OF_TIME  0.7

/* What more samples would not mend: a window's encoder has no past, and a machine's speed drifts. */
#define BYTES_DOUBT    0.04
#define KEYFRAME_DOUBT 0.3
#define TIME_DOUBT     0.25

typedef struct sampling {
    hb_sample_setup_t setup;
    hb_draw_t *draw;
    int window_count;
    int64_t window_length; /* On the timeline. */
    int64_t start_ns;
    int min_picks;

    pthread_mutex_t lock; /* Guards the rest. */
    int picks, finished;
    int64_t busy_ns; /* Of those that have finished. */
    hb_sample_t samples[HB_MAX_PICKS];
} sampling_t;

static int usual_window_frames(const hb_context_t *context)
{
    return WINDOW_FRAMES * (av_q2d(context->video.frame_rate) > 40 ? 2 : 1);
}

static int64_t frames_in(const hb_context_t *context, int64_t length_us)
{
    return av_rescale_q(length_us, AV_TIME_BASE_Q, av_inv_q(context->video.frame_rate));
}

bool hb_video_is_short(const hb_context_t *context, int64_t length_us)
{
    return frames_in(context, length_us) <= (int64_t)SHORT_JOB_WINDOWS * usual_window_frames(context);
}

static double job_seconds(const sampling_t *self)
{
    return (double)self->setup.context->length_us / AV_TIME_BASE;
}

static double window_seconds(const sampling_t *self)
{
    return (double)self->window_length * av_q2d(self->setup.context->timeline.time_base);
}

/* The share of frames that are keyframes because one was due, were scenes to change at random. */
static double due_keyframe_share(const sampling_t *self)
{
    double cuts = 0, frames = 0;
    for (int i = 0; i < self->picks; i++) {
        cuts += self->samples[i].scene_cuts;
        frames += self->samples[i].frames_open_to_cuts;
    }
    const int keyint = self->setup.outlook.traits.keyint;
    if (keyint <= 0)
        return 0;
    return cuts > 0 && frames > 0 ? cuts / frames / expm1(cuts / frames * keyint) : 1.0 / keyint;
}

static hb_guess_t infer_bytes(const sampling_t *self)
{
    const double share = due_keyframe_share(self);
    double all[HB_MAX_PICKS] = { 0 }, keyframes[HB_MAX_PICKS] = { 0 };
    for (int i = 0; i < self->picks; i++) {
        const hb_sample_t *sample = &self->samples[i];
        const int others = sample->frames - sample->due_keyframes;
        const double keyframe = (double)sample->due_bytes / HB_MAX(1, sample->due_keyframes);
        const double other = others > 0 ? (double)sample->other_bytes / others : keyframe;
        keyframes[i] = sample->is_valid ? sample->frames * share * keyframe : NAN;
        all[i] = keyframes[i] + sample->frames * (1 - share) * other;
    }
    hb_guess_t bytes = hb_draw_infer(self->draw, all, self->picks, FIXED_SHARE_OF_BYTES);
    if (self->setup.outlook.traits.finds_scenes && share < 1)
        bytes.margin =
            hypot(bytes.margin,
                  KEYFRAME_DOUBT * hb_draw_infer(self->draw, keyframes, self->picks, FIXED_SHARE_OF_BYTES).value);
    return hb_guess_times(bytes, job_seconds(self) / window_seconds(self));
}

/* At a bit rate, a sample pays for its keyframe out of its own share, and the source's bytes say nothing. */
static hb_guess_t infer_bytes_at_rate(const sampling_t *self)
{
    double all[HB_MAX_PICKS] = { 0 };
    int count = 0;
    for (const hb_sample_t *sample = self->samples; sample < self->samples + self->picks; sample++) {
        if (sample->is_valid && sample->frames > 0)
            all[count++] = (double)(sample->due_bytes + sample->other_bytes);
    }
    return hb_guess_times(hb_mean_of(all, count), job_seconds(self) / window_seconds(self));
}

static hb_guess_t infer_seconds(const sampling_t *self)
{
    double paces[HB_MAX_PICKS] = { 0 }, lead = 0;
    for (int i = 0; i < self->picks; i++) {
        paces[i] = self->samples[i].is_valid ? self->samples[i].pace : NAN;
        lead += self->samples[i].lead_seconds / HB_MAX(1, self->finished);
    }
    const hb_segments_outlook_t *outlook = &self->setup.outlook;
    const int parallel = outlook->budget.parallel;
    /* The last segments leave cores idle, for about half of the time that one takes. */
    const double video_seconds = (job_seconds(self) + (parallel - 1) * HB_CUT_UNIT_SECONDS / 2.0) / parallel;
    /* Of a segment's lead, what fills the encoder is won back as it drains. */
    const double leads = lead * outlook->count / parallel / 2;
    return hb_guess_sum(
        hb_guess_times(hb_draw_infer(self->draw, paces, self->picks, FIXED_SHARE_OF_TIME), video_seconds),
        (hb_guess_t){ leads, leads });
}

/* Of the time allowed, once the sample that is starting and one more have ended. */
static double share_spent(const sampling_t *self)
{
    const double seconds = infer_seconds(self).value, to_come = 1 + 1.0 / self->setup.outlook.budget.parallel;
    if (!(seconds > 0))
        return (self->picks + 1) * USUAL_SAMPLE_COST / self->window_count / TIME_SHARE;
    const double spent_ns = (double)(hb_team_clock_ns(self->setup.context->team) - self->start_ns) +
                            to_come * (double)self->busy_ns / self->finished;
    return spent_ns / HB_NS_PER_SECOND / seconds / TIME_SHARE;
}

static bool is_settled(const sampling_t *self)
{
    if (self->finished < SETTLED_PICKS)
        return false;
    const hb_guess_t bytes = infer_bytes(self);
    return self->setup.context->job->video.bitrate_kbps > 0 || bytes.margin <= SETTLED_MARGIN * bytes.value;
}

/* -1 if there are to be no more. */
static int next_pick(sampling_t *self)
{
    pthread_mutex_lock(&self->lock);
    const int pick = self->setup.is_closing ? -1 : self->picks++;
    if (pick >= 0) {
        const double spent = share_spent(self);
        self->setup.unfinished++;
        self->setup.is_closing =
            self->picks == HB_MAX_PICKS || (self->picks >= self->min_picks && (spent >= 1 || is_settled(self)));
        const double progress =
            self->finished * HB_CLAMP(spent / self->picks, 1.0 / HB_MAX_PICKS, 1.0 / self->min_picks);
        self->setup.context->tally.encoded_us =
            (int64_t)(fmin(progress, 0.99) * (double)self->setup.context->length_us);
    }
    pthread_mutex_unlock(&self->lock);
    return pick;
}

static void note_sample(sampling_t *self, int pick, const hb_sample_t *sample, int64_t busy_ns)
{
    hb_log(HB_LOG_VERBOSE, "sample at %.1f s: %d frames, %" PRId64 " + %" PRId64 " bytes, %.3g s a second after %.3g s",
           hb_draw_window(self->draw, pick) * window_seconds(self), sample->frames, sample->due_bytes,
           sample->other_bytes, sample->pace, sample->lead_seconds);
    pthread_mutex_lock(&self->lock);
    self->samples[pick] = *sample;
    self->finished++;
    self->busy_ns += busy_ns;
    self->setup.context->tally.frames += sample->frames;
    pthread_mutex_unlock(&self->lock);
}

static void *take_samples(void *argument)
{
    sampling_t *self = argument;
    hb_team_t *team = self->setup.context->team;
    for (int pick; hb_team_goes_on(team) && (pick = next_pick(self)) >= 0;) {
        const int64_t start = hb_draw_window(self->draw, pick) * self->window_length, start_ns = hb_team_clock_ns(team);
        hb_sample_t sample;
        hb_error_t error;
        const hb_status_t status =
            hb_sample_encode(&self->setup, pick, (hb_span_t){ start, start + self->window_length }, &sample, &error);
        if (status == HB_OK)
            note_sample(self, pick, &sample, hb_team_clock_ns(team) - start_ns);
        else
            hb_team_fail(team, status, &error);
    }
    return NULL;
}

static hb_status_t run_samplers(sampling_t *self, hb_error_t *error)
{
    hb_team_t *team = self->setup.context->team;
    pthread_t threads[HB_MAX_PICKS];
    int count = 0;
    for (; count < HB_MIN(self->setup.outlook.budget.parallel, HB_MAX_PICKS); count++) {
        const hb_status_t status = hb_thread_start(&threads[count], "sampler", take_samples, self, error);
        if (status != HB_OK) {
            hb_team_fail(team, status, error);
            break;
        }
    }
    while (count > 0)
        pthread_join(threads[--count], NULL);
    return hb_team_status(team, error);
}

static hb_status_t lay_out_windows(sampling_t *self, hb_error_t *error)
{
    const hb_context_t *context = self->setup.context;
    const hb_timeline_t *timeline = &context->timeline;
    const int64_t all_frames = frames_in(context, context->length_us);
    int frames = usual_window_frames(context);
    if (hb_is_two_pass(context->job) || all_frames / frames > WINDOWS_TO_SPARE)
        frames *= 2;
    self->window_length = frames * timeline->period;
    self->window_count = (int)HB_CLAMP(all_frames / frames, 1, MAX_WINDOWS);

    double *bytes = calloc(self->window_count, sizeof *bytes);
    if (!bytes)
        return hb_fail_memory(error);
    for (int i = 0; i < self->window_count; i++)
        bytes[i] = hb_profile_bytes(self->setup.profile, hb_timeline_title_us(timeline, i * self->window_length),
                                    hb_timeline_title_us(timeline, (i + 1) * self->window_length));
    /* By the source alone, so that two settings are compared on the same pictures. */
    self->draw = hb_draw_create(bytes, self->window_count, hb_hash(0, bytes, self->window_count * sizeof *bytes));
    free(bytes);
    return self->draw ? HB_OK : hb_fail_memory(error);
}

static hb_status_t sample_video(sampling_t *self, hb_error_t *error)
{
    hb_context_t *context = self->setup.context;
    HB_TRY(hb_segments_foresee(context, &self->setup.outlook, error));
    HB_TRY(lay_out_windows(self, error));
    if (hb_is_two_pass(context->job))
        HB_TRY(hb_store_open(context->job, &(hb_destination_t){ .direct = true }, &self->setup.store, error));
    const int parallel = self->setup.outlook.budget.parallel;
    self->min_picks = HB_MAX(context->job->video.bitrate_kbps > 0 ? MIN_PICKS_TIMED : MIN_PICKS, parallel);
    hb_log(HB_LOG_VERBOSE, "samples: %d at once, from %d windows of %.1f s", parallel, self->window_count,
           window_seconds(self));
    return run_samplers(self, error);
}

static hb_status_t conclude(const sampling_t *self, hb_video_forecast_t *forecast, hb_error_t *error)
{
    double paces = 0, last_paces = 0;
    for (const hb_sample_t *sample = self->samples; sample < self->samples + self->picks; sample++) {
        paces += isnan(sample->pace) ? 0 : sample->pace;
        last_paces += isnan(sample->pace) ? 0 : sample->last_pace;
    }
    if (paces == 0)
        return hb_fail(error, HB_ERR_INVALID, "%s cannot be estimated: none of %d samples of it gave a picture",
                       self->setup.context->title->path, self->picks);
    const bool has_rate = self->setup.context->job->video.bitrate_kbps > 0;
    *forecast = (hb_video_forecast_t){
        .bytes = hb_guess_doubted(has_rate ? infer_bytes_at_rate(self) : infer_bytes(self), BYTES_DOUBT),
        .seconds = hb_guess_doubted(infer_seconds(self), TIME_DOUBT),
        .last_pass_share = last_paces / paces,
        .samples = self->picks,
        .sampled_us = llround(self->picks * window_seconds(self) * AV_TIME_BASE),
    };
    return HB_OK;
}

hb_status_t hb_video_forecast(hb_context_t *context, const hb_profile_t *profile, int64_t start_ns,
                              hb_video_forecast_t *forecast, hb_error_t *error)
{
    sampling_t self = { .setup = { .context = context, .profile = profile }, .start_ns = start_ns };
    pthread_mutex_init(&self.lock, NULL);
    hb_status_t status = sample_video(&self, error);
    if (status == HB_OK)
        status = conclude(&self, forecast, error);
    hb_store_close(&self.setup.store, false);
    pthread_mutex_destroy(&self.lock);
    free(self.draw);
    return status;
}
