/* write-manual NAME prints the file of that name: the manual page or a shell's completion. make/manual.mk runs it. */
#include "writers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*write)(void);
    } files[] = {
        { "downshift.1", write_manual_page },
        { "downshift.bash", write_bash_completion },
        { "_downshift", write_zsh_completion },
        { "downshift.fish", write_fish_completion },
    };
    for (size_t i = 0; argc == 2 && i < sizeof files / sizeof files[0]; i++) {
        if (strcmp(argv[1], files[i].name) == 0) {
            files[i].write();
            return fflush(stdout) == 0 && !ferror(stdout) ? EXIT_SUCCESS : EXIT_FAILURE;
        }
    }
    fputs("usage: write-manual downshift.1|downshift.bash|_downshift|downshift.fish\n", stderr);
    return EXIT_FAILURE;
}
