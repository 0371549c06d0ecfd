#include "help.h"

#include "options.h"

#include <stdio.h>
#include <string.h>

enum {
    TEXT_COLUMN = 30,
    LINE_WIDTH = 80
};

/* Returns the columns used. */
static int print_synopsis(const option_spec_t *option)
{
    int column = option->letter ? printf("  -%c, ", option->letter) : printf("      ");
    column += printf("--%s", option->name);
    if (option->value)
        column += printf(option->optional ? "[=%s]" : " %s", option->value);
    return column;
}

static void print_wrapped(const char *text, int column)
{
    bool new_line = column + 2 > TEXT_COLUMN;
    while (*text) {
        int length = (int)strcspn(text, " ");
        if (new_line || column + 1 + length > LINE_WIDTH) {
            putchar('\n');
            column = 0;
        }
        new_line = false;
        column += printf("%*s%.*s", column < TEXT_COLUMN ? TEXT_COLUMN - column : 1, "", length, text);
        text += length + (text[length] == ' ');
    }
    putchar('\n');
}

void help_print(void)
{
    puts("Usage: downshift -i SOURCE -o OUTPUT [OPTION]...\n"
         "Transcodes a video file to H.264, in MP4 or Matroska.");
    for (const option_spec_t *option = options; option->name; option++) {
        if (option->heading)
            printf("\n%s:\n", option->heading);
        print_wrapped(option->help, print_synopsis(option));
    }
    puts("\nExit status: 0 done, 1 interrupted, 2 bad option or source, 3 could not start,\n"
         "4 failed later, 5 source cut short or damaged.");
}
