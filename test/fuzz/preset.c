/* One preset. If it passes the check it makes a job or is refused, and its export makes the same job. */
#include "test/fuzz/support/fuzz.h"
#include "test/fuzz/support/json_mutator.h"
#include "test/fuzz/support/settings.h"

#include <handbrake/presets.h>

#include <stdlib.h>

static void learn(char *text)
{
    json_t *root = json_loads(text, 0, NULL);
    json_mutator_learn(root);
    json_decref(root);
    free(text);
}

static void sow(void)
{
    settings_sow_words();
    learn(hb_preset_defaults_json());
    fuzz_seed_json("{'VideoEncoder':'x265','VideoQualityType':1,'VideoAvgBitrate':900,'VideoTwoPass':true,"
                   "'VideoFramerate':'29.97','VideoFramerateMode':'cfr','FileFormat':'av_mkv'}");
    fuzz_seed_json("{'PictureCropMode':3,'PictureTopCrop':2,'PicturePAR':'custom','PicturePARWidth':4,"
                   "'PicturePARHeight':3,'PictureWidth':640,'PictureKeepRatio':false,'PicturePadMode':'fill',"
                   "'PictureRotate':'angle=90:hflip=1','PictureHeight':480,'PictureAllowUpscaling':true}");
    fuzz_seed_json("{'PictureDenoiseFilter':'nlmeans','PictureDenoisePreset':'custom',"
                   "'PictureDenoiseCustom':'y-strength=3','PictureDeinterlaceFilter':'decomb',"
                   "'PictureSharpenFilter':'unsharp','PictureSharpenPreset':'light','PictureDetelecine':'default'}");
    fuzz_seed_json(
        "{'AudioTrackSelectionBehavior':'all','AudioLanguageList':['eng','any'],'AudioCopyMask':['copy:ac3'],"
        "'AudioList':[{'AudioEncoder':'copy'},{'AudioEncoder':'opus','AudioBitrate':96,"
        "'AudioMixdown':'5point1','AudioSamplerate':'48','AudioTrackGainSlider':3.5,"
        "'AudioTrackQualityEnable':true,'AudioTrackQuality':4,'AudioTrackDRCSlider':1.5}]}");
    fuzz_seed_json("{'SubtitleTrackSelectionBehavior':'all','SubtitleLanguageList':['any'],"
                   "'SubtitleBurnBehavior':'foreign_first','SubtitleAddForeignAudioSearch':true,"
                   "'DownshiftStartAt':'seconds:1','DownshiftStopAt':'frames:9','DownshiftChapterNames':['a',null]}");
}

/* Without it, a key that `preset` leaves out would mean one thing before the export and another after. */
static char *imported(const char *json)
{
    hb_error_t error;
    hb_preset_list_t *list;
    char *preset = NULL;
    REQUIRE_OK(hb_preset_list_create(&list, &error), &error);
    if (fuzz_accepted(hb_preset_list_import_json(list, json, &error), &error))
        fuzz_accepted(hb_preset_list_find(list, NULL, &preset, &error), &error);
    hb_preset_list_close(&list);
    return preset;
}

static void require_same_after_export(const char *preset)
{
    hb_error_t error;
    char *job = settings_resolve(preset, settings_title(0)), *file = NULL;
    if (job) {
        REQUIRE_OK(hb_preset_export(preset, "Name", NULL, &file, &error), &error);
        char *again = imported(file), *job_again = again ? settings_resolve(again, settings_title(0)) : NULL;
        fuzz_require_same(job, job_again);
        free(job_again);
        free(again);
    }
    free(file);
    free(job);
}

static void run(fuzz_input_t input)
{
    hb_error_t error;
    unsigned scan_flags;
    if (!fuzz_accepted(hb_preset_check(input.text, &scan_flags, &error), &error))
        return;
    for (int i = 0; i < SETTINGS_TITLE_COUNT; i++)
        free(settings_resolve(input.text, settings_title(i)));

    /* The export takes ten times as long as all that. */
    char *whole = input.size % 8 == 0 ? imported(input.text) : NULL;
    if (whole)
        require_same_after_export(whole);
    free(whole);
}

FUZZ_TARGET(.sow = sow, .run = run, .takes_json = true)
