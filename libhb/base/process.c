#include "libhb/base/process.h"

#include "libhb/base/thread.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* A process that is stuck inside a kernel's driver outlasts SIGKILL. */
#define REAP_NS (2 * HB_NS_PER_SECOND)

static bool find_near(const char *file, const char *name, const char *const *places, char path[PATH_MAX])
{
    char folder[PATH_MAX];
    if (!realpath(file, folder))
        return false;
    *strrchr(folder, '/') = '\0';
    for (; *places; places++)
        if (snprintf(path, PATH_MAX, "%s/%s%s", folder, *places, name) < PATH_MAX && access(path, X_OK) == 0)
            return true;
    return false;
}

bool hb_find_own_program(const char *name, const char *const *places, char path[PATH_MAX])
{
    static const char in_libhb = 0;
    Dl_info object;
    return (dladdr(&in_libhb, &object) && strchr(object.dli_fname, '/') &&
            find_near(object.dli_fname, name, places, path)) ||
           find_near("/proc/self/exe", name, places, path);
}

int hb_lift_fd(int fd)
{
    if (fd < 0)
        return -1;
    const int lifted = fcntl(fd, F_DUPFD_CLOEXEC, HB_CHILD_FDS), code = errno;
    close(fd);
    errno = code;
    return lifted;
}

static int give_fds(posix_spawn_file_actions_t *actions, const int fds[HB_CHILD_FDS])
{
    int code = 0;
    for (int i = 0; i < HB_CHILD_FDS && code == 0; i++)
        code = fds[i] ? posix_spawn_file_actions_adddup2(actions, fds[i], i)
                      : posix_spawn_file_actions_addopen(actions, i, "/dev/null", O_RDWR, 0);
#if __GLIBC__ == 2 && __GLIBC_MINOR__ >= 34
    /* Ours close by themselves, but the host's may not. */
    if (code == 0)
        code = posix_spawn_file_actions_addclosefrom_np(actions, HB_CHILD_FDS);
#endif
    return code;
}

int hb_child_start(hb_child_t *child, char *const *arguments, char *const *environment, const int fds[HB_CHILD_FDS])
{
    sigset_t all, none;
    sigfillset(&all);
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSID);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    pid_t pid = 0;
    int code = give_fds(&actions, fds);
    if (code == 0)
        code = posix_spawnp(&pid, arguments[0], &actions, &attributes, arguments, environment);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    *child = (hb_child_t){ .pid = pid, .is_running = code == 0 };
    return code;
}

bool hb_child_has_ended(hb_child_t *child)
{
    if (child->is_running) {
        const pid_t ended = waitpid(child->pid, &child->status, WNOHANG);
        child->is_running = ended == 0;
        child->is_status_lost = ended < 0;
    }
    return !child->is_running;
}

/* Its number is signalled only while it is known to be our child's. */
void hb_child_signal(hb_child_t *child, int number)
{
    if (!hb_child_has_ended(child))
        kill(-child->pid, number);
}

bool hb_child_end(hb_child_t *child, int number)
{
    hb_child_signal(child, number);
    const int64_t deadline_ns = hb_clock_ns() + REAP_NS;
    while (!hb_child_has_ended(child) && hb_clock_ns() < deadline_ns)
        poll(NULL, 0, 1);
    return !child->is_running;
}
