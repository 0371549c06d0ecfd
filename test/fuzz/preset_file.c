/* A preset file of any version. Once converted, it must not change when it is imported again. */
#include "test/fuzz/support/fuzz.h"
#include "test/fuzz/support/json_mutator.h"
#include "test/fuzz/support/settings.h"

#include <handbrake/presets.h>

#include <stdlib.h>

static void sow(void)
{
    settings_sow_words();
    fuzz_seed_json("{'PresetName':'Unversioned','PicturePAR':2,'PictureDecomb':3,'PictureDeinterlace':4,"
                   "'PictureDetelecine':2,'PictureDenoise':2,'PictureDeblock':7,'PictureDecombDeinterlace':1,"
                   "'AudioAllowAC3Pass':1,'x264Preset':'fast','x264UseAdvancedOptions':1,'x264Option':'ref=1',"
                   "'FileFormat':'MP4 file','VideoEncoder':'H.264 (x264)','VideoFramerate':'Same as source',"
                   "'AudioList':[{'AudioEncoder':'AAC (faac)','AudioMixdown':'Dolby Pro Logic II'}]}");
    fuzz_seed_json("{'VersionMajor':11,'VersionMinor':1,'PresetList':[{'PresetName':'Positions','PictureRotate':'4',"
                   "'PictureDeinterlaceFilter':'decomb','PictureDeinterlacePreset':'custom',"
                   "'PictureDeinterlaceCustom':'7:2:6:9:80:16:16','PictureDenoiseFilter':'nlmeans',"
                   "'PictureDenoisePreset':'custom','PictureDenoiseCustom':'6:1:7:3:2:0','PictureDetelecine':'custom',"
                   "'PictureDetelecineCustom':'1:1:4:4:0:0','PicturePAR':'strict','AudioLanguageList':['und']}]}");
    fuzz_seed_json("{'VersionMajor':42,'PresetList':[{'PresetName':'Folder','Folder':true,'Type':1,'ChildrenArray':["
                   "{'PresetName':'Loose','Default':true,'UsesPictureSettings':1,'PicturePAR':'loose',"
                   "'PictureAutoCrop':false,'PictureTopCrop':8,'PictureWidth':'720'},{'PresetName':'Other'}]}]}");
    fuzz_seed_json("{'VersionMajor':72,'PresetList':[{'PresetName':'New','VideoMultiPass':true,'Optimize':'yes',"
                   "'MetadataPassthru':false,'DownshiftVersion':1,'Unheard':[1]}]}");
}

/* NULL if the file is refused. */
static char *listed(const char *json, char **default_preset)
{
    hb_error_t error;
    hb_preset_list_t *list;
    REQUIRE_OK(hb_preset_list_create(&list, &error), &error);
    char *result = NULL;
    if (fuzz_accepted(hb_preset_list_import_json(list, json, &error), &error)) {
        REQUIRE((result = hb_preset_list_json(list)));
        if (default_preset)
            fuzz_accepted(hb_preset_list_find(list, NULL, default_preset, &error), &error);
    }
    hb_preset_list_close(&list);
    return result;
}

static void run(fuzz_input_t input)
{
    char *preset = NULL, *first = listed(input.text, &preset);
    if (!first)
        return;
    if (preset)
        free(settings_resolve(preset, settings_title(0)));
    char *second = listed(first, NULL);
    fuzz_require_same(first, second);
    free(hb_presets_clean_json(input.text));
    free(second);
    free(first);
    free(preset);
}

FUZZ_TARGET(.sow = sow, .run = run, .runs = 300, .takes_json = true)
