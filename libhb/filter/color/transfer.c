#include "libhb/filter/color/transfer.h"

#include <math.h>

/* From BT.2100. */
#define PQ_M1 (2610 / 16384.0)
#define PQ_M2 (2523 / 32.0)
#define PQ_C1 (3424 / 4096.0)
#define PQ_C2 (2413 / 128.0)
#define PQ_C3 (2392 / 128.0)
#define HLG_A 0.17883277
#define HLG_B 0.28466892
#define HLG_C 0.55991073

/* From SMPTE ST 428-1. */
#define CINEMA_GAMMA 2.6
#define CINEMA_TOP   (52.37 / 48)

static double pq_to_light(double signal)
{
    const double root = pow(signal, 1 / PQ_M2);
    return pow(fmax(root - PQ_C1, 0) / (PQ_C2 - PQ_C3 * root), 1 / PQ_M1) * HB_PQ_NITS / HB_WHITE_NITS;
}

static double pq_to_signal(double light)
{
    const double root = pow(light * HB_WHITE_NITS / HB_PQ_NITS, PQ_M1);
    return pow((PQ_C1 + PQ_C2 * root) / (1 + PQ_C3 * root), PQ_M2);
}

enum AVColorTransferCharacteristic hb_transfer_family(enum AVColorTransferCharacteristic transfer, bool exact)
{
    switch (transfer) {
    case AVCOL_TRC_SMPTE2084:
    case AVCOL_TRC_ARIB_STD_B67:
    case AVCOL_TRC_LINEAR:
        return transfer;
    case AVCOL_TRC_GAMMA22:
    case AVCOL_TRC_GAMMA28:
    case AVCOL_TRC_IEC61966_2_1:
    case AVCOL_TRC_LOG:
    case AVCOL_TRC_LOG_SQRT:
    case AVCOL_TRC_SMPTE428:
        return exact ? transfer : AVCOL_TRC_BT709;
    default:
        return AVCOL_TRC_BT709;
    }
}

static double gamma_of(enum AVColorTransferCharacteristic transfer)
{
    switch (transfer) {
    case AVCOL_TRC_LINEAR:
        return 1;
    case AVCOL_TRC_GAMMA22:
        return 2.2;
    case AVCOL_TRC_GAMMA28:
        return 2.8;
    default:
        return 2.4; /* BT.1886. */
    }
}

static double decades_of(enum AVColorTransferCharacteristic logarithmic)
{
    return logarithmic == AVCOL_TRC_LOG ? 2 : 2.5;
}

double hb_transfer_to_light(enum AVColorTransferCharacteristic transfer, double signal)
{
    switch (transfer) {
    case AVCOL_TRC_SMPTE2084:
        return pq_to_light(signal);
    case AVCOL_TRC_ARIB_STD_B67:
        return signal <= 0.5 ? signal * signal / 3 : (exp((signal - HLG_C) / HLG_A) + HLG_B) / 12;
    case AVCOL_TRC_IEC61966_2_1:
        return signal <= 0.04045 ? signal / 12.92 : pow((signal + 0.055) / 1.055, 2.4);
    case AVCOL_TRC_LOG:
    case AVCOL_TRC_LOG_SQRT:
        return signal > 0 ? pow(10, (signal - 1) * decades_of(transfer)) : 0;
    case AVCOL_TRC_SMPTE428:
        return pow(signal, CINEMA_GAMMA) * CINEMA_TOP;
    default:
        return pow(signal, gamma_of(transfer));
    }
}

double hb_transfer_to_signal(enum AVColorTransferCharacteristic transfer, double light)
{
    switch (transfer) {
    case AVCOL_TRC_SMPTE2084:
        return pq_to_signal(light);
    case AVCOL_TRC_ARIB_STD_B67:
        return light <= 1 / 12.0 ? sqrt(3 * light) : HLG_A * log(12 * light - HLG_B) + HLG_C;
    case AVCOL_TRC_IEC61966_2_1:
        return light <= 0.0031308 ? light * 12.92 : 1.055 * pow(light, 1 / 2.4) - 0.055;
    case AVCOL_TRC_LOG:
    case AVCOL_TRC_LOG_SQRT:
        return light > 0 ? fmax(1 + log10(light) / decades_of(transfer), 0) : 0;
    case AVCOL_TRC_SMPTE428:
        return pow(light / CINEMA_TOP, 1 / CINEMA_GAMMA);
    default:
        return pow(light, 1 / gamma_of(transfer));
    }
}
