#include "console.h"

#include <errno.h>
#include <math.h>
#include <pthread.h>
#include <stdarg.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The longest time left that the progress line's two digits of hours can show. */
#define MAX_SECONDS_LEFT (100 * 3600 - 1)

static struct {
    pthread_mutex_t lock;
    bool shared;      /* Both streams go to one terminal or file. */
    bool in_progress; /* Stdout's last line is unfinished. */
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

static void write_escaped(FILE *stream, const char *text, bool keep_layout)
{
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        /* U+0080 to U+009F, which terminals obey as well. */
        bool wide_control = c[0] == 0xc2 && c[1] >= 0x80 && c[1] <= 0x9f;
        bool layout = keep_layout && (*c == '\n' || *c == '\t');
        if (wide_control)
            fprintf(stream, "\\x%02x", *++c);
        else if ((*c < ' ' && !layout) || *c == 0x7f)
            fprintf(stream, "\\x%02x", *c);
        else if (*c == '\n')
            fputs("\n    ", stream);
        else
            fputc(*c, stream);
    }
}

void console_write_safely(FILE *stream, const char *text)
{
    write_escaped(stream, text, false);
}

static void end_progress_locked(void)
{
    if (console.in_progress) {
        putchar('\n');
        fflush(stdout);
    }
    console.in_progress = false;
}

static void print_message(const char *label, const char *text, bool keep_layout)
{
    pthread_mutex_lock(&console.lock);
    if (console.shared)
        end_progress_locked();
    fputs(label, stderr);
    write_escaped(stderr, text, keep_layout);
    fputc('\n', stderr);
    pthread_mutex_unlock(&console.lock);
}

/* A message may span lines, as a compiler's log does. The later ones are indented, so none can pose as a message. */
static void print_log(void *opaque, hb_log_level_t level, const char *message)
{
    (void)opaque;
    print_message(level == HB_LOG_WARNING ? "warning: " : "", message, level != HB_LOG_INFO);
}

void console_open(hb_log_level_t level)
{
    struct stat log;
    console.shared = fstat(STDERR_FILENO, &log) == 0 && is_stdout(&log);
    hb_log_set_callback(print_log, NULL, level);
}

void console_warning(const char *format, ...)
{
    char text[1024];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    print_message("warning: ", text, false);
}

void console_error(const hb_error_t *error)
{
    print_message("error: ", error->message, false);
}

void console_progress(void *opaque, const hb_progress_t *progress)
{
    (void)opaque;
    pthread_mutex_lock(&console.lock);
    printf("\rEncoding: task %d of %d, %.2f %%", progress->pass, progress->pass_count, 100 * progress->fraction);
    if (progress->seconds_left >= 0) {
        int left = (int)lround(fmin(progress->seconds_left, MAX_SECONDS_LEFT));
        printf(" (%.2f fps, avg %.2f fps, ETA %02dh%02dm%02ds)", progress->rate, progress->average_rate, left / 3600,
               left / 60 % 60, left % 60);
    }
    fflush(stdout);
    console.in_progress = true;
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
    if (fflush(stdout) == 0 && !ferror(stdout))
        return HB_OK;
    return cli_fail(error, HB_ERR_FAILED, "cannot write to standard output: %s", strerror(errno));
}
