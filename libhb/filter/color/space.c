#include "libhb/filter/color/space.h"

#include <libavutil/csp.h>

hb_matrix_t hb_matrix_inverse(hb_matrix_t m)
{
    hb_matrix_t cofactors, inverse;
    for (int i = 0; i < 3; i++) {
        const float *a = m.row[(i + 1) % 3].v, *b = m.row[(i + 2) % 3].v;
        for (int j = 0; j < 3; j++)
            cofactors.row[i].v[j] = a[(j + 1) % 3] * b[(j + 2) % 3] - a[(j + 2) % 3] * b[(j + 1) % 3];
    }
    const float determinant = hb_triple_dot(m.row[0], cofactors.row[0]);
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            inverse.row[i].v[j] = cofactors.row[j].v[i] / determinant;
    return inverse;
}

static hb_triple_t xyz_of(AVCIExy point)
{
    const float x = (float)av_q2d(point.x), y = (float)av_q2d(point.y);
    return (hb_triple_t){ { x, y, 1 - x - y } };
}

/* Every white is taken for D65, which stands in for the eye's adaptation. */
static hb_matrix_t rgb_to_xyz(enum AVColorPrimaries primaries)
{
    const AVColorPrimariesDesc *bt709 = av_csp_primaries_desc_from_id(AVCOL_PRI_BT709);
    const AVColorPrimariesDesc *about = av_csp_primaries_desc_from_id(primaries);
    const AVPrimaryCoefficients *corners = &(about ? about : bt709)->prim;
    const hb_triple_t columns[] = { xyz_of(corners->r), xyz_of(corners->g), xyz_of(corners->b) };
    const hb_triple_t white = xyz_of(bt709->wp);

    hb_matrix_t m;
    for (int i = 0; i < 3; i++)
        m.row[i] = (hb_triple_t){ { columns[0].v[i], columns[1].v[i], columns[2].v[i] } };
    const hb_matrix_t inverse = hb_matrix_inverse(m);
    const hb_triple_t amounts = hb_matrix_apply(&inverse, white);
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            m.row[i].v[j] *= amounts.v[j] / white.v[1];
    return m;
}

hb_triple_t hb_luminance_weights(enum AVColorPrimaries primaries)
{
    return rgb_to_xyz(primaries).row[1];
}

hb_matrix_t hb_primaries_matrix(enum AVColorPrimaries from, enum AVColorPrimaries to)
{
    const hb_matrix_t first = rgb_to_xyz(from), second = hb_matrix_inverse(rgb_to_xyz(to));
    hb_matrix_t product = { 0 };
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            for (int k = 0; k < 3; k++)
                product.row[i].v[j] += second.row[i].v[k] * first.row[k].v[j];
    return product;
}

bool hb_ycbcr_matrix_is_known(enum AVColorSpace matrix)
{
    return (matrix > AVCOL_SPC_RGB && matrix <= AVCOL_SPC_BT2020_NCL) || matrix == AVCOL_SPC_CHROMA_DERIVED_NCL;
}

hb_matrix_t hb_ycbcr_matrix(enum AVColorSpace matrix, enum AVColorPrimaries primaries)
{
    if (matrix == AVCOL_SPC_YCGCO)
        return (hb_matrix_t){ { { { 0.25F, 0.5F, 0.25F } }, { { -0.25F, 0.5F, -0.25F } }, { { 0.5F, 0, -0.5F } } } };

    const AVLumaCoefficients *stated = matrix == AVCOL_SPC_RGB ? NULL : av_csp_luma_coeffs_from_avcsp(matrix);
    const hb_triple_t derived = hb_luminance_weights(primaries);
    const float r = stated ? (float)av_q2d(stated->cr) : derived.v[0];
    const float b = stated ? (float)av_q2d(stated->cb) : derived.v[2];
    const float g = 1 - r - b;
    return (hb_matrix_t){ {
        { { r, g, b } },
        { { r / (2 * b - 2), g / (2 * b - 2), 0.5F } },
        { { 0.5F, g / (2 * r - 2), b / (2 * r - 2) } },
    } };
}
