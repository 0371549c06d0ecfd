#include "help.h"

#include "options.h"

#include <stdio.h>
#include <string.h>

enum {
    NOTE_COLUMN = 2,
    TEXT_COLUMN = 30,
    LINE_WIDTH = 80
};

/* This and the next return the column that they reach. */
static int print_synopsis(const option_spec_t *option)
{
    int column = option->letter ? printf("  -%c, ", option->letter) : printf("      ");
    column += printf("--%s", option->name);
    if (option->value)
        column += printf(option->optional ? "[=%s]" : " %s", option->value);
    return column;
}

static int print_words(const char *text, int column, int margin)
{
    while (*text) {
        int length = (int)strcspn(text, " ");
        if (column + 1 + length > LINE_WIDTH) {
            putchar('\n');
            column = 0;
        }
        column += printf("%*s%.*s", column < margin ? margin - column : 1, "", length, text);
        text += length + (text[length] == ' ');
    }
    return column;
}

static void print_group(const option_group_t *group)
{
    printf("\n%s:\n", group->heading);
    if (group->note) {
        int column = print_words(group->note, 0, NOTE_COLUMN);
        for (const option_spec_t *option = group->options; group->unlisted && option->name; option++)
            column = print_words(option_label(option).text, column, NOTE_COLUMN);
        putchar('\n');
    }
    for (const option_spec_t *option = group->options; !group->unlisted && option->name; option++) {
        int column = print_synopsis(option);
        print_words(option_describe(option).text, column + 2 > TEXT_COLUMN ? LINE_WIDTH : column, TEXT_COLUMN);
        putchar('\n');
    }
}

void help_print(void)
{
    puts("Usage: downshift -i SOURCE -o OUTPUT [OPTION]...\n"
         "Downshift: " COMMAND_SUMMARY ".");
    for (const option_group_t *group = option_groups; group->heading; group++)
        print_group(group);
    puts("\nExit status:");
    print_words(EXIT_STATUSES, 0, NOTE_COLUMN);
    putchar('\n');
}
