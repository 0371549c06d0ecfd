#include "console.h"

#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static struct {
    pthread_mutex_t lock;
    hb_log_level_t level;
    bool shared;      /* Both streams go to one terminal or file. */
    bool unfinished;  /* Stdout's last line lacks its newline. */
    int status_width; /* Of the line on the terminal that anything else replaces; 0 if there is none. */
    int loss;         /* Why something did not reach stdout, as in errno. */
} console = { .lock = PTHREAD_MUTEX_INITIALIZER };

void console_set_error(hb_error_t *error, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    vsnprintf(error->message, sizeof error->message, format, args);
    va_end(args);
}

static bool is_stdout(const struct stat *file)
{
    struct stat out;
    return fstat(STDOUT_FILENO, &out) == 0 && out.st_dev == file->st_dev && out.st_ino == file->st_ino;
}

bool console_is_stdout(const char *path)
{
    struct stat file;
    return stat(path, &file) == 0 && is_stdout(&file);
}

bool console_in_background(int terminal)
{
    const pid_t foreground = tcgetpgrp(terminal);
    return foreground > 0 && foreground != getpgrp();
}

void console_write_safely(FILE *stream, const char *text)
{
    for (char piece[256]; *text; fputs(piece, stream))
        text = hb_printable_text(text, piece, sizeof piece);
}

/* Past stdio, whose buffer would split a long text. */
static void write_locked(const char *text)
{
    while (*text) {
        const ssize_t written = write(STDOUT_FILENO, text, strlen(text));
        if (written < 0 && errno != EINTR) {
            console.loss = errno;
            return;
        }
        text += written > 0 ? written : 0;
    }
}

static void end_progress_locked(void)
{
    if (console.status_width && !console_in_background(STDOUT_FILENO))
        dprintf(STDOUT_FILENO, "\r%*s\r", console.status_width, "");
    if (console.unfinished)
        write_locked("\n");
    console.status_width = 0;
    console.unfinished = false;
}

static void print_message(const char *label, const char *text, bool is_from_log)
{
    pthread_mutex_lock(&console.lock);
    if (console.shared)
        end_progress_locked();
    fputs(label, stderr);
    if (is_from_log)
        fputs(text, stderr);
    else
        console_write_safely(stderr, text);
    fputc('\n', stderr);
    pthread_mutex_unlock(&console.lock);
}

/* libhb has made the message printable. It may span lines, as a compiler's log does. */
static void print_log(void *opaque, hb_log_level_t level, const char *message)
{
    (void)opaque;
    print_message(level == HB_LOG_WARNING ? "warning: " : "", message, true);
}

void console_open(hb_log_level_t level)
{
    struct stat log;
    console.shared = fstat(STDERR_FILENO, &log) == 0 && is_stdout(&log);
    console.level = level;
    hb_log_set_callback(print_log, NULL, level);
}

CLI_PRINTF(2, 0) static void print_formatted(const char *label, const char *format, va_list args)
{
    char text[4096];
    vsnprintf(text, sizeof text, format, args);
    print_message(label, text, false);
}

void console_info(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    if (console.level >= HB_LOG_INFO)
        print_formatted("", format, args);
    va_end(args);
}

void console_warning(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    print_formatted("warning: ", format, args);
    va_end(args);
}

void console_error(const hb_error_t *error)
{
    print_message("error: ", error->message, false);
}

void console_write_whole(const char *text)
{
    pthread_mutex_lock(&console.lock);
    write_locked(text);
    console.unfinished = text[strlen(text) - 1] != '\n';
    pthread_mutex_unlock(&console.lock);
}

void console_note_loss(int cause)
{
    pthread_mutex_lock(&console.lock);
    console.loss = cause;
    pthread_mutex_unlock(&console.lock);
}

void console_show_status(const char *line, int width)
{
    pthread_mutex_lock(&console.lock);
    dprintf(STDOUT_FILENO, "\r%s", line);
    console.status_width = width;
    pthread_mutex_unlock(&console.lock);
}

void console_end_progress(void)
{
    pthread_mutex_lock(&console.lock);
    end_progress_locked();
    pthread_mutex_unlock(&console.lock);
}

hb_status_t console_flush(hb_error_t *error)
{
    pthread_mutex_lock(&console.lock);
    const int loss = fflush(stdout) == 0 && !ferror(stdout) ? console.loss : errno;
    pthread_mutex_unlock(&console.lock);
    return loss ? cli_fail(error, HB_ERR_FAILED, "cannot write to standard output: %s", strerror(loss)) : HB_OK;
}
