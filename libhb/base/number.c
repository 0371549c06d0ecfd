#include "libhb/base/number.h"

#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

double hb_parse_number(const char *text)
{
    if (!text || !text[0] || text[strspn(text, "0123456789+-.eE")])
        return NAN;

    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        return NAN;
    char *end;
    double number = strtod_l(text, &end, plain);
    freelocale(plain);
    return *end ? NAN : number;
}
