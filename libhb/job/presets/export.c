/* Writes one preset as a file that HandBrake 1.6 and later read too. */
#include <handbrake/presets.h>

#include "libhb/base/log.h"
#include "libhb/base/number.h"
#include "libhb/job/json.h"
#include "libhb/job/json_file.h"
#include "libhb/job/preset.h"
#include "libhb/job/presets/import.h"
#include "libhb/job/presets/keys.h"
#include "libhb/job/presets/tree.h"

#include <libavutil/avstring.h>

#include <math.h>
#include <string.h>

static void set_label(hb_draft_t *draft, const char *key, const char *text)
{
    if (text)
        hb_draft_set(draft, key, hb_json_label(text, strlen(text)));
}

static int color_standard_number(const hb_colorimetry_t *color)
{
    static const enum AVColorPrimaries standards[] = { AVCOL_PRI_SMPTE170M, AVCOL_PRI_BT470BG, AVCOL_PRI_BT709,
                                                       AVCOL_PRI_BT2020 };
    for (size_t i = 0; i < HB_COUNT(standards); i++) {
        if (color->primaries == standards[i])
            return (int)i + 1;
    }
    return 0;
}

/* In a preset HandBrake 1.6 knows only the rates of its menu, and only by these names. */
static void spell_frame_rate(hb_draft_t *draft, AVRational rate)
{
    static const char *const names[] = { "5",  "10", "12",    "15", "20", "23.976", "24", "25",  "29.97", "30",
                                         "48", "50", "59.94", "60", "72", "75",     "90", "100", "120" };
    if (!rate.num)
        return;
    for (size_t i = 0; i < HB_COUNT(names); i++) {
        if (fabs(hb_parse_number(names[i]) - av_q2d(rate)) < 0.0001) {
            hb_draft_set_text(draft, "VideoFramerate", names[i]);
            return;
        }
    }
    hb_log(HB_LOG_WARNING, "HandBrake 1.6 will ignore the exported preset's frame rate, %s, which is not in its menu",
           hb_draft_text(draft, "VideoFramerate"));
}

/* Of all that PicturePad can say, HandBrake's keys hold bars of given widths, which count towards the maximum size. */
static void spell_padding(hb_draft_t *draft, const hb_preset_t *preset)
{
    const hb_pad_settings_t *pad = &preset->job->picture.filters.pad;
    const hb_geometry_rules_t *size = &preset->geometry;
    if (!hb_draft_text(draft, "PicturePad")[0] || !pad->on || pad->asked.width || pad->asked.height ||
        pad->color == HB_PAD_BLUR)
        return;
    hb_draft_drop(draft, "PicturePad");
    hb_draft_set_text(draft, "PicturePadMode", "custom");
    hb_draft_set(draft, "PicturePadColor", json_sprintf("0x%06x", pad->color));
    hb_draft_set(draft, "PicturePadTop", json_integer(pad->top));
    hb_draft_set(draft, "PicturePadBottom", json_integer(pad->bottom));
    hb_draft_set(draft, "PicturePadLeft", json_integer(pad->left));
    hb_draft_set(draft, "PicturePadRight", json_integer(pad->right));
    if (size->max_width)
        hb_draft_set(draft, "PictureWidth", json_integer(size->max_width + pad->left + pad->right));
    if (size->max_height)
        hb_draft_set(draft, "PictureHeight", json_integer(size->max_height + pad->top + pad->bottom));
}

/* We take more spellings than HandBrake does. */
static void spell_for_handbrake(hb_draft_t *draft, const hb_preset_t *preset)
{
    const hb_job_video_t *video = &preset->job->video;
    hb_draft_set(draft, "PictureCropMode", json_integer(preset->crop_mode));
    hb_draft_set(draft, "PictureAutoCrop", json_boolean(preset->scan.flags & HB_SCAN_FIND_CROP));
    hb_draft_set(draft, "VideoColorMatrixCodeOverride", json_integer(color_standard_number(&video->color)));
    set_label(draft, "VideoPreset", video->preset);
    set_label(draft, "VideoTune", video->tune);
    set_label(draft, "VideoProfile", video->profile);
    set_label(draft, "VideoLevel", video->level);
    if (hb_draft_is(draft, "PictureDeinterlaceFilter", "yadif"))
        hb_draft_set_text(draft, "PictureDeinterlaceFilter", "deinterlace");
    if (hb_draft_is(draft, "VideoEncoder", "copy"))
        hb_log(HB_LOG_WARNING, "HandBrake will refuse the exported preset, as it cannot copy video");
    spell_frame_rate(draft, video->rate);
    spell_padding(draft, preset);
    draft->out_of_memory |= !hb_audio_rules_spell(&preset->audio, draft->object);
}

static bool is_ours_alone(const char *key)
{
    /* These two ask for nothing that HandBrake could do. */
    if (strcmp(key, "DownshiftVersion") == 0 || strcmp(key, "DownshiftDeinterlace") == 0)
        return false;
    return av_strstart(key, "Downshift", NULL) || strcmp(key, "PicturePad") == 0;
}

static void drop_unknown_keys(hb_draft_t *draft)
{
    json_t *keys = hb_preset_keys_load();
    draft->out_of_memory |= !keys;
    hb_preset_strip(keys, draft->object);
    json_decref(keys);
}

static void review_own_keys(hb_draft_t *draft)
{
    char list[800] = "";
    const char *key;
    json_t *value;
    void *next;
    json_object_foreach_safe (draft->object, next, key, value) {
        const bool is_empty = json_is_string(value) && json_string_length(value) == 0;
        if (json_is_null(value))
            hb_draft_drop(draft, key);
        else if (is_ours_alone(key) && !is_empty && !hb_draft_is(draft, key, "off"))
            av_strlcatf(list, sizeof list, "%s%s", list[0] ? ", " : "", key);
    }
    if (list[0])
        hb_log(HB_LOG_WARNING, "HandBrake will ignore these settings of the exported preset: %s", list);
}

static hb_status_t make_file(const char *preset_json, const char *name, const char *description, json_t **file,
                             hb_error_t *error)
{
    hb_draft_t draft = { 0 };
    hb_preset_t preset;
    *file = NULL;
    hb_status_t status = hb_preset_read(preset_json, &preset, error);
    if (status == HB_OK)
        status = hb_preset_adopt(preset_json, &draft.object, error);
    if (status == HB_OK) {
        set_label(&draft, "PresetName", name);
        set_label(&draft, "PresetDescription", description);
        hb_draft_set(&draft, "Type", json_integer(HB_PRESET_CUSTOM));
        spell_for_handbrake(&draft, &preset);
        drop_unknown_keys(&draft);
        review_own_keys(&draft);
        *file = draft.out_of_memory ? NULL : hb_tree_file(json_pack("[O]", draft.object));
        status = *file ? HB_OK : hb_fail_memory(error);
    }
    json_decref(draft.object);
    hb_preset_clear(&preset);
    return status;
}

hb_status_t hb_preset_export(const char *preset_json, const char *name, const char *description, char **file_json,
                             hb_error_t *error)
{
    json_t *file;
    *file_json = NULL;
    HB_TRY(make_file(preset_json, name, description, &file, error));
    *file_json = hb_json_dump(file);
    return *file_json ? HB_OK : hb_fail_memory(error);
}

hb_status_t hb_preset_export_file(const char *preset_json, const char *name, const char *description, const char *path,
                                  hb_error_t *error)
{
    json_t *file;
    HB_TRY(make_file(preset_json, name, description, &file, error));
    return hb_json_file_write(path, file, error);
}
