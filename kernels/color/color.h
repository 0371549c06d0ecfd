/* Replaces every colour by what a 3D table gives for it. What the table means is its maker's business.
 *
 * The input is 10-bit 4:2:0, planar or interleaved, with an even width and height. */
#ifndef HB_KERNELS_COLOR_H
#define HB_KERNELS_COLOR_H

#include "kernels/kernel.h"

#define HB_COLOR_INPUT_DEPTH  10
#define HB_COLOR_VALUE_BITS   14
#define HB_COLOR_LUMA_NODES   65
#define HB_COLOR_CHROMA_NODES 69

/* Where the nodes lie along Cb and Cr. Along Y they are 16 codes apart. Black and grey always fall on nodes. */
typedef enum hb_color_grid {
    HB_COLOR_GRID_EVEN, /* 16 codes apart. */
    HB_COLOR_GRID_HDR,  /* 8 apart within 192 of grey, where PQ and HLG keep nearly all colours; 32 apart beyond. */
} hb_color_grid_t;

/* Output codes, shifted up to HB_COLOR_VALUE_BITS. They may lie out of range: clipping follows the interpolation. */
typedef struct hb_color_table {
    int16_t value[3][HB_COLOR_CHROMA_NODES][HB_COLOR_CHROMA_NODES]
                 [HB_COLOR_LUMA_NODES]; /* [output component][Cr][Cb][Y] */
} hb_color_table_t;

typedef struct hb_color_params {
    int depth; /* Of the output: 8, 10 or 12. */
    hb_color_grid_t grid;

    /* Make an hb_color_table_t, as for hb_table_get(). Only planning reads the key. */
    hb_table_fill_t fill;
    const void *key;
    size_t key_size;
} hb_color_params_t;

/* NV12 at 8 bits, and planar 4:2:0 beyond. */
static inline hb_format_t hb_color_output_format(int depth)
{
    return (hb_format_t){ (uint8_t)depth, 0, 1, 1, .interleaved = depth == 8 };
}

/* The input code that a node stands for. The outermost lie beyond the codes that there are. */
int hb_color_luma_at(int node);
int hb_color_chroma_at(hb_color_grid_t grid, int node);

extern const hb_kernel_t hb_kernel_color;

#endif
