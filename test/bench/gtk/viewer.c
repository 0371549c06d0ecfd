/* How long the desktop front-end takes from a changed setting to the new texture, for the clip that is named. It uses
 * the window's own document and renderer, and needs no display. */
#include "apps/gtk/document.h"
#include "apps/gtk/viewer/renderer.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define ROUNDS  7
#define TIME_US 3000000

typedef struct {
    const char *name, *settings;
    const char *key, *values[3]; /* Taken in turns. */
} Change;

typedef struct {
    gint64 start;
    clock_t start_cpu;
    double first_ms, cpu_ms; /* Until the first texture. */
    double last_ms;          /* Later if that was a draft. */
    gboolean is_over;
} Wait;

#define UNSHARP "\"PictureSharpenFilter\": \"unsharp\""
#define NLMEANS "\"PictureDenoiseFilter\": \"nlmeans\""
#define STRENGTHS                                                                                                      \
    {                                                                                                                  \
        "light", "medium", "strong"                                                                                    \
    }

static const Change changes[] = {
    { "Crop", "{ \"PictureCropMode\": 3 }", "PictureTopCrop", { "20", "40", "60" } },
    { "Size", "{}", "PictureWidth", { "1280", "1600", "1440" } },
    { "Unsharp", "{ " UNSHARP " }", "PictureSharpenPreset", STRENGTHS },
    { "Unsharp, after decomb", "{ " UNSHARP ", \"PictureDeinterlaceFilter\": \"decomb\" }", "PictureSharpenPreset",
      STRENGTHS },
    { "Colour space", "{}", "PictureColorspacePreset", { "bt2020", "bt601-6-525", "bt601-6-625" } },
    { "NLMeans", "{ " NLMEANS " }", "PictureDenoisePreset", STRENGTHS },
    { "Unsharp, after NLMeans", "{ " UNSHARP ", " NLMEANS " }", "PictureSharpenPreset", STRENGTHS },
    { "hqdn3d", "{ \"PictureDenoiseFilter\": \"hqdn3d\" }", "PictureDenoisePreset", STRENGTHS },
};

static const DsShot shots[] = {
    { DS_VIEW_RESULT, TIME_US, { 1280, 720 } },
    { DS_VIEW_RESULT, TIME_US, { 0, 0 } },
    { DS_VIEW_COMPARE, TIME_US, { 1280, 720 } },
};

G_NORETURN static void fail(const char *message)
{
    fprintf(stderr, "%s\n", message);
    exit(1);
}

static void on_opened(GObject *source, GAsyncResult *result, gpointer data)
{
    GError *error = NULL;
    DsDocument **document = data;
    *document = ds_document_open_finish(result, &error);
    if (error)
        fail(error->message);
}

static void on_picture(const DsPicture *picture, gboolean is_latest, gpointer data)
{
    Wait *wait = data;
    if (picture->error)
        fail(picture->error);
    wait->last_ms = (double)(g_get_monotonic_time() - wait->start) / 1e3;
    if (wait->first_ms == 0) {
        wait->first_ms = wait->last_ms;
        wait->cpu_ms = (double)(clock() - wait->start_cpu) * 1e3 / CLOCKS_PER_SEC;
    }
    wait->is_over = is_latest;
}

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double values[ROUNDS])
{
    qsort(values, ROUNDS, sizeof *values, compare);
    return values[ROUNDS / 2];
}

static void measure(DsDocument *document, DsRenderer *renderer, Wait *wait, const Change *change, DsShot shot)
{
    json_t *preset = json_loads(change->settings, 0, NULL);
    ds_document_apply_preset(document, change->name, preset);
    json_decref(preset);

    /* The first round finds the frame, and does not count. */
    double wall_ms[1 + ROUNDS], cpu_ms[1 + ROUNDS], exact_ms[1 + ROUNDS];
    for (int i = 0; i <= ROUNDS; i++) {
        *wait = (Wait){ .start = g_get_monotonic_time(), .start_cpu = clock() };
        ds_document_set_string(document, change->key, change->values[i % G_N_ELEMENTS(change->values)]);
        if (ds_document_get_problem(document))
            fail(ds_document_get_problem(document));
        if (!ds_renderer_request(renderer, ds_document_get_job(document), shot))
            fail("the setting changed nothing");
        while (!wait->is_over)
            g_main_context_iteration(NULL, TRUE);
        wall_ms[i] = wait->first_ms;
        cpu_ms[i] = wait->cpu_ms;
        exact_ms[i] = wait->last_ms;
    }
    printf(" %.0f (%.0f)", median(wall_ms + 1), median(cpu_ms + 1));
    if (wait->last_ms > wait->first_ms)
        printf(", exact after %.0f", median(exact_ms + 1));
    printf(" |");
}

int main(int argc, char **argv)
{
    g_autoptr(DsDocument) document = NULL;
    ds_document_open_async(argc > 1 ? argv[1] : "", NULL, on_opened, &document);
    while (!document)
        g_main_context_iteration(NULL, TRUE);

    Wait wait;
    DsRenderer *renderer = ds_renderer_new(ds_document_get_title(document), on_picture, &wait);
    puts("| Change | In 1280x720, ms (of CPU) | At 1:1 | With the divider |\n|---|---:|---:|---:|");
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
        printf("| %s |", changes[i].name);
        for (size_t j = 0; j < G_N_ELEMENTS(shots); j++)
            measure(document, renderer, &wait, &changes[i], shots[j]);
        puts("");
    }
    ds_renderer_close(renderer);
    return 0;
}
