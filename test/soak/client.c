/* What both sorts of client do. */
#include "test/soak/soak.h"

#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <unistd.h>
#include <xxhash.h>

/* A first run may also have compiled kernels or read fonts. */
#define LONGEST_SLEEP_SECONDS 0.25

void give_up(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    _exit(1);
}

int random_below(client_t *client, int limit)
{
    return (int)(nrand48(client->random) % limit);
}

void sleep_a_while(client_t *client, const kind_t *kind)
{
    usleep((useconds_t)(erand48(client->random) * fmin(kind->seconds, LONGEST_SLEEP_SECONDS) * 1e6));
}

static void name_output(const client_t *client, const kind_t *kind, char path[PATH_MAX])
{
    snprintf(path, PATH_MAX, "work/%s.%d", kind->name, client->number);
}

char *job_text(const client_t *client, const kind_t *kind)
{
    char path[PATH_MAX];
    name_output(client, kind, path);
    json_t *job = json_deep_copy(kind->job), *destination = json_object_get(job, "Destination");
    if (!json_object_get(destination, "File"))
        json_object_set_new(destination, "File", json_string(path));
    char *text = json_dumps(job, 0);
    json_decref(job);
    return text;
}

bool has_output(const client_t *client, const kind_t *kind)
{
    char path[PATH_MAX];
    name_output(client, kind, path);
    return access(path, F_OK) == 0;
}

void conclude(client_t *client, const task_t *task, hb_status_t status, const char *message)
{
    const kind_t *kind = task->kind;
    expect(status == kind->status || (status == HB_ERR_CANCELED && task->disturbance >= CANCELED_AT_ONCE),
           "%s, with disturbance %d, gave %d: %s", kind->name, task->disturbance, status, message);
    if (status != HB_OK) {
        expect(!has_output(client, kind), "%s gave %d, and an output", kind->name, status);
        ++*(status == HB_ERR_CANCELED ? &client->canceled : &client->failed);
        return;
    }
    char path[PATH_MAX], kept[PATH_MAX];
    name_output(client, kind, path);
    snprintf(kept, sizeof kept, "done/%s.%d.%d", kind->name, client->number, client->kept++);
    expect(rename(path, kept) == 0, "%s left no output", kind->name);
}

void check_preview(kind_t *kind, const uint8_t *pixels, int width, int height, int stride)
{
    uint64_t hash = 0;
    for (int y = 0; y < height; y++)
        hash = XXH64(pixels + (ptrdiff_t)y * stride, 4 * (size_t)width, hash);
    if (!kind->preview_hash)
        kind->preview_hash = hash;
    expect(hash == kind->preview_hash, "a preview of %s differs from the first", kind->name);
}
