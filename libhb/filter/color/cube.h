/* Look-up tables in the .cube format: a curve for each channel, a 3D table, or the one and then the other. */
#ifndef HB_FILTER_COLOR_CUBE_H
#define HB_FILTER_COLOR_CUBE_H

#include "libhb/base/limits.h"
#include "libhb/filter/color/space.h"

#include <handbrake/status.h>

typedef struct hb_cube_table {
    int size;                 /* Nodes along an axis; 0 if the file has no such table. */
    hb_triple_t low, high;    /* The inputs that the first and the last nodes stand for. */
    const hb_triple_t *nodes; /* In a 3D table red changes fastest, and blue slowest. */
} hb_cube_table_t;

/* It never changes, so threads may share it. Release it with free(). */
typedef struct hb_cube {
    hb_cube_table_t curves, lattice;
    uint64_t hash; /* Of the text. */
    hb_triple_t nodes[];
} hb_cube_t;

/* `text` may be any bytes, and needs no terminator. HB_ERR_INVALID starts with `name` and the line. */
hb_status_t hb_cube_parse(const char *text, size_t size, const char *name, hb_cube_t **cube, hb_error_t *error);

hb_status_t hb_cube_read(const char *path, hb_cube_t **cube, hb_error_t *error);

/* What the tables make of any R'G'B'. */
hb_triple_t hb_cube_apply(const hb_cube_t *cube, hb_triple_t rgb);

#endif
