#include "libhb/engine/segment/statistics.h"

#include "kernels/common.h"
#include "libhb/base/error.h"
#include "libhb/base/hash.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint64_t hash_file(uint64_t hash, const char *path)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return hash;
    uint8_t block[16384];
    for (size_t size; (size = fread(block, 1, sizeof block, file)) > 0;)
        hash = hb_hash(hash, block, size);
    fclose(file);
    return hash;
}

uint64_t hb_statistics_hash(const char *path)
{
    char tree[PATH_MAX + sizeof ".mbtree"];
    snprintf(tree, sizeof tree, "%s.mbtree", path);
    return hash_file(hash_file(0, path), tree);
}

static double field(const char *line, const char *name)
{
    const char *found = strstr(line, name);
    return found ? strtod(found + strlen(name), NULL) : 0;
}

hb_status_t hb_statistics_read(const char *path, hb_demand_t *demand, hb_error_t *error)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return hb_fail(error, HB_ERR_FAILED, "cannot read the first pass's statistics in %s: %s", path,
                       strerror(errno));

    demand->fixed_bits = demand->elastic_bits = 0;
    char line[4096];
    while (fgets(line, sizeof line, file)) {
        demand->fixed_bits += field(line, " misc:");
        demand->elastic_bits += field(line, " tex:") + field(line, " mv:");
    }
    fclose(file);
    return HB_OK;
}

int hb_share_of_bit_rate(hb_demand_t part, hb_demand_t whole, int kbps)
{
    if (part.seconds <= 0 || whole.elastic_bits <= 0)
        return kbps;
    double scale = HB_MAX(0, kbps * 1000.0 * whole.seconds - whole.fixed_bits) / whole.elastic_bits;
    double fixed = part.fixed_bits / part.seconds / 1000, elastic = scale * part.elastic_bits / part.seconds / 1000;
    /* x264 refuses a rate that does not cover the fixed bits. */
    return (int)HB_MIN(HB_MAX(round(fixed + elastic), floor(fixed) + 1), INT_MAX / 1000);
}
