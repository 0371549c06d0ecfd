#include "apps/gtk/summary.h"

#include <handbrake/menu.h>

#include <string.h>

static int member(const json_t *object, const char *key)
{
    return (int)json_integer_value(json_object_get(object, key));
}

char *ds_summarize_source(DsDocument *document)
{
    const json_t *title = ds_document_get_title_json(document), *geometry = json_object_get(title, "Geometry");
    const json_t *rate = json_object_get(title, "FrameRate"), *duration = json_object_get(title, "Duration");
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%d × %d", member(geometry, "Width"), member(geometry, "Height"));
    if (member(rate, "Num") > 0 && member(rate, "Den") > 0)
        g_string_append_printf(text, " · %.5g fps", (double)member(rate, "Num") / member(rate, "Den"));
    if (member(duration, "Hours") > 0)
        g_string_append_printf(text, " · %d:%02d:%02d", member(duration, "Hours"), member(duration, "Minutes"),
                               member(duration, "Seconds"));
    else if (member(duration, "Ticks") > 0)
        g_string_append_printf(text, " · %d:%02d", member(duration, "Minutes"), member(duration, "Seconds"));
    return g_string_free(text, FALSE);
}

char *ds_summarize_result(DsDocument *document)
{
    const json_t *size = ds_document_get_filter(document, HB_FILTER_CROP_SCALE);
    const json_t *bars = ds_document_get_filter(document, HB_FILTER_PAD);
    GString *text = g_string_new(NULL);
    if (ds_document_copies_video(document))
        g_string_assign(text, "Video copied");
    else
        g_string_printf(text, "%d × %d", member(size, "width") + member(bars, "left") + member(bars, "right"),
                        member(size, "height") + member(bars, "top") + member(bars, "bottom"));

    const int codec = hb_video_encoder_get_from_name(ds_document_get_string(document, "VideoEncoder"));
    for (const hb_encoder_t *encoder = NULL; (encoder = hb_video_encoder_get_next(encoder));) {
        if (encoder->codec == codec)
            g_string_append_printf(text, " · %.*s", (int)strcspn(encoder->name, " "), encoder->name);
    }
    if (json_array_size(json_object_get(json_object_get(ds_document_get_job(document), "Audio"), "AudioList")) == 0)
        g_string_append(text, " · no sound");
    return g_string_free(text, FALSE);
}
