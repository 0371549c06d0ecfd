/* HandBrakeCLI's keys, each followed by Enter: q quits, p pauses and r resumes. */
#ifndef CLI_KEYS_H
#define CLI_KEYS_H

#include <stdbool.h>

/* Reads them from here on, if stdin is a terminal and while the command is in its foreground. */
void keys_watch(void);

/* For work that is no hb_run_t: while this is set, a pause is left for it to ask about. */
void keys_set_polled(bool polled);
bool keys_ask_for_pause(void);

#endif
