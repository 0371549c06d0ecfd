#include "bar.h"

#include "console.h"

#include <langinfo.h>
#include <locale.h>
#include <math.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    USUAL_COLUMNS = 80,
    MAX_WIDTH = 120,
    PERCENT_WIDTH = sizeof "100.0%" - 1,
    MIN_GAUGE = 10,
    GAP = 2
};

static bool locale_is_utf8(void)
{
    const locale_t locale = newlocale(LC_CTYPE_MASK, "", (locale_t)0);
    if (!locale)
        return false;
    const bool is_utf8 = strcmp(nl_langinfo_l(CODESET, locale), "UTF-8") == 0;
    freelocale(locale);
    return is_utf8;
}

/* The last column stays free, as some terminals wrap once it is written. */
static int usable_width(void)
{
    struct winsize size;
    const int columns = ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : USUAL_COLUMNS;
    return columns > MAX_WIDTH ? MAX_WIDTH : columns - 1;
}

static char *put_gauge(char *at, int width, double fraction)
{
    const bool blocks = locale_is_utf8();
    const int cells = width - 2, filled = (int)(fraction * cells);
    *at++ = '[';
    for (int i = 0; i < cells; i++)
        at = stpcpy(at, i < filled ? (blocks ? "\u2588" : "#") : (blocks ? "\u2591" : "-"));
    *at++ = ']';
    return at;
}

/* Gives `text` if it fits in *room with its gap, and takes that much; otherwise nothing. */
static const char *claim(const char *text, int *room)
{
    const int width = (int)strlen(text) + GAP;
    if (!text[0] || width > *room)
        return "";
    *room -= width;
    return text;
}

static char *put_gap(char *at, const char *neighbour)
{
    return stpcpy(at, neighbour[0] ? "  " : "");
}

void bar_draw(const bar_t *bar)
{
    const int width = usable_width();
    if (width < PERCENT_WIDTH || console_in_background(STDOUT_FILENO))
        return;

    /* In order of need. What is left over widens the gauge. */
    int room = width - PERCENT_WIDTH;
    const int least_gauge = room > MIN_GAUGE ? MIN_GAUGE + 1 : 0;
    room -= least_gauge;
    const char *last_note = claim(bar->notes[1], &room), *label = claim(bar->label, &room);
    const char *first_note = claim(bar->notes[0], &room);

    char line[3 * MAX_WIDTH + 1], *at = put_gap(stpcpy(line, label), label);
    if (least_gauge)
        at = stpcpy(put_gauge(at, MIN_GAUGE + room, bar->fraction), " ");
    at += sprintf(at, "%5.1f%%", floor(1000 * bar->fraction) / 10);
    at = stpcpy(put_gap(at, first_note), first_note);
    stpcpy(put_gap(at, last_note), last_note);
    console_show_status(line, width);
}
