/* The line that shows progress on a terminal. It uses no escape codes. */
#ifndef CLI_BAR_H
#define CLI_BAR_H

typedef struct bar {
    const char *label; /* ASCII, as are the notes. */
    double fraction;
    const char *notes[2]; /* Either may be empty. On a narrow terminal the first gives way first. */
} bar_t;

/* Draws it on stdout, as wide as the terminal now is; not at all from the background. */
void bar_draw(const bar_t *bar);

#endif
