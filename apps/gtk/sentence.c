#include "apps/gtk/sentence.h"

#include <glib.h>

#include <string.h>

char *ds_sentence(const char *message)
{
    char *text = g_strchug(g_utf8_make_valid(message, -1));
    /* The name of an encoder, such as x264, or of a file keeps its case. */
    if (strspn(text, "abcdefghijklmnopqrstuvwxyz") == strcspn(text, " "))
        text[0] = g_ascii_toupper(text[0]);
    return text;
}
