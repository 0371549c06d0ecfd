#include "options.h"

#include "options/groups.h"

#include <stdio.h>
#include <string.h>

const option_group_t option_groups[] = {
    { .heading = "Files", .options = file_options },
    { .heading = "Presets",
      .note = "Other flags override the preset. The defaults below are those of CLI Default.",
      .options = preset_options },
    { .heading = "Titles", .options = title_options },
    { .heading = "Time", .options = time_options },
    { .heading = "Video", .options = video_options },
    { .heading = "Picture", .options = picture_options },
    { .heading = "Filters",
      .note = "SETTINGS is a name (if left out, medium or default) or KEY=VALUE:... "
              "A y- key has cb- and cr- forms too.",
      .options = filter_options },
    { .heading = "Audio",
      .note = "A LIST has an item for each output track, between commas.",
      .options = audio_options },
    { .heading = "Subtitles",
      .note = "A PLACE counts the chosen tracks or files from 1, the default.",
      .options = subtitle_options },
    { .heading = "Segments", .options = segment_options },
    { .heading = "Devices", .options = device_options },
    { .heading = "Information", .options = information_options },
    { .heading = "Accepted",
      .note = "These flags of HandBrakeCLI ask for what happens anyway:",
      .options = ignored_options,
      .unlisted = true },
    { .heading = "Refused", .note = "These are not supported:", .options = refused_options, .unlisted = true },
    { 0 },
};

option_label_t option_label(const option_spec_t *option)
{
    option_label_t label;
    if (option->letter)
        snprintf(label.text, sizeof label.text, "-%c/--%s", option->letter, option->name);
    else
        snprintf(label.text, sizeof label.text, "--%s", option->name);
    return label;
}

static void append(option_description_t *description, const char *before, const char *text, size_t length)
{
    size_t used = strlen(description->text);
    snprintf(description->text + used, sizeof description->text - used, "%s%.*s", before, (int)length, text);
}

option_description_t option_describe(const option_spec_t *option)
{
    option_description_t description = { "" };
    append(&description, "", option->help, strlen(option->help));
    for (const char *choice = option->choices; choice;) {
        size_t length = strcspn(choice, " ");
        append(&description, choice == option->choices ? " Values: " : ", ", choice, length);
        choice = choice[length] ? choice + length + 1 : NULL;
    }
    if (option->choices)
        append(&description, ".", "", 0);

    bool has_alias = false;
    for (const option_alias_t *alias = option_aliases; alias->name; alias++) {
        if (strcmp(alias->means, option->name) == 0) {
            append(&description, has_alias ? ", --" : " Also --", alias->name, strlen(alias->name));
            has_alias = true;
        }
    }
    if (has_alias)
        append(&description, ".", "", 0);
    return description;
}
