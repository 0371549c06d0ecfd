/* Preloaded, this library makes the system fail a program at a chosen point. injector.py is the client.
 *
 * Its orders are the program's first arguments, which the program never sees, so that one fork server can serve them
 * all. It reports on standard error, in lines that start with "@".
 *
 * @CALL:N:EFFECT  The Nth call fails with the errno EFFECT, or EFFECT is "kill", or for a write "short". With a "+"
 * after the number, so do all later ones. CALL is open, write, fsync, close, link, rename, unlink or mkdir, which count
 * only within the working folder; or thread; or alloc; or site, which is the allocation with a size and a call stack
 * that a trace has listed as N.
 * @trace:files, @trace:sites  Lists the calls, or each call stack that allocates.
 * @limit:RESOURCE:VALUE       As setrlimit(). For memory, the value is on top of what the libraries have taken.
 * @user:ID, @cores:N          Whom to run as, and how many cores to pretend to.
 * @named                      As on a file system that has no nameless files. */
#ifndef TEST_INJECTOR_H
#define TEST_INJECTOR_H

#include <dlfcn.h>
#include <stdbool.h>

/* The function that this library's own of that name stands in front of. */
#define NEXT(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

enum {
    EFFECT_NONE = 0,
    EFFECT_SHORT = -1,
    EFFECT_KILL = -2
};

typedef struct orders {
    bool active; /* From main() on. */
    char call[16];
    long long number;
    int effect;
    bool lasts;
    bool traces_files, traces_sites, names_files;
    int cores;
} orders_t;

extern orders_t orders;

/* Counts a call, and gives what is to become of it. An errno is also set. */
int effect_on(const char *call);

/* Has the ordered effect now. */
int strike(void);

void report(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The label, and then LIBRARY+OFFSET for each caller. */
void report_stack(const char *label);

long long allocation_count(void);

#endif
