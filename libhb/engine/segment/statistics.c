#include "libhb/engine/segment/statistics.h"

#include "kernels/common.h"
#include "libhb/base/error.h"
#include "libhb/engine/segment/key.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Beside the statistics are x264's tree or x265's. Each file has ".temp" after its name until it is finished. */
static const char *const suffixes[] = { "", ".mbtree", ".cutree" };
#define UNFINISHED ".temp"

typedef struct file_path {
    char text[PATH_MAX + sizeof ".mbtree" UNFINISHED];
} file_path_t;

typedef struct totals {
    bool has_options;
    int64_t frames, references;
    double fixed_bits, elastic_bits;
} totals_t;

static file_path_t path_with(const char *path, const char *suffix, const char *state)
{
    file_path_t result;
    snprintf(result.text, sizeof result.text, "%s%s%s", path, suffix, state);
    return result;
}

hb_status_t hb_statistics_remove(const char *path, hb_error_t *error)
{
    for (size_t i = 0; i < 2 * HB_COUNT(suffixes); i++) {
        const file_path_t file = path_with(path, suffixes[i / 2], i % 2 ? UNFINISHED : "");
        if (unlink(file.text) != 0 && errno != ENOENT)
            return hb_fail(error, HB_ERR_FAILED, "cannot remove %s: %s", file.text, strerror(errno));
    }
    return HB_OK;
}

hb_status_t hb_statistics_rename(const char *from, const char *to, hb_error_t *error)
{
    for (size_t i = 0; i < HB_COUNT(suffixes); i++) {
        const file_path_t file = path_with(to, suffixes[i], "");
        if (rename(path_with(from, suffixes[i], "").text, file.text) != 0 && errno != ENOENT)
            return hb_fail(error, HB_ERR_FAILED, "cannot write %s: %s", file.text, strerror(errno));
    }
    return HB_OK;
}

hb_status_t hb_statistics_hash(const char *path, uint64_t *hash, hb_error_t *error)
{
    *hash = 0;
    for (size_t i = 0; i < HB_COUNT(suffixes); i++)
        HB_TRY(hb_hash_file(path_with(path, suffixes[i], "").text, hash, error));
    return HB_OK;
}

static double field(const char *line, const char *name)
{
    const char *found = strstr(line, name);
    /* Encoders count a frame's bits in an int. */
    return found ? fmin(fmax(strtod(found + strlen(name), NULL), 0), INT_MAX) : 0;
}

static hb_status_t fail_reading(const char *path, hb_error_t *error)
{
    return hb_fail(error, HB_ERR_FAILED, "cannot read the first pass's statistics in %s: %s", path, strerror(errno));
}

static hb_status_t read_totals(const char *path, totals_t *totals, hb_error_t *error)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return fail_reading(path, error);

    *totals = (totals_t){ 0 };
    char line[4096];
    while (fgets(line, sizeof line, file)) {
        totals->has_options |= strncmp(line, "#options:", 9) == 0;
        if (strncmp(line, "in:", 3) != 0 || !strchr(line, '\n'))
            continue;
        totals->frames++;
        totals->references += !strstr(line, " type:b");
        totals->fixed_bits += field(line, " misc:");
        totals->elastic_bits += field(line, " tex:") + field(line, " mv:");
    }
    const hb_status_t status = ferror(file) ? fail_reading(path, error) : HB_OK;
    fclose(file);
    return status;
}

/* A tree, if there is one, has a record for each reference picture: a byte, and two for each block, of which there are
 * at least as many as macroblocks. */
static bool is_tree_whole(const char *path, int64_t references, int64_t macroblocks)
{
    struct stat tree;
    return references == 0 || stat(path, &tree) != 0 ||
           (tree.st_size % (2 * references) == references && tree.st_size > 2 * references * macroblocks);
}

static hb_status_t fail_writing(const char *path, hb_error_t *error)
{
    return hb_fail(error, HB_ERR_FAILED, "cannot write all of %s; is the disk full?", path);
}

hb_status_t hb_statistics_check(const char *path, int64_t frames, int width, int height, hb_error_t *error)
{
    for (size_t i = 0; i < HB_COUNT(suffixes); i++) {
        if (access(path_with(path, suffixes[i], UNFINISHED).text, F_OK) == 0)
            return fail_writing(path_with(path, suffixes[i], "").text, error);
    }

    totals_t totals;
    HB_TRY(read_totals(path, &totals, error));
    if (totals.frames != frames)
        return fail_writing(path, error);
    /* x264 leaves them out if it has no memory to spell them, and would then refuse the file in every second pass. */
    if (frames > 0 && !totals.has_options)
        return hb_fail_memory(error);
    for (size_t i = 1; i < HB_COUNT(suffixes); i++) {
        const file_path_t tree = path_with(path, suffixes[i], "");
        if (!is_tree_whole(tree.text, totals.references, (int64_t)HB_DIVIDE_UP(width, 16) * HB_DIVIDE_UP(height, 16)))
            return fail_writing(tree.text, error);
    }
    return HB_OK;
}

hb_status_t hb_statistics_read(const char *path, hb_demand_t *demand, hb_error_t *error)
{
    totals_t totals;
    HB_TRY(read_totals(path, &totals, error));
    demand->fixed_bits = totals.fixed_bits;
    demand->elastic_bits = totals.elastic_bits;
    return HB_OK;
}

static double kbps_at(const hb_demand_t *part, double scale, int max_kbps)
{
    double kbps = (part->fixed_bits + scale * part->elastic_bits) / part->seconds / 1000;
    return HB_MIN(kbps, max_kbps > 0 ? max_kbps : INT_MAX / 1000);
}

static bool overspends(const hb_demand_t *parts, int count, double scale, int kbps, int max_kbps)
{
    double excess = 0;
    for (const hb_demand_t *part = parts; part < parts + count; part++) {
        if (part->seconds > 0)
            excess += (kbps_at(part, scale, max_kbps) - kbps) * part->seconds;
    }
    return excess >= 0;
}

void hb_share_bit_rate(hb_demand_t *parts, int count, int kbps, int max_kbps)
{
    double low = 1e-6, high = 1e6;
    while (high / low > 1.0001) {
        double scale = sqrt(low * high);
        *(overspends(parts, count, scale, kbps, max_kbps) ? &high : &low) = scale;
    }

    /* x264 refuses a rate that does not cover the fixed bits. */
    for (hb_demand_t *part = parts; part < parts + count; part++)
        part->kbps = part->seconds > 0
                         ? (int)HB_MAX(round(kbps_at(part, high, max_kbps)), floor(kbps_at(part, 0, max_kbps)) + 1)
                         : kbps;
}
