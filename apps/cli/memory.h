/* How the process allocates, which is a program's choice and not a library's. */
#ifndef CLI_MEMORY_H
#define CLI_MEMORY_H

#include <stddef.h>

/* Before anything else. */
void memory_set_up(void);

/* As malloc(), for JSON and what it is made of. Ending at once loses nothing, just as a kill does not. */
void *memory_or_exit(size_t size);

#endif
