/* Preloaded, this stops a program just before main() and forks a copy of it for each request, so that its libraries
 * are loaded once. fork_server.py is the client.
 *
 * Standard input is a packet socket. A request is the working folder and then argv, each ended by a NUL, with the
 * copy's three standard streams attached. There are two answers, each an int: its process id, then its wait status. */

#include <dlfcn.h>
#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    STREAMS = 3,
    SERVER_FAILED = 125
};

typedef int main_fn(int argc, char **argv, char **envp);
typedef int start_fn(main_fn *entry, int argc, char **argv, void *init, void *fini, void *loader_fini, void *stack_end);

typedef struct request {
    char text[1 << 18];
    size_t size;
    int streams[STREAMS];
} request_t;

static main_fn *program_main;

/* Exits when the client has gone. */
static void receive(request_t *request)
{
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof request->streams)];
    struct iovec text = { request->text, sizeof request->text };
    struct msghdr message = { .msg_iov = &text, .msg_iovlen = 1, .msg_control = control };
    message.msg_controllen = sizeof control;

    ssize_t size = recvmsg(STDIN_FILENO, &message, 0);
    if (size <= 0)
        _exit(0);
    struct cmsghdr *attached = CMSG_FIRSTHDR(&message);
    if (!attached || message.msg_flags & (MSG_TRUNC | MSG_CTRUNC))
        errx(SERVER_FAILED, "fork server: the request is incomplete");
    request->size = size;
    memcpy(request->streams, CMSG_DATA(attached), sizeof request->streams);
}

static void close_streams(const request_t *request)
{
    for (int i = 0; i < STREAMS; i++)
        close(request->streams[i]);
}

static int run_main(request_t *request)
{
    static char *argv[sizeof request->text];

    for (int i = 0; i < STREAMS; i++)
        dup2(request->streams[i], i);
    close_streams(request);
    if (chdir(request->text) != 0)
        err(SERVER_FAILED, "fork server: %s", request->text);

    int argc = 0;
    for (size_t at = strlen(request->text) + 1; at < request->size; at += strlen(request->text + at) + 1)
        argv[argc++] = request->text + at;
    return program_main(argc, argv, environ);
}

static void answer(int value)
{
    if (write(STDIN_FILENO, &value, sizeof value) != sizeof value)
        _exit(SERVER_FAILED);
}

/* Returns only in a copy. */
static int serve(int argc, char **argv, char **envp)
{
    static request_t request;
    (void)argc, (void)argv, (void)envp;

    unsetenv("LD_PRELOAD");
    for (;;) {
        receive(&request);
        pid_t copy = fork();
        if (copy < 0)
            err(SERVER_FAILED, "fork server: fork");
        if (copy == 0)
            return run_main(&request);
        close_streams(&request);
        answer(copy);

        int status;
        if (waitpid(copy, &status, 0) != copy)
            err(SERVER_FAILED, "fork server: waitpid");
        answer(status);
    }
}

start_fn __libc_start_main;

int __libc_start_main(main_fn *entry, int argc, char **argv, void *init, void *fini, void *loader_fini, void *stack_end)
{
    start_fn *start = (start_fn *)dlsym(RTLD_NEXT, "__libc_start_main");
    program_main = entry;
    return start(serve, argc, argv, init, fini, loader_fini, stack_end);
}
