/* HandBrakeCLI's keys, each followed by Enter: q quits, p pauses and r resumes. */
#ifndef CLI_KEYS_H
#define CLI_KEYS_H

/* Reads them from here on, if stdin is a terminal and while the command is in its foreground. */
void keys_watch(void);

#endif
