/* How a kernel runs on an OpenCL device, described without OpenCL's headers.
 *
 * A kernel's source is compiled after kernels/picture.cl. Each entry point takes PICTURES, which is the source and the
 * destination, and then the launch's own arguments. On a device every row starts at a multiple of HB_PICTURE_ALIGN. */
#ifndef HB_KERNELS_LAUNCH_H
#define HB_KERNELS_LAUNCH_H

#include "kernels/kernel.h"

#define HB_MAX_LAUNCHES  4
#define HB_MAX_ARGUMENTS 12

/* The local memory that OpenCL promises, in bytes. */
#define HB_LOCAL_MEMORY (32 * 1024)

extern const unsigned char hb_picture_cl[];

typedef struct hb_launch_target {
    int group_size; /* Work-items in each group; any number from 1 up. */
} hb_launch_target_t;

typedef struct hb_argument {
    enum {
        HB_ARGUMENT_INT4,
        HB_ARGUMENT_TABLE,
        HB_ARGUMENT_TEMPORARY,
        HB_ARGUMENT_SECOND,
        HB_ARGUMENT_EARLIER,
        HB_ARGUMENT_STATE,
    } type;
    int32_t int4[4];
    const hb_table_t *table;
} hb_argument_t;

typedef struct hb_launch {
    const char *entry;
    size_t groups; /* In one dimension. */
    int argument_count;
    hb_argument_t arguments[HB_MAX_ARGUMENTS];
} hb_launch_t;

/* The launches of one kernel, which run in order. Starts as zeros. */
typedef struct hb_launch_list {
    char options[512];     /* For the compiler. Equal options share a program, so keep picture sizes out of them. */
    size_t temporary_size; /* Device memory that carries results from one launch to the next. */
    int count;
    hb_launch_t launches[HB_MAX_LAUNCHES];
    hb_launch_t keeper; /* Copies a source to where earlier pictures are kept, if the plan reads them. */
} hb_launch_list_t;

/* Work that is cut into tiles, one to a group: what find_tile() in picture.cl undoes. */
typedef struct hb_tiling {
    int luma_width, luma_height, chroma_width, chroma_height;
    int chroma_planes;
    int tile_width, tile_height;
} hb_tiling_t;

/* Tiles over the samples of a shape: an interleaved plane is twice as wide as one of its components. */
hb_tiling_t hb_tiling_of(const hb_shape_t *shape, int tile_width, int tile_height);

void hb_launch_define(hb_launch_list_t *list, const char *name, int value);

/* Defines what picture.cl needs. */
void hb_launch_begin(hb_launch_list_t *list, const hb_plan_t *plan, const hb_launch_target_t *target);

/* Adds a launch with one group for each tile. Its first argument is the tiling's four sizes. */
hb_launch_t *hb_launch_add(hb_launch_list_t *list, const char *entry, const hb_tiling_t *tiling);

void hb_launch_pass_int4(hb_launch_t *launch, int x, int y, int z, int w);
void hb_launch_pass_table(hb_launch_t *launch, const hb_table_t *table);
void hb_launch_pass_temporary(hb_launch_t *launch);

/* The rest of hb_inputs_t. An entry point takes the first two as SECOND_PICTURE and EARLIER_PICTURES. The state is a
 * pointer to global memory, which the launches must leave as conclude() would. */
void hb_launch_pass_second(hb_launch_t *launch);
void hb_launch_pass_earlier(hb_launch_t *launch);
void hb_launch_pass_state(hb_launch_t *launch);

#endif
