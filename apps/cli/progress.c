#include "progress.h"

#include "bar.h"
#include "blocks.h"
#include "console.h"

#include <math.h>
#include <pthread.h>
#include <unistd.h>

/* The longest time left that the progress line's two digits of hours can show. */
#define MAX_SECONDS_LEFT (100 * 3600 - 1)

typedef enum form {
    FORM_NONE,
    FORM_TEXT,
    FORM_JSON,
    FORM_BAR,
} form_t;

typedef struct job_progress {
    int number, count;
    hb_progress_t latest;
    bool paused, muxing, estimating;
} job_progress_t;

static struct {
    pthread_mutex_t lock;
    form_t form;
    job_progress_t job;
} progress = { .lock = PTHREAD_MUTEX_INITIALIZER };

/* All are -1 while it is not known. */
typedef struct time_left {
    int total, hours, minutes, seconds;
} time_left_t;

static time_left_t time_left(const hb_progress_t *report)
{
    if (report->seconds_left < 0)
        return (time_left_t){ -1, -1, -1, -1 };
    const int left = (int)lround(fmin(report->seconds_left, MAX_SECONDS_LEFT));
    return (time_left_t){ left, left / 3600, left / 60 % 60, left % 60 };
}

static bool is_full(const hb_progress_t *report)
{
    return report->pass == report->pass_count && report->fraction >= 1;
}

static void print_state(const char *state, const char *key, json_t *details)
{
    blocks_print("Progress: ", json_pack("{ss so}", "State", state, key, details));
}

static void print_text(const hb_progress_t *report)
{
    char rates[128] = "", line[256];
    const time_left_t left = time_left(report);
    if (left.total >= 0)
        snprintf(rates, sizeof rates, " (%.2f fps, avg %.2f fps, ETA %02dh%02dm%02ds)", report->rate,
                 report->average_rate, left.hours, left.minutes, left.seconds);
    snprintf(line, sizeof line, "\rEncoding: task %d of %d, %.2f %%%s", report->pass, report->pass_count,
             100 * report->fraction, rates);
    console_write_whole(line);
}

/* HandBrake knows of two passes at most. A target size can make more, of which the last writes the file. */
static int pass_id(const hb_progress_t *report)
{
    if (report->pass_count == 1)
        return HB_PASS_ENCODE;
    return report->pass == report->pass_count ? HB_PASS_ENCODE_2ND : HB_PASS_ENCODE_1ST;
}

static json_t *describe_work(const job_progress_t *job)
{
    const hb_progress_t *report = &job->latest;
    const time_left_t left = time_left(report);
    return json_pack("{si si si si si si si si sf sf sf si}", "ETASeconds", left.total < 0 ? 0 : left.total, "Hours",
                     left.hours, "Minutes", left.minutes, "Seconds", left.seconds, "Pass", report->pass, "PassCount",
                     report->pass_count, "PassID", pass_id(report), "Paused", 0, "Progress", report->fraction, "Rate",
                     report->rate, "RateAvg", report->average_rate, "SequenceID", job->number);
}

static void draw(const job_progress_t *job)
{
    const hb_progress_t *report = &job->latest;
    const time_left_t left = time_left(report);
    char task[32] = "Encoding", label[64], rate[32] = "", eta[32] = "";
    if (report->pass_count > 1)
        snprintf(task, sizeof task, "Pass %d/%d", report->pass, report->pass_count);
    if (job->count > 1)
        snprintf(label, sizeof label, "Job %d/%d: %s", job->number, job->count, task);
    if (left.total >= 0) {
        snprintf(rate, sizeof rate, "%5.1f fps", report->rate);
        snprintf(eta, sizeof eta, "%d:%02d:%02d left", left.hours, left.minutes, left.seconds);
    }

    bar_t bar = { job->count > 1 ? label : task, report->fraction, { rate, eta } };
    if (job->paused || is_full(report)) {
        bar.notes[0] = "";
        bar.notes[1] = job->paused ? "paused" : "finishing";
    }
    bar_draw(&bar);
}

static void show_estimate(const job_progress_t *job)
{
    const double fraction = (job->latest.pass - 1 + job->latest.fraction) / job->latest.pass_count;
    if (progress.form == FORM_BAR)
        bar_draw(&(bar_t){ "Estimating", fraction, { "", job->paused ? "paused" : "" } });
    else if (progress.form == FORM_JSON)
        print_state("ESTIMATING", "Estimating", json_pack("{sf si}", "Progress", fraction, "SequenceID", job->number));
}

static void show_job(const job_progress_t *job)
{
    if (job->estimating)
        show_estimate(job);
    else if (progress.form == FORM_BAR)
        draw(job);
    else if (progress.form == FORM_JSON)
        print_state(job->paused ? "PAUSED" : "WORKING", "Working", describe_work(job));
    else if (progress.form == FORM_TEXT)
        print_text(&job->latest);
}

static void announce_muxing(void)
{
    if (progress.form == FORM_TEXT)
        console_write_whole("\rMuxing: this may take awhile...");
    else if (progress.form == FORM_JSON)
        print_state("MUXING", "Muxing", json_pack("{sf}", "Progress", 0.0));
}

void progress_open(const request_t *request, bool stdout_is_free)
{
    if (!stdout_is_free)
        return;
    if (request->json) {
        progress.form = FORM_JSON;
        blocks_print_version();
    } else {
        progress.form = isatty(STDOUT_FILENO) ? FORM_BAR : FORM_TEXT;
    }
}

void progress_scanning(int title, int title_count, int preview, int preview_count)
{
    const double fraction = (title - 1 + (preview_count ? (double)preview / preview_count : 0)) / title_count;
    if (progress.form == FORM_BAR)
        bar_draw(&(bar_t){ "Scanning", fraction, { "", "" } });
    else if (progress.form == FORM_JSON)
        print_state("SCANNING", "Scanning",
                    json_pack("{si si sf si si si}", "Preview", preview, "PreviewCount", preview_count, "Progress",
                              fraction, "SequenceID", 0, "Title", title, "TitleCount", title_count));
}

void progress_begin_job(int number, int count)
{
    pthread_mutex_lock(&progress.lock);
    progress.job = (job_progress_t){ number, count, .latest = { .pass = 1, .pass_count = 1, .seconds_left = -1 } };
    pthread_mutex_unlock(&progress.lock);
}

int progress_job_number(void)
{
    return progress.job.number;
}

void progress_set_estimating(bool estimating)
{
    pthread_mutex_lock(&progress.lock);
    progress.job.estimating = estimating;
    pthread_mutex_unlock(&progress.lock);
}

void progress_end_job(hb_status_t outcome)
{
    const bool estimating = progress.job.estimating;
    if (progress.form == FORM_JSON)
        print_state(estimating ? "ESTIMATEDONE" : "WORKDONE", estimating ? "EstimateDone" : "WorkDone",
                    json_pack("{si si}", "Error", outcome, "SequenceID", progress.job.number));
    console_end_progress();
}

void progress_working(void *opaque, const hb_progress_t *report)
{
    (void)opaque;
    pthread_mutex_lock(&progress.lock);
    job_progress_t *job = &progress.job;
    /* A run that goes on with nothing new to tell, once all of its video is encoded, is finishing the file. */
    const bool starts_muxing =
        !job->muxing && !job->estimating && is_full(&job->latest) && report->seconds_left == job->latest.seconds_left;
    job->muxing |= starts_muxing;
    job->latest = *report;
    if (starts_muxing)
        announce_muxing();
    if (!job->muxing || progress.form == FORM_BAR)
        show_job(job);
    pthread_mutex_unlock(&progress.lock);
}

void progress_folder(const hb_folder_progress_t *report)
{
    pthread_mutex_lock(&progress.lock);
    job_progress_t *job = &progress.job;
    job->latest.fraction = report->fraction;
    job->latest.seconds_left = report->seconds_left;
    const time_left_t left = time_left(&job->latest);
    const int ended = report->converted + report->failed;
    char label[48], eta[32] = "", line[128];
    snprintf(label, sizeof label, "Files %d/%d", ended, ended + report->left);
    if (left.total >= 0)
        snprintf(eta, sizeof eta, "%d:%02d:%02d left", left.hours, left.minutes, left.seconds);

    if (progress.form == FORM_BAR) {
        bar_draw(&(bar_t){ label, report->fraction, { "", job->paused ? "paused" : eta } });
    } else if (progress.form == FORM_TEXT) {
        snprintf(line, sizeof line, "\rEncoding: task 1 of 1, %.2f %% (%s%s%s)", 100 * report->fraction, label,
                 *eta ? ", " : "", eta);
        console_write_whole(line);
    } else if (progress.form == FORM_JSON) {
        blocks_print("Progress: ",
                     json_pack("{ss so s{si si si si si si}}", "State", "WORKING", "Working", describe_work(job),
                               "Folder", "Converted", report->converted, "AlreadyDone", report->already_done,
                               "PassedOver", report->passed_over, "Failed", report->failed, "Left", report->left,
                               "Running", report->running));
    }
    pthread_mutex_unlock(&progress.lock);
}

void progress_set_paused(bool paused)
{
    pthread_mutex_lock(&progress.lock);
    progress.job.paused = paused;
    show_job(&progress.job);
    pthread_mutex_unlock(&progress.lock);
}
