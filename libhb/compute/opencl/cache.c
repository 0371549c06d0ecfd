#include "libhb/compute/opencl/cache.h"

#include "libhb/base/log.h"
#include "libhb/compute/opencl/program_store.h"

#include <stdlib.h>
#include <string.h>

/* A program, by its kernel and options, or a table, by its address. */
typedef struct hb_cl_cached {
    struct hb_cl_cached *next;
    const void *origin;
    bool is_building;
    cl_program program;
    cl_mem table;
    char options[];
} cached_t;

/* A new entry has neither a program nor a table. NULL once the context is retired. */
static cached_t *find_or_add(hb_cl_context_t *context, const void *origin, const char *options)
{
    if (hb_cl_is_retired(context))
        return NULL;
    for (cached_t *entry = context->cache; entry; entry = entry->next)
        if (entry->origin == origin && strcmp(entry->options, options) == 0)
            return entry;

    const size_t options_size = strlen(options) + 1;
    cached_t *entry = hb_cl_calloc(context, sizeof *entry + options_size);
    if (!entry)
        return NULL;
    entry->origin = origin;
    memcpy(entry->options, options, options_size);
    entry->next = context->cache;
    context->cache = entry;
    return entry;
}

/* NULL if there is none; otherwise release it with free(). */
static char *build_log(cl_program program, cl_device_id device)
{
    size_t size = 0;
    if (clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size) != CL_SUCCESS)
        return NULL;
    char *log = calloc(1, size + 1);
    if (log && clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log, NULL) == CL_SUCCESS) {
        size_t length = strlen(log);
        while (length > 0 && log[length - 1] == '\n')
            log[--length] = '\0';
        if (length > 0)
            return log;
    }
    free(log);
    return NULL;
}

static cl_program build(hb_cl_context_t *context, const hb_kernel_t *kernel, const char *options)
{
    cl_program program = hb_cl_load_program(context, kernel, options);
    if (program) {
        context->counters->programs_loaded++;
        return program;
    }

    hb_log(HB_LOG_DEBUG, "OpenCL: building %s with %s", kernel->name, options);
    /* The log's line numbers are then those of the kernel's own file. */
    const char *prelude = kernel->opencl.prelude ? (const char *)kernel->opencl.prelude : "\n";
    const char *sources[] = { (const char *)hb_picture_cl, prelude, "#line 1\n", (const char *)kernel->opencl.source };
    cl_int code;
    program = clCreateProgramWithSource(context->handle, HB_COUNT(sources), sources, NULL, &code);
    if (!hb_cl_check(context, "clCreateProgramWithSource", code))
        return NULL;

    code = clBuildProgram(program, 1, &context->device->id, options, NULL, NULL);
    if (code == CL_SUCCESS) {
        context->counters->programs_built++;
        hb_cl_store_program(context, kernel, options, program);
        return program;
    }

    char call[64];
    snprintf(call, sizeof call, "clBuildProgram of the %s kernel", kernel->name);
    char *log = build_log(program, context->device->id);
    hb_cl_retire(context, call, code, log);
    free(log);
    HB_CL_CALL(context, clReleaseProgram, program);
    return NULL;
}

cl_program hb_cl_program(hb_cl_context_t *context, const hb_kernel_t *kernel, const char *options)
{
    pthread_mutex_lock(&context->cache_lock);
    cached_t *entry = find_or_add(context, kernel, options);
    while (entry && entry->is_building)
        pthread_cond_wait(&context->built, &context->cache_lock);
    cl_program program = entry ? entry->program : NULL;
    if (entry && !program && !hb_cl_is_retired(context)) {
        entry->is_building = true;
        pthread_mutex_unlock(&context->cache_lock);
        program = build(context, kernel, options);
        pthread_mutex_lock(&context->cache_lock);
        entry->program = program;
        entry->is_building = false;
        pthread_cond_broadcast(&context->built);
    }
    pthread_mutex_unlock(&context->cache_lock);
    hb_deputy_note_progress();
    return program;
}

bool hb_cl_has_program(hb_cl_context_t *context, const hb_kernel_t *kernel, const char *options)
{
    pthread_mutex_lock(&context->cache_lock);
    const cached_t *entry = find_or_add(context, kernel, options);
    const bool has_program = entry && entry->program;
    pthread_mutex_unlock(&context->cache_lock);
    return has_program;
}

cl_mem hb_cl_table(hb_cl_context_t *context, const hb_table_t *table)
{
    pthread_mutex_lock(&context->cache_lock);
    cached_t *entry = find_or_add(context, table, "");
    pthread_mutex_unlock(&context->cache_lock);

    pthread_mutex_lock(&context->table_lock);
    if (entry && !entry->table) {
        entry->table = hb_cl_buffer(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, table->size, table->data);
        context->counters->table_uploads += entry->table != NULL;
    }
    cl_mem buffer = entry ? entry->table : NULL;
    pthread_mutex_unlock(&context->table_lock);
    return buffer;
}

void hb_cl_cache_clear(hb_cl_context_t *context)
{
    while (context->cache) {
        cached_t *entry = context->cache;
        context->cache = entry->next;
        if (entry->program)
            HB_CL_CALL(context, clReleaseProgram, entry->program);
        hb_cl_release_buffer(context, &entry->table);
        free(entry);
    }
}
