#ifndef CLI_HELP_H
#define CLI_HELP_H

/* Prints the table of options on stdout. */
void help_print(void);

#endif
