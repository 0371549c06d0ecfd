/* A command line, a word a line, as far as its job. */
#include "apps/cli/options.h"
#include "apps/cli/compose.h"
#include "test/fuzz/support/fuzz.h"
#include "test/fuzz/support/settings.h"

#include <libavutil/avstring.h>
#include <libavutil/mem.h>

#include <getopt.h>
#include <string.h>

#define MAX_WORDS 64

static void sow_option(const option_spec_t *option)
{
    char flag[64];
    snprintf(flag, sizeof flag, "\n--%s%s", option->name, option->value ? "=" : "\n");
    fuzz_words(flag, ' ');
    const char *value = !option->value ? "" : option->choices ? option->choices : "1";
    fuzz_seed_format("%s%.*s", flag + 1, (int)strcspn(value, " "), value);
}

static void sow(void)
{
    settings_sow_words();
    for (const option_group_t *group = option_groups; group->heading; group++) {
        for (const option_spec_t *option = group->options; option->name; option++)
            sow_option(option);
    }
    FUZZ_SEED("-a\n1,2\n-E\ncopy:ac3,opus\n-B\n96\n-6\nstereo\n-A\none\\,two,three\n-fav_mkv\n-s\nscan,1\n-F");
    FUZZ_SEED("--crop\n2:4:6:8\n-w\n640\n--pixel-aspect=4:3\n--pad=width=800:height=600:color=red\n--rotate=90:1");
    FUZZ_SEED("--start-at\nseconds:1\n--stop-at\nframes:20\n-r\n29.97\n--cfr\n-b900\n-2\n-x\nref=2:bframes=0");
    FUZZ_SEED("-Z\nFast 720p30\n--nlmeans=light\n--nlmeans-tune\nfilm\n--set\nPictureWidth=320\nstray");
    FUZZ_SEED("--srt-file\na.srt,b.srt\n--srt-offset\n-5,7\n--srt-lang\nfre\n--srt-burn=2\n--preset-export\nMine");
}

/* Keeps the files that flags name within the working folder. A frame rate may still have its slash. */
static void confine(char *text)
{
    for (char *slash = text; (slash = strchr(slash, '/')); slash++) {
        if (slash == text || !av_isdigit(slash[-1]))
            *slash = '_';
    }
}

static void make_job(request_t *request, const hb_title_t *title)
{
    hb_error_t error;
    hb_job_t *job = NULL;
    request->export_file = NULL;
    request->imports_gui_presets = false;
    if (fuzz_accepted(compose_settings(request, &error), &error) &&
        fuzz_accepted(compose_job(request, title, &job, &error), &error))
        settings_require_round_trip(job);
    hb_job_close(&job);
}

static void run(fuzz_input_t input)
{
    char *text = av_asprintf("downshift\n-iin\n-oout.mp4\n%s", input.text), *words[MAX_WORDS + 1] = { 0 };
    confine(text);
    int count = 0;
    for (char *rest = text; rest && count < MAX_WORDS; count++)
        words[count] = strsep(&rest, "\n");

    optind = 0;
    request_t request;
    hb_error_t error;
    if (fuzz_accepted(request_parse(count, words, &request, &error), &error) && request.action == ACTION_TRANSCODE)
        make_job(&request, settings_title(input.size % 4 ? 0 : (int)(input.size / 4 % SETTINGS_TITLE_COUNT)));
    request_clear(&request);
    av_free(text);
}

FUZZ_TARGET(.sow = sow, .run = run, .runs = 600)
