/* Each prints one file on stdout, from the table of options. */
#ifndef MANUAL_WRITERS_H
#define MANUAL_WRITERS_H

void write_manual_page(void);
void write_bash_completion(void);
void write_zsh_completion(void);
void write_fish_completion(void);

#endif
