#include "command_line.h"

#include "apps/cli/spell.h"

#include <string.h>

/* The length of the character at `text` if a clipboard and a terminal would both pass it on; otherwise 0. A newline has
 * to, as $(...) drops it from the end. */
static size_t pasteable_length(const char *text)
{
    const gunichar character = g_utf8_get_char_validated(text, -1);
    if (!g_unichar_validate(character) || (g_unichar_iscntrl(character) && character != '\n'))
        return 0;
    return (size_t)g_unichar_to_utf8(character, NULL);
}

static void append_word(GString *line, const char *word)
{
    g_string_append_c(line, ' ');
    if (word[0] && word[0] != '=' && !word[strspn(word, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "+,-./:=_")]) {
        g_string_append(line, word);
        return;
    }
    g_string_append_c(line, '\'');
    while (*word) {
        const size_t length = pasteable_length(word);
        if (length == 0)
            g_string_append_printf(line, "'\"$(printf '\\%03o')\"'", (guchar)*word);
        else if (*word == '\'')
            g_string_append(line, "'\\''");
        else
            g_string_append_len(line, word, (gssize)length);
        word += MAX(length, 1);
    }
    g_string_append_c(line, '\'');
}

static void append_flag(GString *line, const char *flag, const char *value)
{
    append_word(line, flag);
    append_word(line, value);
}

char *ds_command_line(DsPresetStore *store, DsDocument *document)
{
    const char *output = ds_document_get_destination(document);
    const json_t *preset = ds_preset_store_lookup(store, ds_document_get_preset_name(document));
    if (!preset)
        preset = ds_preset_store_lookup(store, "CLI Default");

    json_t *words;
    hb_error_t error;
    if (!output || spell_flags(ds_document_get_title(document), preset, ds_document_get_fitted_settings(document),
                               output, &words, &error) != HB_OK)
        return NULL;

    GString *line = g_string_new("downshift");
    append_flag(line, "-i", ds_document_get_path(document));
    append_flag(line, "-o", output);
    if (ds_preset_store_is_own(store, ds_preset_name(preset)))
        append_word(line, "--preset-import-gui");
    append_flag(line, "-Z", ds_preset_name(preset));
    for (size_t i = 0; i < json_array_size(words); i++)
        append_word(line, json_string_value(json_array_get(words, i)));
    json_decref(words);
    return g_string_free(line, FALSE);
}
