#include "report.h"

#include "console.h"

#include <stdlib.h>

#define MEGABYTE 1e6

static json_t *take_json(char *json)
{
    json_t *root = json ? json_loads(json, 0, NULL) : NULL;
    free(json);
    return root;
}

static double number(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

static const char *text(const json_t *object, const char *key)
{
    const char *value = json_string_value(json_object_get(object, key));
    return value ? value : "";
}

static double per(double amount, double count)
{
    return count > 0 ? amount / count : 0;
}

static void print_text(FILE *stream, const char *before, const json_t *object, const char *key, const char *after)
{
    fputs(before, stream);
    console_write_safely(stream, text(object, key));
    fputs(after, stream);
}

static void print_device(FILE *stream, const json_t *device)
{
    fprintf(stream, "OpenCL device %.0f", number(device, "Index"));
    print_text(stream, ": ", device, "Name", "\n");
    fprintf(stream, "    %s, %.0f MB", text(device, "Type"), number(device, "MemoryBytes") / MEGABYTE);
    print_text(stream, ", ", device, "Platform", "");
    print_text(stream, ", driver ", device, "Driver", "\n");

    const char *verdict = "    not used by default: ";
    if (json_is_true(json_object_get(device, "Automatic")))
        verdict = "    used by default: ";
    else if (!json_is_true(json_object_get(device, "Usable")))
        verdict = "    unusable: ";
    print_text(stream, verdict, device, "Reason", "\n");
}

hb_status_t report_devices(char *json, FILE *stream, hb_error_t *error)
{
    json_t *root = take_json(json);
    if (!root)
        return cli_fail_memory(error);

    const json_t *cpu = json_object_get(root, "CPU"), *devices = json_object_get(root, "DeviceList");
    fprintf(stream, "CPU: %.0f threads, %s\n", number(cpu, "Threads"), text(cpu, "Vectors"));
    for (size_t i = 0; i < json_array_size(devices); i++)
        print_device(stream, json_array_get(devices, i));
    if (json_array_size(devices) == 0)
        print_text(stream, "No OpenCL device: ", root, "Note", "\n");
    json_decref(root);
    return HB_OK;
}

static void print_stages(FILE *stream, const json_t *stages, double frames)
{
    fprintf(stream, "\n%-22s %9s %9s %9s %13s\n", "Stage", "buffers", "busy s", "CPU s", "busy ms/frame");
    for (size_t i = 0; i < json_array_size(stages); i++) {
        const json_t *stage = json_array_get(stages, i);
        double busy = number(stage, "BusySeconds");
        fprintf(stream, "%-22s %9.0f %9.3f %9.3f %13.3f\n", text(stage, "Name"), number(stage, "Buffers"), busy,
                number(stage, "CpuSeconds"), per(1000 * busy, frames));
    }
}

static void print_kernels(FILE *stream, const json_t *kernels)
{
    if (json_array_size(kernels) > 0)
        fprintf(stream, "\n%-12s %-9s %9s %9s %9s\n", "Kernel", "back end", "frames", "s", "ms/frame");
    for (size_t i = 0; i < json_array_size(kernels); i++) {
        const json_t *kernel = json_array_get(kernels, i);
        double frames = number(kernel, "Frames"), seconds = number(kernel, "Seconds");
        fprintf(stream, "%-12s %-9s %9.0f %9.3f %9.3f\n", text(kernel, "Name"), text(kernel, "Backend"), frames,
                seconds, per(1000 * seconds, frames));
    }
}

static void print_traffic(FILE *stream, const json_t *root, const json_t *compute, double frames)
{
    const struct {
        const char *label;
        double total;
    } rows[] = {
        { "CPU copies", number(root, "CpuCopies") },
        { "in decoder's memory", number(root, "ForeignFrames") },
        { "decoded on the GPU", number(compute, "HardwareFrames") },
        { "  fetched to the host", number(compute, "HardwareDownloads") },
        { "uploads", number(compute, "Uploads") },
        { "  from pageable memory", number(compute, "PageableUploads") },
        { "  MB", number(compute, "UploadBytes") / MEGABYTE },
        { "downloads", number(compute, "Downloads") },
        { "  MB", number(compute, "DownloadBytes") / MEGABYTE },
    };
    fprintf(stream, "\n%-22s %9s %9s\n", "Pictures", "total", "per frame");
    for (size_t i = 0; i < sizeof rows / sizeof rows[0]; i++)
        fprintf(stream, "%-22s %9.0f %9.2f\n", rows[i].label, rows[i].total, per(rows[i].total, frames));
}

static void print_stats(FILE *stream, const json_t *root)
{
    const json_t *compute = json_object_get(root, "Compute");
    double frames = number(root, "Frames"), seconds = number(root, "Seconds");
    fprintf(stream, "\n%.0f frames in %.3f s, %.2f a second\n", frames, seconds, per(frames, seconds));
    const json_t *segments = json_object_get(root, "Segments");
    if (number(segments, "Count") > 1)
        fprintf(stream, "%.0f segments, %.0f at once; %.0f from an earlier run\n", number(segments, "Count"),
                number(segments, "Parallel"), number(segments, "Resumed"));
    if (text(compute, "Device")[0])
        print_text(stream, "OpenCL device: ", compute, "Device", "\n");
    print_stages(stream, json_object_get(root, "Stages"), frames);
    print_kernels(stream, json_object_get(compute, "Kernels"));
    print_traffic(stream, root, compute, frames);
    fprintf(stream, "\nWeight tables: %.0f cache hits, %.0f misses\n", number(compute, "TableHits"),
            number(compute, "TableMisses"));
}

hb_status_t report_stats(char *json, stats_form_t form, FILE *stream, hb_error_t *error)
{
    if (json && form == STATS_JSON) {
        fprintf(stream, "%s\n", json);
        free(json);
        return HB_OK;
    }
    json_t *root = take_json(json);
    if (!root)
        return cli_fail_memory(error);
    print_stats(stream, root);
    json_decref(root);
    return HB_OK;
}
