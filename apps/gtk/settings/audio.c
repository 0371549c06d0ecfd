#include "apps/gtk/settings/pages.h"

#include <handbrake/menu.h>

#include <string.h>

static const json_t *source_tracks(DsDocument *document)
{
    return json_object_get(ds_document_get_title_json(document), "AudioList");
}

static gboolean is_kept(DsDocument *document, int track)
{
    const json_t *listed = ds_document_get(document, "DownshiftAudioTracks");
    const json_t *outputs = json_object_get(json_object_get(ds_document_get_last_job(document), "Audio"), "AudioList");
    for (size_t i = 0; i < json_array_size(listed ? listed : outputs); i++) {
        if (listed ? json_integer_value(json_array_get(listed, i)) == track + 1
                   : json_integer_value(json_object_get(json_array_get(outputs, i), "Track")) == track)
            return TRUE;
    }
    return FALSE;
}

static void set_kept(DsDocument *document, const DsField *field, json_t *value)
{
    json_t *numbers = json_array();
    for (int i = 0; i < (int)json_array_size(source_tracks(document)); i++) {
        if (i == field->index ? json_is_true(value) : is_kept(document, i))
            json_array_append_new(numbers, json_integer(i + 1));
    }
    if (json_array_size(numbers) == 0)
        json_array_append_new(numbers, json_string("none"));
    json_t *changes = json_pack("{so}", field->key, numbers);
    if (json_array_size(ds_document_get(document, "AudioList")) == 0)
        json_object_set_new(changes, "AudioList",
                            json_pack("[{ss ss}]", "AudioEncoder", "av_aac", "AudioMixdown", "stereo"));
    ds_document_update(document, changes);
}

/* A field's key is the list that overrides AudioList, as libhb blames that; its data is the key of an entry there. */
static json_t *get_encoding(DsDocument *document, const DsField *field, json_t *fallback)
{
    const json_t *list = ds_document_get(document, field->key);
    const json_t *value = json_is_array(list) ? json_array_get(list, field->index) : list;
    if (!value)
        value = json_object_get(json_array_get(ds_document_get(document, "AudioList"), field->index), field->data);
    if (!value || json_is_null(value))
        return fallback;
    json_decref(fallback);
    return json_deep_copy(value);
}

static void set_encoding(DsDocument *document, const DsField *field, json_t *value)
{
    json_t *list = json_deep_copy(ds_document_get(document, "AudioList"));
    json_t *entry = json_array_get(list, field->index);
    json_object_set_new(entry, field->data, value);
    /* A quality would win over the bit rate, and is on the old encoder's scale. */
    if (g_str_equal(field->data, "AudioBitrate") || g_str_equal(field->data, "AudioEncoder"))
        json_object_set_new(entry, "AudioTrackQualityEnable", json_false());
    ds_document_update(document, json_pack("{so sn}", "AudioList", list, field->key));
}

static void set_extra(DsDocument *document, const DsField *field, json_t *value)
{
    json_t *list = json_deep_copy(ds_document_get(document, "AudioList"));
    json_array_remove(list, field->index);
    ds_document_set(document, "AudioList", list);
}

static DsField encoding_field(const char *title, const char *list_key, const char *entry_key, int output)
{
    return (DsField){ .title = title, .key = list_key, .set = set_encoding, .data = entry_key, .index = output };
}

/* Returns the encoder's number. */
static int describe_encoder(DsForm *form, DsDocument *document, int output)
{
    DsField field = encoding_field("Format", "DownshiftAudioEncoders", "AudioEncoder", output);
    json_t *name = get_encoding(document, &field, json_string("av_aac")), *choices = json_array();
    const int codec = hb_audio_encoder_get_from_name(json_is_string(name) ? json_string_value(name) : "");
    const int format = hb_container_get_from_name(ds_document_get_string(document, "FileFormat"));
    for (const hb_encoder_t *entry = NULL; (entry = hb_audio_encoder_get_next(entry));) {
        const gboolean is_copy = entry->codec == HB_ACODEC_AUTO_PASS, fits = (entry->muxers & format) != 0;
        const gboolean is_usual = is_copy || (entry->codec != HB_ACODEC_NONE && !(entry->codec & HB_ACODEC_PASS_FLAG));
        if (entry->codec == codec && !fits)
            field.note = "The container cannot hold this";
        else if (entry->codec == codec && codec & HB_ACODEC_PASS_FLAG)
            field.note = "Converts what cannot be copied";
        if ((is_usual && fits) || entry->codec == codec)
            ds_choices_add(choices, json_string(entry->short_name),
                           is_copy                           ? "Copy"
                           : entry->codec == HB_ACODEC_FFAAC ? "AAC"
                                                             : entry->name);
    }
    ds_form_choice(form, &field, name, choices);
    return codec;
}

static void describe_encoding(DsForm *form, DsDocument *document, int output)
{
    const int codec = describe_encoder(form, document, output);
    if (codec & HB_ACODEC_PASS_FLAG)
        return;

    DsField field = encoding_field("Bit Rate", "DownshiftAudioBitrates", "AudioBitrate", output);
    json_t *choices = json_pack("[is]", 0, "Automatic");
    for (const hb_rate_t *rate = NULL; (rate = hb_audio_bitrate_get_next(rate));) {
        g_autofree char *label = g_strdup_printf("%d kbit/s", rate->rate);
        if (rate->rate >= 32 && rate->rate <= 1536)
            ds_choices_add(choices, json_integer(rate->rate), label);
    }
    if (!(codec & (HB_ACODEC_FFFLAC | HB_ACODEC_FFFLAC24 | HB_ACODEC_FFALAC | HB_ACODEC_FFALAC24)))
        ds_form_choice(form, &field, get_encoding(document, &field, json_integer(0)), json_incref(choices));
    json_decref(choices);

    field = encoding_field("Channels", "DownshiftAudioMixdowns", "AudioMixdown", output);
    choices = json_array();
    for (const hb_mixdown_t *mix = NULL; (mix = hb_mixdown_get_next(mix));)
        ds_choices_add(choices, json_string(mix->short_name),
                       mix->amixdown == HB_AMIXDOWN_NONE ? "Same as Source" : mix->name);
    ds_form_choice(form, &field, get_encoding(document, &field, json_string("none")), choices);

    field = encoding_field("Gain", "DownshiftAudioGains", "AudioTrackGainSlider", output);
    field.note = "Decibels";
    json_t *gain = get_encoding(document, &field, NULL);
    ds_form_number(form, &field, (int)json_number_value(gain), (DsRange){ -20, 20, 1 });
    json_decref(gain);
}

void ds_describe_audio(DsForm *form, DsDocument *document)
{
    const json_t *tracks = source_tracks(document);
    gboolean has_sound = FALSE;
    ds_form_group(form, "Tracks");
    for (int i = 0; i < (int)json_array_size(tracks); i++) {
        const json_t *track = json_array_get(tracks, i);
        const char *name = json_string_value(json_object_get(track, "Name"));
        g_autofree char *title = name ? g_strdup(name) : g_strdup_printf("Track %d", i + 1);
        const DsField field = { .title = title,
                                .note = json_string_value(json_object_get(track, "Description")),
                                .key = "DownshiftAudioTracks",
                                .set = set_kept,
                                .index = i };
        ds_form_switch(form, &field, is_kept(document, i));
        has_sound |= is_kept(document, i);
    }
    if (!has_sound) {
        ds_form_remark(form, json_array_size(tracks) ? "The result will be silent" : "This video has no sound");
        return;
    }

    const int count = (int)json_array_size(ds_document_get(document, "AudioList"));
    for (int i = 0; i < count; i++) {
        g_autofree char *title = i ? g_strdup_printf("Encoding %d", i + 1) : g_strdup("Encoding");
        ds_form_group(form, title);
        if (i > 0)
            ds_form_switch(form, &(DsField){ .title = "Add as Another Track", .set = set_extra, .index = i }, TRUE);
        describe_encoding(form, document, i);
    }
}
