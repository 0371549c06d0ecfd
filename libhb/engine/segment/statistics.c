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

typedef struct tree_path {
    char text[PATH_MAX + sizeof ".mbtree"];
} tree_path_t;

typedef struct totals {
    int64_t frames, references;
    double fixed_bits, elastic_bits;
} totals_t;

/* x264's suffix is ".mbtree", and x265's ".cutree". */
static tree_path_t tree_path(const char *path, const char *suffix)
{
    tree_path_t tree;
    snprintf(tree.text, sizeof tree.text, "%s%s", path, suffix);
    return tree;
}

uint64_t hb_statistics_hash(const char *path)
{
    return hb_hash_file(hb_hash_file(hb_hash_file(0, path), tree_path(path, ".mbtree").text),
                        tree_path(path, ".cutree").text);
}

static double field(const char *line, const char *name)
{
    const char *found = strstr(line, name);
    return found ? strtod(found + strlen(name), NULL) : 0;
}

static hb_status_t read_totals(const char *path, totals_t *totals, hb_error_t *error)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return hb_fail(error, HB_ERR_FAILED, "cannot read the first pass's statistics in %s: %s", path,
                       strerror(errno));

    *totals = (totals_t){ 0 };
    char line[4096];
    while (fgets(line, sizeof line, file)) {
        if (strncmp(line, "in:", 3) != 0 || !strchr(line, '\n'))
            continue;
        totals->frames++;
        totals->references += !strstr(line, " type:b");
        totals->fixed_bits += field(line, " misc:");
        totals->elastic_bits += field(line, " tex:") + field(line, " mv:");
    }
    fclose(file);
    return HB_OK;
}

hb_status_t hb_statistics_check(const char *path, int64_t frames, hb_error_t *error)
{
    totals_t totals;
    HB_TRY(read_totals(path, &totals, error));

    /* The tree, if there is one, has a record for each reference picture: a byte, and two for each macroblock. */
    struct stat tree;
    bool is_tree_whole = totals.references == 0 || stat(tree_path(path, ".mbtree").text, &tree) != 0 ||
                         tree.st_size % (2 * totals.references) == totals.references;
    if (totals.frames == frames && is_tree_whole)
        return HB_OK;
    return hb_fail(error, HB_ERR_FAILED, "cannot write all of %s; is the disk full?", path);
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
