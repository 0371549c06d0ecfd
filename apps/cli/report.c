#include "report.h"

#include "console.h"

#include <stdlib.h>

#define MEGABYTE 1e6

json_t *report_take_json(char *json)
{
    json_t *root = json ? json_loads(json, 0, NULL) : NULL;
    free(json);
    return root;
}

double report_number(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

const char *report_text(const json_t *object, const char *key)
{
    const char *value = json_string_value(json_object_get(object, key));
    return value ? value : "";
}

static double per(double amount, double count)
{
    return count > 0 ? amount / count : 0;
}

void report_print_text(FILE *stream, const char *before, const json_t *object, const char *key, const char *after)
{
    fputs(before, stream);
    console_write_safely(stream, report_text(object, key));
    fputs(after, stream);
}

static void print_device(FILE *stream, const json_t *device)
{
    fprintf(stream, "OpenCL device %.0f", report_number(device, "Index"));
    report_print_text(stream, ": ", device, "Name", "\n");
    fprintf(stream, "    %s, %.0f MB", report_text(device, "Type"), report_number(device, "MemoryBytes") / MEGABYTE);
    report_print_text(stream, ", ", device, "Platform", "");
    report_print_text(stream, ", driver ", device, "Driver", "\n");

    const char *verdict = "    not used by default: ";
    if (json_is_true(json_object_get(device, "Automatic")))
        verdict = "    used by default: ";
    else if (!json_is_true(json_object_get(device, "Usable")))
        verdict = "    unusable: ";
    report_print_text(stream, verdict, device, "Reason", "\n");
}

hb_status_t report_devices(char *json, FILE *stream, hb_error_t *error)
{
    json_t *root = report_take_json(json);
    if (!root)
        return cli_fail_memory(error);

    const json_t *cpu = json_object_get(root, "CPU"), *devices = json_object_get(root, "DeviceList");
    fprintf(stream, "CPU: %.0f threads, %s\n", report_number(cpu, "Threads"), report_text(cpu, "Vectors"));
    for (size_t i = 0; i < json_array_size(devices); i++)
        print_device(stream, json_array_get(devices, i));
    if (json_array_size(devices) == 0)
        report_print_text(stream, "No OpenCL device: ", root, "Note", "\n");
    const json_t *troubles = json_object_get(root, "DriverTroubleList"), *nvdec = json_object_get(root, "NVDEC");
    for (size_t i = 0; i < json_array_size(troubles); i++) {
        report_print_text(stream, "OpenCL driver ", json_array_get(troubles, i), "Library", "");
        report_print_text(stream, ": ", json_array_get(troubles, i), "Reason", "\n");
    }
    report_print_text(stream, json_is_true(json_object_get(nvdec, "Usable")) ? "NVDEC: " : "No NVDEC: ", nvdec,
                      "Reason", "\n");
    json_decref(root);
    return HB_OK;
}

static void print_stages(FILE *stream, const json_t *stages, double frames)
{
    fprintf(stream, "\n%-22s %9s %9s %9s %13s\n", "Stage", "buffers", "busy s", "CPU s", "busy ms/frame");
    for (size_t i = 0; i < json_array_size(stages); i++) {
        const json_t *stage = json_array_get(stages, i);
        double busy = report_number(stage, "BusySeconds");
        fprintf(stream, "%-22s %9.0f %9.3f %9.3f %13.3f\n", report_text(stage, "Name"), report_number(stage, "Buffers"),
                busy, report_number(stage, "CpuSeconds"), per(1000 * busy, frames));
    }
}

static void print_kernels(FILE *stream, const json_t *kernels)
{
    if (json_array_size(kernels) > 0)
        fprintf(stream, "\n%-12s %-9s %9s %9s %9s\n", "Kernel", "back end", "frames", "s", "ms/frame");
    for (size_t i = 0; i < json_array_size(kernels); i++) {
        const json_t *kernel = json_array_get(kernels, i);
        double frames = report_number(kernel, "Frames"), seconds = report_number(kernel, "Seconds");
        fprintf(stream, "%-12s %-9s %9.0f %9.3f %9.3f\n", report_text(kernel, "Name"), report_text(kernel, "Backend"),
                frames, seconds, per(1000 * seconds, frames));
    }
}

static void print_traffic(FILE *stream, const json_t *root, const json_t *compute, double frames)
{
    const struct {
        const char *label;
        double total;
    } rows[] = {
        { "CPU copies", report_number(root, "CpuCopies") },
        { "in decoder's memory", report_number(root, "ForeignFrames") },
        { "decoded on the GPU", report_number(compute, "HardwareFrames") },
        { "  fetched to the host", report_number(compute, "HardwareDownloads") },
        { "uploads", report_number(compute, "Uploads") },
        { "  from pageable memory", report_number(compute, "PageableUploads") },
        { "  MB", report_number(compute, "UploadBytes") / MEGABYTE },
        { "downloads", report_number(compute, "Downloads") },
        { "  MB", report_number(compute, "DownloadBytes") / MEGABYTE },
    };
    fprintf(stream, "\n%-22s %9s %9s\n", "Pictures", "total", "per frame");
    for (size_t i = 0; i < sizeof rows / sizeof rows[0]; i++)
        fprintf(stream, "%-22s %9.0f %9.2f\n", rows[i].label, rows[i].total, per(rows[i].total, frames));
}

static void print_stats(FILE *stream, const json_t *root)
{
    const json_t *compute = json_object_get(root, "Compute");
    double frames = report_number(root, "Frames"), seconds = report_number(root, "Seconds");
    fprintf(stream, "\n%.0f frames in %.3f s, %.2f a second\n", frames, seconds, per(frames, seconds));
    const json_t *segments = json_object_get(root, "Segments");
    if (report_number(segments, "Count") > 1)
        fprintf(stream, "%.0f segments, %.0f at once; %.0f from an earlier run\n", report_number(segments, "Count"),
                report_number(segments, "Parallel"), report_number(segments, "Resumed"));
    const json_t *cluster = json_object_get(root, "Cluster");
    if (cluster)
        fprintf(stream, "%.0f tasks, %.0f from an earlier run, %.0f tried again; the rest is of the join alone\n",
                report_number(cluster, "Tasks"), report_number(cluster, "Resumed"), report_number(cluster, "Retries"));
    if (report_text(compute, "Device")[0])
        report_print_text(stream, "OpenCL device: ", compute, "Device", "\n");
    print_stages(stream, json_object_get(root, "Stages"), frames);
    print_kernels(stream, json_object_get(compute, "Kernels"));
    print_traffic(stream, root, compute, frames);
    fprintf(stream, "\nWeight tables: %.0f cache hits, %.0f misses\n", report_number(compute, "TableHits"),
            report_number(compute, "TableMisses"));
}

hb_status_t report_stats(char *json, stats_form_t form, FILE *stream, hb_error_t *error)
{
    if (json && form == STATS_JSON) {
        fprintf(stream, "%s\n", json);
        free(json);
        return HB_OK;
    }
    json_t *root = report_take_json(json);
    if (!root)
        return cli_fail_memory(error);
    print_stats(stream, root);
    json_decref(root);
    return HB_OK;
}
