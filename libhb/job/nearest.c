#include "kernels/common.h"

#include <handbrake/job.h>

#include <libavutil/avstring.h>

#include <string.h>

enum {
    LONGEST_NAME = 63
};

/* Insertions, deletions, changes and swaps of neighbours that turn `a` into `b`, whatever their case. */
static int edit_distance(const char *a, int a_length, const char *b, int b_length)
{
    uint8_t cost[LONGEST_NAME + 1][LONGEST_NAME + 1] = { 0 };
    for (int i = 0; i <= a_length; i++) {
        for (int j = 0; j <= b_length; j++) {
            int best = i + j;
            if (i > 0 && j > 0) {
                int change = av_tolower(a[i - 1]) != av_tolower(b[j - 1]);
                best = HB_MIN(HB_MIN(cost[i - 1][j], cost[i][j - 1]) + 1, cost[i - 1][j - 1] + change);
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = HB_MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = (uint8_t)best;
        }
    }
    return cost[a_length][b_length];
}

/* Nobody who asks for a thing means to turn it off. */
static bool is_negation(const char *name, const char *word)
{
    return av_stristart(name, "no-", &name) && av_strcasecmp(name, word) == 0;
}

const char *hb_nearest_name(const char *word, const char *const *names)
{
    int word_length = (int)strnlen(word, LONGEST_NAME);
    const char *nearest = NULL;
    int least = LONGEST_NAME;
    for (; *names; names++) {
        int name_length = (int)strnlen(*names, LONGEST_NAME);
        int distance = edit_distance(word, word_length, *names, name_length);
        bool close = distance < word_length && 3 * distance <= HB_MAX(word_length, name_length) + 1;
        if (close && !is_negation(*names, word) && distance < least) {
            nearest = *names;
            least = distance;
        }
    }
    return nearest;
}
