/* Takes the orders, and stands in for threads and limits. */
#include "injector.h"

#include <err.h>
#include <errno.h>
#include <execinfo.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    BAD_ORDER = 125,
    MAX_FRAMES = 20
};

typedef int main_fn(int argc, char **argv, char **envp);
typedef int start_fn(main_fn *entry, int argc, char **argv, void *init, void *fini, void *loader_fini, void *stack_end);

orders_t orders;
static main_fn *program_main;

void report(const char *format, ...)
{
    char line[2048] = "\n@";
    va_list args;
    va_start(args, format);
    vsnprintf(line + 2, sizeof line - 3, format, args);
    va_end(args);
    const size_t length = strlen(line);
    line[length] = '\n';
    syscall(SYS_write, STDERR_FILENO, line, length + 1);
}

void report_stack(const char *label)
{
    void *frames[MAX_FRAMES];
    char text[MAX_FRAMES * 64] = "";
    const int count = backtrace(frames, MAX_FRAMES);
    for (int i = 0; i < count; i++) {
        Dl_info place;
        if (dladdr(frames[i], &place) && !strstr(place.dli_fname, "injector"))
            snprintf(text + strlen(text), 64, " %.40s+%#tx", basename(place.dli_fname),
                     (char *)frames[i] - (char *)place.dli_fbase - 1);
    }
    report("%s%s", label, text);
}

int strike(void)
{
    report("struck");
    if (orders.effect == EFFECT_KILL) {
        kill(getpid(), SIGKILL);
        pause();
    }
    if (orders.effect > 0)
        errno = orders.effect;
    return orders.effect;
}

int effect_on(const char *call)
{
    static atomic_llong count;
    if (!orders.active || strcmp(call, orders.call) != 0)
        return EFFECT_NONE;
    const long long number = ++count;
    return number == orders.number || (orders.lasts && number > orders.number) ? strike() : EFFECT_NONE;
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*start)(void *), void *argument)
{
    const int effect = effect_on("thread");
    return effect ? effect : NEXT(pthread_create)(thread, attributes, start, argument);
}

int sched_getaffinity(pid_t process, size_t size, cpu_set_t *set)
{
    if (orders.cores == 0)
        return NEXT(sched_getaffinity)(process, size, set);
    CPU_ZERO_S(size, set);
    for (int core = 0; core < orders.cores; core++)
        CPU_SET_S(core, size, set);
    return 0;
}

static long long memory_taken(int resource)
{
    char text[256] = "", *next = text;
    FILE *file = fopen("/proc/self/statm", "re");
    if (!file || !fgets(text, sizeof text, file))
        err(BAD_ORDER, "injector: statm");
    fclose(file);
    long long pages = 0;
    for (int field = 0; field <= (resource == RLIMIT_AS ? 0 : 5); field++)
        pages = strtoll(next, &next, 10);
    return pages * sysconf(_SC_PAGESIZE);
}

static int set_limit(int resource, long long value)
{
    if (resource == RLIMIT_AS || resource == RLIMIT_DATA)
        value += memory_taken(resource);
    return setrlimit(resource, &(struct rlimit){ value, value });
}

static bool obey(char *order)
{
    const char *word = strsep(&order, ":"), *first = order ? strsep(&order, ":") : "", *second = order ? order : "";
    const long long number = strtoll(first, NULL, 10);
    if (strcmp(word, "limit") == 0)
        return set_limit((int)number, strtoll(second, NULL, 10)) == 0;
    if (strcmp(word, "user") == 0)
        return setuid((uid_t)number) == 0;

    if (strcmp(word, "trace") == 0) {
        *(strcmp(first, "files") == 0 ? &orders.traces_files : &orders.traces_sites) = true;
    } else if (strcmp(word, "cores") == 0) {
        orders.cores = (int)number;
    } else if (strcmp(word, "named") == 0) {
        orders.names_files = true;
    } else {
        snprintf(orders.call, sizeof orders.call, "%s", word);
        orders.number = number;
        orders.lasts = strchr(first, '+');
        orders.effect = strcmp(second, "short") == 0 ? EFFECT_SHORT : (int)strtol(second, NULL, 10);
        if (strcmp(second, "kill") == 0)
            orders.effect = EFFECT_KILL;
        return orders.effect != EFFECT_NONE;
    }
    return true;
}

static void report_crash(int number)
{
    orders.active = false;
    report_stack("crash");
    raise(number);
}

static void report_allocations(void)
{
    orders.active = false;
    report("allocations %lld", allocation_count());
}

static int run_main(int argc, char **argv, char **envp)
{
    /* The first backtrace loads a library. */
    backtrace((void *[1]){ 0 }, 1);
    static const int crashes[] = { SIGSEGV, SIGBUS, SIGFPE, SIGABRT };
    for (size_t i = 0; i < sizeof crashes / sizeof *crashes; i++)
        sigaction(crashes[i], &(struct sigaction){ .sa_handler = report_crash, .sa_flags = SA_RESETHAND }, NULL);

    for (; argc > 1 && argv[1][0] == '@'; argc--, argv++) {
        if (!obey(argv[1] + 1))
            err(BAD_ORDER, "injector: %s", argv[1]);
        argv[1] = argv[0];
    }
    orders.active = true;
    atexit(report_allocations);
    return program_main(argc, argv, envp);
}

start_fn __libc_start_main;

int __libc_start_main(main_fn *entry, int argc, char **argv, void *init, void *fini, void *loader_fini, void *stack_end)
{
    program_main = entry;
    return NEXT(__libc_start_main)(run_main, argc, argv, init, fini, loader_fini, stack_end);
}
