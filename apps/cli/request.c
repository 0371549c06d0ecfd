#include "request.h"

#include "console.h"
#include "filter_flags.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

enum {
    STRAY_WORD = 1,       /* What getopt_long() returns for one. */
    FIRST_LONG_CODE = 256 /* It returns this plus the index in the table for a long flag. */
};

/* The table of options as getopt_long() needs it. */
typedef struct grammar {
    char *letters;
    struct option *words;
    const char **names; /* Of the words; ends with NULL. */
} grammar_t;

static struct option word_for(const char *name, const option_spec_t *option)
{
    int with_value = option->optional ? optional_argument : required_argument;
    return (struct option){ name, option->value ? with_value : no_argument, NULL,
                            FIRST_LONG_CODE + (int)(option - options) };
}

static hb_status_t grammar_make(grammar_t *grammar, hb_error_t *error)
{
    size_t count = 0;
    for (const option_spec_t *option = options; option->name; option++)
        count++;
    for (const option_alias_t *alias = option_aliases; alias->name; alias++)
        count++;
    grammar->letters = calloc(count + 1, sizeof "x::");
    grammar->words = calloc(count + 1, sizeof *grammar->words);
    grammar->names = calloc(count + 1, sizeof *grammar->names);
    if (!grammar->letters || !grammar->words || !grammar->names)
        return cli_fail_memory(error);

    /* Stray words come back in place, and a missing value is told apart from an unknown flag. */
    char *letter = stpcpy(grammar->letters, "-:");
    struct option *word = grammar->words;
    for (const option_spec_t *option = options; option->name; option++) {
        *word++ = word_for(option->name, option);
        for (const option_alias_t *alias = option_aliases; alias->name; alias++) {
            if (strcmp(alias->means, option->name) == 0)
                *word++ = word_for(alias->name, option);
        }
        if (option->letter)
            letter += sprintf(letter, "%c%s%s", option->letter, option->value ? ":" : "", option->optional ? ":" : "");
    }
    for (size_t i = 0; i < count; i++)
        grammar->names[i] = grammar->words[i].name;
    return HB_OK;
}

static const option_spec_t *option_for(int code)
{
    for (const option_spec_t *option = options; code && option->name; option++) {
        if (code == option->letter || code == FIRST_LONG_CODE + (option - options))
            return option;
    }
    return NULL;
}

static hb_status_t reject_word(const grammar_t *grammar, const char *word, hb_error_t *error)
{
    char name[64], matches[512] = "";
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word + 2, "="), word + 2);
    for (const char **known = grammar->names; name[0] && *known; known++) {
        size_t used = strlen(matches);
        if (strncmp(*known, name, strlen(name)) == 0)
            snprintf(matches + used, sizeof matches - used, "%s--%s", used ? ", " : "", *known);
    }
    if (matches[0])
        return cli_fail(error, HB_ERR_INVALID, "--%s is ambiguous; choose one of %s", name, matches);

    const char *nearest = hb_nearest_name(name, grammar->names);
    if (nearest)
        return cli_fail(error, HB_ERR_INVALID, "unknown option --%s; the nearest is --%s", name, nearest);
    return cli_fail(error, HB_ERR_INVALID, "unknown option --%s; see --help", name);
}

/* Explains why getopt_long() returned `code`, which is ':' or '?', while it read `word`. */
static hb_status_t reject_flag(const grammar_t *grammar, int code, const char *word, hb_error_t *error)
{
    const option_spec_t *option = option_for(optopt);
    if (option && code == ':')
        return cli_fail(error, HB_ERR_INVALID, "%s needs a value: %s", option_label(option).text, option->value);
    if (option)
        return cli_fail(error, HB_ERR_INVALID, "%s takes no value", option_label(option).text);
    if (word[1] == '-')
        return reject_word(grammar, word, error);

    const char *nearest = hb_nearest_name(word + 1, grammar->names);
    if (nearest)
        return cli_fail(error, HB_ERR_INVALID, "unknown option %s; the nearest is --%s", word, nearest);
    return cli_fail(error, HB_ERR_INVALID, "unknown option %s; see --help", word);
}

static void note_stray(request_t *request, const char *word)
{
    if (request->stray_count++ == 0)
        request->stray = word;
}

static hb_status_t read_flags(int argc, char **argv, const grammar_t *grammar, request_t *request, hb_error_t *error)
{
    for (;;) {
        const char *word = argv[optind];
        int code = getopt_long(argc, argv, grammar->letters, grammar->words, NULL);
        if (code == -1)
            break;
        if (code == STRAY_WORD) {
            note_stray(request, optarg);
            continue;
        }

        const option_spec_t *option = option_for(code);
        if (!option)
            return reject_flag(grammar, code, word, error);
        hb_error_t cause;
        hb_status_t status = option_apply(request, option, option->value ? optarg : NULL, &cause);
        if (status != HB_OK)
            return cli_fail(error, status, "%s: %s", option_label(option).text, cause.message);
    }
    for (int i = optind; i < argc; i++)
        note_stray(request, argv[i]);
    return options_finish(request, error);
}

hb_status_t request_parse(int argc, char **argv, request_t *request, hb_error_t *error)
{
    *request = (request_t){
        .preset = json_object(),
        .flags = json_object(),
        .title = 1,
        .log_level = HB_LOG_INFO,
    };
    if (!request->preset || !request->flags)
        return cli_fail_memory(error);

    grammar_t grammar;
    hb_status_t status = grammar_make(&grammar, error);
    if (status == HB_OK)
        status = read_flags(argc, argv, &grammar, request, error);
    free(grammar.letters);
    free(grammar.words);
    free((void *)grammar.names);
    return status;
}

void request_clear(request_t *request)
{
    json_decref(request->preset);
    json_decref(request->flags);
    *request = (request_t){ 0 };
}

static bool key_is(const request_t *request, const char *key, const char *value)
{
    const char *text = json_string_value(json_object_get(request->preset, key));
    return text && strcmp(text, value) == 0;
}

static bool key_is_set(const request_t *request, const char *key)
{
    return json_object_get(request->preset, key) != NULL;
}

/* Warns of each flag that sets a key starting with `prefix`, unless `flag` has set the key `needed`. */
static void warn_without(const request_t *request, const char *prefix, const char *needed, const char *flag)
{
    if (key_is_set(request, needed))
        return;
    for (void *at = json_object_iter(request->flags); at; at = json_object_iter_next(request->flags, at)) {
        if (strncmp(json_object_iter_key(at), prefix, strlen(prefix)) == 0)
            console_warning("%s has no effect without %s", json_string_value(json_object_iter_value(at)), flag);
    }
}

static void warn_of_tracks(const request_t *request)
{
    if (key_is_set(request, "DownshiftAudioTracks") &&
        (key_is_set(request, "AudioLanguageList") || key_is(request, "AudioTrackSelectionBehavior", "all")))
        console_warning("--all-audio and --audio-lang-list have no effect with -a/--audio");
    warn_without(request, "DownshiftSrt", "DownshiftSrtFiles", "--srt-file");
    warn_without(request, "DownshiftSsa", "DownshiftSsaFiles", "--ssa-file");
}

static void warn_of_video(const request_t *request)
{
    bool two_pass = key_is(request, "VideoTwoPass", "true");
    if (two_pass && !key_is(request, "VideoQualityType", "1"))
        console_warning("-2/--two-pass has no effect at constant quality; give a bit rate with -b/--vb");
    if (!two_pass && key_is(request, "VideoTurboTwoPass", "true"))
        console_warning("-T/--turbo has no effect without -2/--two-pass");
    if (key_is_set(request, "DownshiftParallel") && key_is(request, "DownshiftSegments", "false"))
        console_warning("--parallel has no effect with --no-segments");
    if (key_is_set(request, "VideoFramerate") && !key_is(request, "VideoFramerate", "auto") &&
        key_is(request, "VideoFramerateMode", "vfr"))
        console_warning("-r/--rate has no effect with --vfr");
}

void request_warn(const request_t *request)
{
    if (request->stray_count == 1)
        console_warning(
            "ignoring \"%s\", which belongs to no flag; an optional value needs \"=\", as in --unsharp=strong",
            request->stray);
    if (request->stray_count > 1)
        console_warning("ignoring \"%s\" and %d more words that belong to no flag; a name with spaces needs quotes",
                        request->stray, request->stray_count - 1);

    if (key_is_set(request, "VideoQualitySlider") && key_is_set(request, "VideoAvgBitrate"))
        console_warning("-b/--vb has no effect with -q/--quality");
    filter_flags_warn(request);
    if (key_is_set(request, "PictureTopCrop") && !key_is(request, "PictureCropMode", "custom"))
        console_warning("-n/--crop has no effect with a later --crop-mode");
    if (key_is_set(request, "PictureDARWidth") && key_is(request, "PictureKeepRatio", "true"))
        console_warning("--display-width has no effect with --keep-display-aspect");
    warn_of_video(request);
    warn_of_tracks(request);
}

void request_blame_flag(const request_t *request, hb_error_t *error)
{
    hb_error_t cause = *error;
    char *colon = strchr(cause.message, ':');
    if (!colon)
        return;
    *colon = '\0';
    const char *flag = json_string_value(json_object_get(request->flags, cause.message));
    if (flag)
        console_set_error(error, "%s:%s", flag, colon + 1);
}
