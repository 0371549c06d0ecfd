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

enum AVColorTransferCharacteristic hb_transfer_family(enum AVColorTransferCharacteristic transfer)
{
    switch (transfer) {
    case AVCOL_TRC_SMPTE2084:
    case AVCOL_TRC_ARIB_STD_B67:
    case AVCOL_TRC_LINEAR:
        return transfer;
    default:
        return AVCOL_TRC_BT709;
    }
}

/* BT.1886. */
static double gamma_of(enum AVColorTransferCharacteristic transfer)
{
    return transfer == AVCOL_TRC_LINEAR ? 1 : 2.4;
}

double hb_transfer_to_light(enum AVColorTransferCharacteristic transfer, double signal)
{
    if (transfer == AVCOL_TRC_SMPTE2084)
        return pq_to_light(signal);
    if (transfer == AVCOL_TRC_ARIB_STD_B67)
        return signal <= 0.5 ? signal * signal / 3 : (exp((signal - HLG_C) / HLG_A) + HLG_B) / 12;
    return pow(signal, gamma_of(transfer));
}

double hb_transfer_to_signal(enum AVColorTransferCharacteristic transfer, double light)
{
    if (transfer == AVCOL_TRC_SMPTE2084)
        return pq_to_signal(light);
    if (transfer == AVCOL_TRC_ARIB_STD_B67)
        return light <= 1 / 12.0 ? sqrt(3 * light) : HLG_A * log(12 * light - HLG_B) + HLG_C;
    return pow(light, 1 / gamma_of(transfer));
}

double hb_tone_curve(double light, double peak)
{
    if (light >= peak || peak <= 1)
        return fmin(light, 1);
    const double top = pq_to_signal(peak), white = pq_to_signal(1), signal = pq_to_signal(light);
    const double knee = 1.5 * white - 0.5 * top;
    if (signal <= knee)
        return light;

    /* With this knee, the standard's Hermite spline is a plain cubic. */
    const double left = (top - signal) / (top - knee);
    return pq_to_light(white - (white - knee) * left * left * left);
}
