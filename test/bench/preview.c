/* How long a front-end waits for a preview of the clip that is named. */
#include "kernels/common.h"
#include "libhb/base/thread.h"

#include <handbrake/handbrake.h>

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define ROUNDS   2
#define START_US 3000000

typedef struct wait {
    double least_ms, cpu_ms; /* The shortest wait, and the mean CPU time. */
} wait_t;

static void check(hb_status_t status, const hb_error_t *error)
{
    if (status == HB_OK)
        return;
    fprintf(stderr, "%s\n", error->message);
    exit(1);
}

/* Returns the time of the next picture. */
static int64_t render(hb_previewer_t *previewer, const char *job, int64_t time_us, int rounds, wait_t *wait)
{
    const hb_preview_params_t params = { .size = sizeof params, .job_json = job, .time_us = time_us };
    const int64_t start_ns = hb_clock_ns();
    const clock_t start_cpu = clock();
    hb_error_t error;
    hb_preview_t *preview;
    check(hb_previewer_render(previewer, &params, &preview, &error), &error);
    const double ms = (double)(hb_clock_ns() - start_ns) / 1e6;
    wait->least_ms = wait->least_ms > 0 ? HB_MIN(wait->least_ms, ms) : ms;
    wait->cpu_ms += (double)(clock() - start_cpu) * 1e3 / CLOCKS_PER_SEC / rounds;
    time_us = preview->time_us + preview->duration_us;
    hb_preview_close(&preview);
    return time_us;
}

/* `key` is the strength that is changed. */
static void measure(const hb_title_t *title, const char *name, const char *settings, const char *key)
{
    hb_error_t error;
    char *jobs[2];
    for (int i = 0; i < 2; i++) {
        char preset[512];
        snprintf(preset, sizeof preset, "{ %s, \"%s\": \"%s\" }", settings, key, i ? "light" : "medium");
        check(hb_job_resolve(title, preset, &jobs[i], &error), &error);
    }
    hb_previewer_t *previewer;
    check(hb_previewer_open(title, &previewer, &error), &error);

    wait_t first = { 0 }, change = { 0 }, step = { 0 };
    int64_t time_us = render(previewer, jobs[1], START_US, 1, &first);
    for (int i = 0; i < ROUNDS; i++)
        render(previewer, jobs[i % 2], START_US, ROUNDS, &change);
    for (int i = 0; i < ROUNDS; i++)
        time_us = render(previewer, jobs[0], time_us, ROUNDS, &step);
    printf("| %s | %.0f (%.0f) | %.0f (%.0f) | %.0f (%.0f) |\n", name, first.least_ms, first.cpu_ms, change.least_ms,
           change.cpu_ms, step.least_ms, step.cpu_ms);
    hb_previewer_close(&previewer);
    free(jobs[0]);
    free(jobs[1]);
}

int main(int argc, char **argv)
{
    hb_error_t error;
    hb_title_t *title;
    check(hb_title_scan(argc > 1 ? argv[1] : "", 0, &title, &error), &error);

#define UNSHARP "\"PictureSharpenFilter\": \"unsharp\""
#define HQDN3D  "\"PictureDenoiseFilter\": \"hqdn3d\""
    puts("| Filters | First, ms (of CPU) | Another strength | The next frame |\n|---|---|---|---|");
    measure(title, "unsharp", UNSHARP, "PictureSharpenPreset");
    measure(title, "unsharp, to 720p", UNSHARP ", \"PictureWidth\": 1280, \"PictureHeight\": 720",
            "PictureSharpenPreset");
    measure(title, "unsharp, after bwdif", UNSHARP ", \"PictureDeinterlaceFilter\": \"bwdif\"", "PictureSharpenPreset");
    measure(title, "unsharp, after hqdn3d", UNSHARP ", " HQDN3D, "PictureSharpenPreset");
    measure(title, "NLMeans", "\"PictureDenoiseFilter\": \"nlmeans\"", "PictureDenoisePreset");
    measure(title, "hqdn3d", HQDN3D, "PictureDenoisePreset");
    hb_title_close(&title);
    return 0;
}
