#include "title_text.h"

#include "console.h"
#include "libhb/job/json_path.h"
#include "report.h"

#include <string.h>

static int whole(const json_t *object, const char *key)
{
    return (int)report_number(object, key);
}

static void print_duration(FILE *stream, const json_t *owner)
{
    const json_t *duration = json_object_get(owner, "Duration");
    fprintf(stream, "%02d:%02d:%02d\n", whole(duration, "Hours"), whole(duration, "Minutes"),
            whole(duration, "Seconds"));
}

static void print_path(FILE *stream, const json_t *title)
{
    char *path = hb_json_path_text(json_object_get(title, "Path"));
    fputs("  + stream: ", stream);
    console_write_safely(stream, path ? path : "");
    fputc('\n', stream);
    free(path);
}

static double ratio(const json_t *object)
{
    return whole(object, "Den") ? report_number(object, "Num") / report_number(object, "Den") : 0;
}

static void print_picture(FILE *stream, const json_t *title)
{
    const json_t *geometry = json_object_get(title, "Geometry"), *par = json_object_get(geometry, "PAR");
    const int width = whole(geometry, "Width"), height = whole(geometry, "Height");
    fprintf(stream, "  + size: %dx%d, pixel aspect: %d/%d, display aspect: %.2f, %.3f fps\n", width, height,
            whole(par, "Num"), whole(par, "Den"), ratio(par) * width / height,
            ratio(json_object_get(title, "FrameRate")));

    const json_t *crop = json_object_get(title, "Crop");
    for (size_t i = 0; i < json_array_size(crop); i++)
        fprintf(stream, "%s%d", i ? "/" : "  + autocrop: ", (int)json_integer_value(json_array_get(crop, i)));
    fputc('\n', stream);
}

static void print_chapter(FILE *stream, const json_t *chapter)
{
    fputs(": duration ", stream);
    print_duration(stream, chapter);
}

static void print_audio(FILE *stream, const json_t *track)
{
    report_print_text(stream, ", ", track, "Description", "");
    report_print_text(stream, " (iso639-2: ", track, "LanguageCode", ")");
    const char *codec = report_text(track, "CodecName");
    if (strcmp(codec, "ac3") == 0 || strcmp(codec, "dts") == 0)
        fprintf(stream, ", %dHz, %dbps", whole(track, "SampleRate"), whole(track, "BitRate"));
    fputc('\n', stream);
}

static void print_subtitle(FILE *stream, const json_t *track)
{
    report_print_text(stream, ", ", track, "Language", "\n");
}

static void print_list(FILE *stream, const char *heading, const json_t *list, void (*print)(FILE *, const json_t *))
{
    fprintf(stream, "  + %s:\n", heading);
    for (size_t i = 0; i < json_array_size(list); i++) {
        fprintf(stream, "    + %zu", i + 1);
        print(stream, json_array_get(list, i));
    }
}

void title_text_print(FILE *stream, const json_t *titles, int main_feature)
{
    for (size_t i = 0; i < json_array_size(titles); i++) {
        const json_t *title = json_array_get(titles, i);
        fprintf(stream, "+ title %d:\n", whole(title, "Index"));
        if (whole(title, "Index") == main_feature)
            fputs("  + Main Feature\n", stream);
        print_path(stream, title);
        fputs("  + duration: ", stream);
        print_duration(stream, title);
        print_picture(stream, title);
        print_list(stream, "chapters", json_object_get(title, "ChapterList"), print_chapter);
        print_list(stream, "audio tracks", json_object_get(title, "AudioList"), print_audio);
        print_list(stream, "subtitle tracks", json_object_get(title, "SubtitleList"), print_subtitle);
        if (json_is_true(json_object_get(title, "InterlaceDetected")))
            fputs("  + combing detected, may be interlaced or telecined\n", stream);
    }
}
