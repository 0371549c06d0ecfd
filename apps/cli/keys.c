/* The terminal stays in line mode. So there is nothing to restore after a crash, and a command that is typed ahead
 * cannot cancel a job because it has a q in it. */
#include "keys.h"

#include "console.h"
#include "interrupt.h"
#include "progress.h"

#include <ctype.h>
#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

/* Nothing tells a running process that it has been brought to the foreground. */
#define FOREGROUND_CHECK_MS 200

static atomic_bool is_polled, asks_for_pause;

static bool set_paused(bool paused)
{
    asks_for_pause = paused;
    return is_polled || interrupt_pause(paused);
}

static void obey(const char *line)
{
    if (!line[0] || line[1 + strspn(line + 1, " \r\n")])
        return;
    const int key = tolower((unsigned char)line[0]);
    if (key == 'q')
        interrupt_quit();
    if ((key == 'p' || key == 'r') && set_paused(key == 'p')) {
        console_info("%s", key == 'p' ? "Paused: r and Enter resumes, q and Enter quits." : "Resumed.");
        progress_set_paused(key == 'p');
    }
}

static void *read_keys(void *unused)
{
    (void)unused;
    /* A read that loses the race with being sent to the background then fails, and does not stop the process. */
    sigset_t stop;
    sigemptyset(&stop);
    sigaddset(&stop, SIGTTIN);
    pthread_sigmask(SIG_BLOCK, &stop, NULL);

    while (poll(&(struct pollfd){ .fd = STDIN_FILENO, .events = POLLIN }, 1, -1) >= 0 || errno == EINTR) {
        if (console_in_background(STDIN_FILENO)) {
            poll(NULL, 0, FOREGROUND_CHECK_MS);
            continue;
        }
        char line[256] = "";
        const ssize_t size = read(STDIN_FILENO, line, sizeof line - 1);
        if (size > 0)
            obey(line);
        else if (!isatty(STDIN_FILENO) || (size < 0 && errno == EBADF))
            break;
        else
            poll(NULL, 0, FOREGROUND_CHECK_MS);
    }
    return NULL;
}

void keys_watch(void)
{
    if (!isatty(STDIN_FILENO))
        return;
    pthread_t thread;
    const int failure = pthread_create(&thread, NULL, read_keys, NULL);
    if (failure)
        console_warning("keys will not be read: %s", strerror(failure));
    else
        pthread_detach(thread);
}

void keys_set_polled(bool polled)
{
    asks_for_pause = false;
    is_polled = polled;
}

bool keys_ask_for_pause(void)
{
    return asks_for_pause;
}
