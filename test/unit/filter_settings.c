/* Filters, from a preset's keys through a job's JSON to the settings that the engine reads. */
#include "job_support.h"
#include "libhb/job/filter/spec.h"

#define NO_CROP "'PictureCropMode': 2, "

static void assert_same_filter(const hb_filter_spec_t *spec, const hb_filters_t *a, const hb_filters_t *b)
{
    json_t *first = hb_filter_json(spec, a), *second = hb_filter_json(spec, b);
    assert_true(hb_filter_is_on(spec, a) && hb_filter_is_on(spec, b) && json_equal(first, second));
    json_decref(first);
    json_decref(second);
}

static void check_named(const hb_title_t *title, const hb_filter_spec_t *spec, hb_choice_t preset, hb_choice_t tune)
{
    const hb_filter_slot_t *slot = spec->slot;
    char text[256];
    snprintf(text, sizeof text, "{'%s': '%s', '%s': '%s', '%s': '%s'}", slot->selector ? slot->selector : "Unused",
             spec->name, slot->preset, preset.name, slot->tune ? slot->tune : "Unused", tune.name);
    hb_job_t *job = resolve(title, text);

    hb_filters_t expected = { 0 };
    hb_document_t document = { .error = &(hb_error_t){ "" } };
    hb_filter_apply_preset(spec, &(hb_fields_t){ .document = &document }, preset.value, tune.value, &expected);
    assert_same_filter(spec, &job->picture.filters, &expected);
    for (const hb_filter_spec_t *const *other = hb_filter_specs; *other; other++)
        assert_int_equal(hb_filter_is_on(*other, &job->picture.filters), *other == spec);
    hb_job_close(&job);
}

static void every_preset_and_tune_survives_a_job(void **state)
{
    static const hb_choice_t untuned[] = { { "none", 0 }, { 0 } };
    for (const hb_filter_spec_t *const *spec = hb_filter_specs; *spec; spec++)
        for (const hb_choice_t *preset = (*spec)->presets; preset && preset->name; preset++)
            for (const hb_choice_t *tune = (*spec)->tunes ? (*spec)->tunes : untuned; tune->name; tune++)
                check_named(*state, *spec, *preset, *tune);
}

static void chroma_inherits_from_luma(void **state)
{
    hb_job_t *job =
        resolve(*state, "{'PictureDenoiseFilter': 'nlmeans', 'PictureDenoisePreset': 'custom',"
                        " 'PictureDenoiseCustom': 'y-strength=2:y-range=6:cb-strength=4:cr-frame-count=1'}");
    const hb_nlmeans_settings_t *nlmeans = &job->picture.filters.nlmeans;
    for (int i = 0; i < 3; i++) {
        assert_true(nlmeans->component[i].strength == (i == 0 ? 2 : 4));
        assert_int_equal(nlmeans->component[i].range, 5);
        assert_int_equal(nlmeans->component[i].frame_count, i == 2 ? 1 : 2);
    }
    hb_job_close(&job);
}

static void padding_becomes_even_bars(void **state)
{
    static const struct {
        const char *preset;
        int width, top, bottom, left, right, color;
    } cases[] = {
        { "{" NO_CROP "'PicturePad': 'width=1920:height=1080'}", 1280, 180, 180, 320, 320, 0 },
        { "{" NO_CROP "'PicturePad': 'width=1291:x=3:color=Navy'}", 1280, 0, 0, 2, 8, 0x000080 },
        { "{" NO_CROP "'PicturePad': 'width=1300:x=900:height=2:color=#102030'}", 1280, 0, 0, 20, 0, 0x102030 },
        { "{" NO_CROP "'PicturePad': 'top=3:bottom=3:color=blur'}", 1280, 2, 4, 0, 0, HB_PAD_BLUR },
        { "{'PicturePadMode': 'letterbox', 'PictureHeight': 720, 'PicturePadColor': '255'}", 1280, 60, 60, 0, 0, 255 },
        { "{'PicturePadMode': 'custom', 'PicturePadLeft': 40, 'PictureWidth': 640}", 600, 0, 0, 40, 0, 0 },
    };
    for (size_t i = 0; i < HB_COUNT(cases); i++) {
        hb_job_t *job = resolve(*state, cases[i].preset);
        const hb_pad_settings_t *pad = &job->picture.filters.pad;
        const int found[] = { job->picture.width, pad->top, pad->bottom, pad->left, pad->right, pad->color };
        assert_true(pad->on);
        assert_memory_equal(found, &cases[i].width, sizeof found);
        hb_job_close(&job);
    }
}

static void the_automatic_crop_turns_with_the_picture(void **state)
{
    hb_job_t *job = resolve(*state, "{'PictureRotate': 'angle=90'}");
    assert_true(job->picture.width == 600 && job->picture.height == 1280);
    assert_memory_equal(&job->picture.crop, (&(hb_crop_t){ .left = 60, .right = 60 }), sizeof(hb_crop_t));
    hb_job_close(&job);
}

static void idle_settings_switch_nothing_on(void **state)
{
    hb_job_t *job = resolve(*state, "{'PictureRotate': 'angle=0:hflip=0', 'PicturePad': 'width=2', 'DownshiftLut': '',"
                                    " 'PictureDeblockPreset': 'off', 'PictureDeblockCustom': 'qp=0:mode=2',"
                                    " 'PictureDetelecine': 'custom', 'PictureDetelecineCustom': 'disable=1',"
                                    " 'PictureSharpenFilter': 'off', 'PictureSharpenPreset': 'medium'}");
    for (const hb_filter_spec_t *const *spec = hb_filter_specs; *spec; spec++)
        assert_false(hb_filter_is_on(*spec, &job->picture.filters));
    hb_job_close(&job);
}

#define BLUR(pairs) "{'DownshiftBlurPreset': 'custom', 'DownshiftBlurCustom': '" pairs "'}"

static void a_bad_key_or_value_is_named_with_the_valid_ones(void **state)
{
    (void)state;
    static const refusal_t refusals[] = {
        { BLUR("radius=2"), "DownshiftBlurCustom: radius: unknown key; choose sigma, sigma-y, region or disable" },
        { BLUR("sigma=0.2"), "DownshiftBlurCustom: sigma: \"0.2\" is not a number from 0.3 to 100" },
        { BLUR("region="), "DownshiftBlurCustom: region: \"\" is not of the form" },
        { BLUR("region=1,2,3"), "DownshiftBlurCustom: region: " },
        { BLUR("region=1,2,0,4"), "DownshiftBlurCustom: region: " },
        { BLUR("region=-1,2,3,4"), "DownshiftBlurCustom: region: " },
        { "{'PictureRotate': 'angle=45'}", "PictureRotate: angle: \"45\" is not supported" },
        { "{'PicturePad': 'color=0x1000000'}", "PicturePad: color: \"0x1000000\" is not a colour" },
        { "{'PicturePad': 'color=random'}", "PicturePad: color: " },
        { "{'PictureDenoiseFilter': 'hqdn3d', 'PictureDenoisePreset': 'stronger'}", "PictureDenoisePreset: " },
        { "{'PictureChromaSmoothPreset': 'custom', 'PictureChromaSmoothCustom': 'y-size=3'}",
          "PictureChromaSmoothCustom: y-size: unknown key" },
    };
    for (size_t i = 0; i < HB_COUNT(refusals); i++) {
        unsigned scan_flags;
        hb_error_t error;
        char *text = hb_json_dump(load(refusals[i].json));
        assert_refused(hb_preset_check(text, &scan_flags, &error), &error, &refusals[i]);
        free(text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_preset_and_tune_survives_a_job),
        cmocka_unit_test(chroma_inherits_from_luma),
        cmocka_unit_test(padding_becomes_even_bars),
        cmocka_unit_test(the_automatic_crop_turns_with_the_picture),
        cmocka_unit_test(idle_settings_switch_nothing_on),
        cmocka_unit_test(a_bad_key_or_value_is_named_with_the_valid_ones),
    };
    return cmocka_run_group_tests(tests, make_title, close_title);
}
