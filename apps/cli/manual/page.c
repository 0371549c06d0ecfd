/* The manual page, in man(7) markup. */
#include "apps/cli/options.h"
#include "writers.h"

#include <stdio.h>

/* A plain "-" would be set as a hyphen, which cannot be pasted into a shell. */
static void print_text(const char *text)
{
    for (; *text; text++) {
        if (*text == '-')
            fputs("\\-", stdout);
        else if (*text == '\\')
            fputs("\\e", stdout);
        else
            putchar(*text);
    }
}

static void print_paragraph(const char *request, const char *text)
{
    printf("%s\n\\&", request);
    print_text(text);
    putchar('\n');
}

static void print_option(const option_spec_t *option)
{
    puts(".TP");
    if (option->letter)
        printf("\\fB\\-%c\\fR, ", option->letter);
    fputs("\\fB\\-\\-", stdout);
    print_text(option->name);
    fputs("\\fR", stdout);
    if (option->value) {
        fputs(option->optional ? "[=\\fI" : " \\fI", stdout);
        print_text(option->value);
        fputs(option->optional ? "\\fR]" : "\\fR", stdout);
    }
    print_paragraph("", option_describe(option).text);
}

static void print_group(const option_group_t *group)
{
    printf(".SS %s", group->heading);
    print_paragraph("", group->note ? group->note : "");
    for (const option_spec_t *option = group->options; option->name; option++) {
        if (group->unlisted)
            print_paragraph(".br", option_label(option).text);
        else
            print_option(option);
    }
}

static void print_example(const char *purpose, const char *command)
{
    print_paragraph(".PP", purpose);
    print_paragraph(".IP\n.EX", command);
    puts(".EE");
}

void write_manual_page(void)
{
    printf(".TH DOWNSHIFT 1 \"\" \"Downshift %s\" \"User Commands\"\n.nh\n.ad l\n", hb_library_version());
    puts(".SH NAME\ndownshift \\- " COMMAND_SUMMARY);
    puts(".SH SYNOPSIS\n\\fBdownshift \\-i\\fR \\fISOURCE\\fR \\fB\\-o\\fR \\fIOUTPUT\\fR [\\fIOPTION\\fR]...");
    print_paragraph(".SH DESCRIPTION",
                    "Downshift transcodes a video file, or a folder of them, into MP4, Matroska or WebM. It takes the "
                    "flags, presets and queues of HandBrakeCLI, and works through a link of that name. It is an "
                    "independent project.");
    print_paragraph(".SH OPTIONS", "A long flag may be cut to any prefix that is unique. An optional value must be "
                                   "attached, as in --unsharp=strong and -v2.");
    for (const option_group_t *group = option_groups; group->heading; group++)
        print_group(group);
    print_paragraph(".SH EXIT STATUS", EXIT_STATUSES);
    puts(".SH EXAMPLES");
    print_example("Use a built-in preset:", "downshift -i in.mkv -o out.mp4 -Z \"Fast 1080p30\"");
    print_example("Use your own, and copy all the sound:",
                  "downshift -i in.mkv -o out.mkv --preset-import-file mine.json \\\n    --all-audio -E copy");
    print_example("Make a file of at most 25 MB:", "downshift -i in.mkv -o out.mp4 --target-size 25MB");
    print_example("Change the container, and leave the video as it is:", "downshift -i in.mkv -o out.mp4 -e copy");
    print_example("Convert a whole tree; the same command later adds what is new:", "downshift -i videos -o converted");
    print_example("See how large a file would be, and how long it would take:", "downshift -i in.mkv -q 20 --estimate");
    print_example("Settle a job now and run it later:", "downshift -i in.mkv -o out.mp4 -q 20 --dry-run > job.json\n"
                                                        "downshift --queue-import-file job.json");
    puts(".SH SEE ALSO\n.BR HandBrakeCLI (1),\n.BR ffmpeg (1)");
}
