#include "libhb/job/language.h"

#include <handbrake/job.h>

#include <libavutil/avstring.h>

#include <string.h>

typedef struct language {
    char short_code[3], code[4], library_code[4]; /* ISO 639-1, 639-2/T, and 639-2/B where that differs. */
    const char *name;
} language_t;

/* Every language with a two-letter code, and a few more. The rest are known by their three letters alone. */
// clang-format off
static const language_t languages[] = {
    { "aa", "aar", "", "Afar" },          { "ab", "abk", "", "Abkhazian" },     { "ae", "ave", "", "Avestan" },
    { "af", "afr", "", "Afrikaans" },     { "ak", "aka", "", "Akan" },          { "am", "amh", "", "Amharic" },
    { "an", "arg", "", "Aragonese" },     { "ar", "ara", "", "Arabic" },        { "as", "asm", "", "Assamese" },
    { "av", "ava", "", "Avaric" },        { "ay", "aym", "", "Aymara" },        { "az", "aze", "", "Azerbaijani" },
    { "ba", "bak", "", "Bashkir" },       { "be", "bel", "", "Belarusian" },    { "bg", "bul", "", "Bulgarian" },
    { "bh", "bih", "", "Bihari languages" }, { "bi", "bis", "", "Bislama" },       { "bm", "bam", "", "Bambara" },
    { "bn", "ben", "", "Bengali" },       { "bo", "bod", "tib", "Tibetan" },    { "br", "bre", "", "Breton" },
    { "bs", "bos", "", "Bosnian" },       { "ca", "cat", "", "Catalan" },       { "ce", "che", "", "Chechen" },
    { "ch", "cha", "", "Chamorro" },      { "co", "cos", "", "Corsican" },      { "cr", "cre", "", "Cree" },
    { "cs", "ces", "cze", "Czech" },      { "cu", "chu", "", "Church Slavic" }, { "cv", "chv", "", "Chuvash" },
    { "cy", "cym", "wel", "Welsh" },      { "da", "dan", "", "Danish" },        { "de", "deu", "ger", "German" },
    { "dv", "div", "", "Divehi" },        { "dz", "dzo", "", "Dzongkha" },      { "ee", "ewe", "", "Ewe" },
    { "el", "ell", "gre", "Greek" },      { "en", "eng", "", "English" },       { "eo", "epo", "", "Esperanto" },
    { "es", "spa", "", "Spanish" },       { "et", "est", "", "Estonian" },      { "eu", "eus", "baq", "Basque" },
    { "fa", "fas", "per", "Persian" },    { "ff", "ful", "", "Fulah" },         { "fi", "fin", "", "Finnish" },
    { "fj", "fij", "", "Fijian" },        { "fo", "fao", "", "Faroese" },       { "fr", "fra", "fre", "French" },
    { "fy", "fry", "", "Western Frisian" }, { "ga", "gle", "", "Irish" },         { "gd", "gla", "", "Gaelic" },
    { "gl", "glg", "", "Galician" },      { "gn", "grn", "", "Guarani" },       { "gu", "guj", "", "Gujarati" },
    { "gv", "glv", "", "Manx" },          { "ha", "hau", "", "Hausa" },         { "he", "heb", "", "Hebrew" },
    { "hi", "hin", "", "Hindi" },         { "ho", "hmo", "", "Hiri Motu" },     { "hr", "hrv", "", "Croatian" },
    { "ht", "hat", "", "Haitian" },       { "hu", "hun", "", "Hungarian" },     { "hy", "hye", "arm", "Armenian" },
    { "hz", "her", "", "Herero" },        { "ia", "ina", "", "Interlingua" },   { "id", "ind", "", "Indonesian" },
    { "ie", "ile", "", "Interlingue" },   { "ig", "ibo", "", "Igbo" },          { "ii", "iii", "", "Sichuan Yi" },
    { "ik", "ipk", "", "Inupiaq" },       { "io", "ido", "", "Ido" },           { "is", "isl", "ice", "Icelandic" },
    { "it", "ita", "", "Italian" },       { "iu", "iku", "", "Inuktitut" },     { "ja", "jpn", "", "Japanese" },
    { "jv", "jav", "", "Javanese" },      { "ka", "kat", "geo", "Georgian" },   { "kg", "kon", "", "Kongo" },
    { "ki", "kik", "", "Kikuyu" },        { "kj", "kua", "", "Kuanyama" },      { "kk", "kaz", "", "Kazakh" },
    { "kl", "kal", "", "Kalaallisut" },   { "km", "khm", "", "Khmer" },         { "kn", "kan", "", "Kannada" },
    { "ko", "kor", "", "Korean" },        { "kr", "kau", "", "Kanuri" },        { "ks", "kas", "", "Kashmiri" },
    { "ku", "kur", "", "Kurdish" },       { "kv", "kom", "", "Komi" },          { "kw", "cor", "", "Cornish" },
    { "ky", "kir", "", "Kirghiz" },       { "la", "lat", "", "Latin" },         { "lb", "ltz", "", "Luxembourgish" },
    { "lg", "lug", "", "Ganda" },         { "li", "lim", "", "Limburgan" },     { "ln", "lin", "", "Lingala" },
    { "lo", "lao", "", "Lao" },           { "lt", "lit", "", "Lithuanian" },    { "lu", "lub", "", "Luba-Katanga" },
    { "lv", "lav", "", "Latvian" },       { "mg", "mlg", "", "Malagasy" },      { "mh", "mah", "", "Marshallese" },
    { "mi", "mri", "mao", "Maori" },      { "mk", "mkd", "mac", "Macedonian" }, { "ml", "mal", "", "Malayalam" },
    { "mn", "mon", "", "Mongolian" },     { "mr", "mar", "", "Marathi" },       { "ms", "msa", "may", "Malay" },
    { "mt", "mlt", "", "Maltese" },       { "my", "mya", "bur", "Burmese" },    { "na", "nau", "", "Nauru" },
    { "nb", "nob", "", "Bokmal" },        { "nd", "nde", "", "North Ndebele" }, { "ne", "nep", "", "Nepali" },
    { "ng", "ndo", "", "Ndonga" },        { "nl", "nld", "dut", "Dutch" },      { "nn", "nno", "", "Nynorsk" },
    { "no", "nor", "", "Norwegian" },     { "nr", "nbl", "", "South Ndebele" }, { "nv", "nav", "", "Navajo" },
    { "ny", "nya", "", "Chichewa" },      { "oc", "oci", "", "Occitan" },       { "oj", "oji", "", "Ojibwa" },
    { "om", "orm", "", "Oromo" },         { "or", "ori", "", "Oriya" },         { "os", "oss", "", "Ossetian" },
    { "pa", "pan", "", "Punjabi" },       { "pi", "pli", "", "Pali" },          { "pl", "pol", "", "Polish" },
    { "ps", "pus", "", "Pashto" },        { "pt", "por", "", "Portuguese" },    { "qu", "que", "", "Quechua" },
    { "rm", "roh", "", "Romansh" },       { "rn", "run", "", "Rundi" },         { "ro", "ron", "rum", "Romanian" },
    { "ru", "rus", "", "Russian" },       { "rw", "kin", "", "Kinyarwanda" },   { "sa", "san", "", "Sanskrit" },
    { "sc", "srd", "", "Sardinian" },     { "sd", "snd", "", "Sindhi" },        { "se", "sme", "", "Northern Sami" },
    { "sg", "sag", "", "Sango" },         { "si", "sin", "", "Sinhala" },       { "sk", "slk", "slo", "Slovak" },
    { "sl", "slv", "", "Slovenian" },     { "sm", "smo", "", "Samoan" },        { "sn", "sna", "", "Shona" },
    { "so", "som", "", "Somali" },        { "sq", "sqi", "alb", "Albanian" },   { "sr", "srp", "", "Serbian" },
    { "ss", "ssw", "", "Swati" },         { "st", "sot", "", "Sotho" },         { "su", "sun", "", "Sundanese" },
    { "sv", "swe", "", "Swedish" },       { "sw", "swa", "", "Swahili" },       { "ta", "tam", "", "Tamil" },
    { "te", "tel", "", "Telugu" },        { "tg", "tgk", "", "Tajik" },         { "th", "tha", "", "Thai" },
    { "ti", "tir", "", "Tigrinya" },      { "tk", "tuk", "", "Turkmen" },       { "tl", "tgl", "", "Tagalog" },
    { "tn", "tsn", "", "Tswana" },        { "to", "ton", "", "Tonga" },         { "tr", "tur", "", "Turkish" },
    { "ts", "tso", "", "Tsonga" },        { "tt", "tat", "", "Tatar" },         { "tw", "twi", "", "Twi" },
    { "ty", "tah", "", "Tahitian" },      { "ug", "uig", "", "Uighur" },        { "uk", "ukr", "", "Ukrainian" },
    { "ur", "urd", "", "Urdu" },          { "uz", "uzb", "", "Uzbek" },         { "ve", "ven", "", "Venda" },
    { "vi", "vie", "", "Vietnamese" },    { "vo", "vol", "", "Volapuk" },       { "wa", "wln", "", "Walloon" },
    { "wo", "wol", "", "Wolof" },         { "xh", "xho", "", "Xhosa" },         { "yi", "yid", "", "Yiddish" },
    { "yo", "yor", "", "Yoruba" },        { "za", "zha", "", "Zhuang" },        { "zh", "zho", "chi", "Chinese" },
    { "zu", "zul", "", "Zulu" },          { "", "fil", "", "Filipino" },        { "", "yue", "", "Cantonese" },
    { "", "und", "", "Unknown" },
};
// clang-format on

static const language_t *find(const char *word)
{
    for (size_t i = 0; word[0] && i < HB_COUNT(languages); i++) {
        const language_t *language = &languages[i];
        if (av_strcasecmp(word, language->short_code) == 0 || av_strcasecmp(word, language->code) == 0 ||
            av_strcasecmp(word, language->library_code) == 0 || av_strcasecmp(word, language->name) == 0)
            return language;
    }
    return NULL;
}

const char *hb_language_name(const char *code)
{
    const language_t *language = find(code);
    return language ? language->name : code;
}

const char *hb_language_standard_code(const char *code)
{
    const language_t *language = find(code);
    return language ? language->code : code;
}

const char *hb_language_library_code(const char *code)
{
    const language_t *language = find(code);
    return language && language->library_code[0] ? language->library_code : code;
}

bool hb_language_equal(const char *a, const char *b)
{
    return strcmp(hb_language_name(a), hb_language_name(b)) == 0;
}

static void reject_language(const hb_fields_t *fields, const char *key, const char *word)
{
    const char *names[HB_COUNT(languages) + 1] = { 0 };
    for (size_t i = 0; i < HB_COUNT(languages); i++)
        names[i] = languages[i].name;
    const char *nearest = hb_nearest_name(word, names);
    if (nearest)
        hb_field_reject(fields, key, "\"%.80s\" is not a language; the nearest is %s", word, nearest);
    else
        hb_field_reject(fields, key, "\"%.80s\" is not a language; give a code or a name, such as fr, fra or French",
                        word);
}

void hb_field_language(const hb_fields_t *fields, const char *key, char code[4])
{
    const char *text = hb_field_text(fields, key, "und");
    text += strspn(text, " ");

    /* A region, as in pt-BR, is more than a track can say. */
    char word[32] = "";
    for (size_t i = 0; i + 1 < sizeof word && !strchr("-_", text[i]); i++)
        word[i] = (char)av_tolower(text[i]);

    const language_t *language = find(word);
    bool is_code = strlen(word) == 3 && strspn(word, "abcdefghijklmnopqrstuvwxyz") == 3;
    if (!language && !is_code)
        reject_language(fields, key, text);
    av_strlcpy(code, language ? language->code : word, 4);
}
