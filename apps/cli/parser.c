/* Reads a command line by the table of options. */
#include "console.h"
#include "option_actions.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    STRAY_WORD = 1,       /* What getopt_long() returns for one. */
    FIRST_LONG_CODE = 256 /* It returns this plus the index in `options` for a long flag. */
};

/* The table of options as getopt_long() needs it. */
typedef struct grammar {
    const option_spec_t **options;
    int option_count;
    char *letters;
    struct option *words;               /* The added flags come first, */
    const struct option *classic_words; /* and HandBrakeCLI 1.6's start here. */
    const char **names;                 /* Of the words; ends with NULL. */
} grammar_t;

typedef struct strays {
    const char *first;
    int count;
} strays_t;

static struct option word_for(const char *name, const option_spec_t *option, int index)
{
    int with_value = option->optional ? optional_argument : required_argument;
    return (struct option){ name, option->value ? with_value : no_argument, NULL, FIRST_LONG_CODE + index };
}

/* Returns the end of what it has written. */
static struct option *write_words(const grammar_t *grammar, bool added, struct option *word)
{
    for (int i = 0; i < grammar->option_count; i++) {
        const option_spec_t *option = grammar->options[i];
        if (option->added == added)
            *word++ = word_for(option->name, option, i);
        for (const option_alias_t *alias = option_aliases; alias->name; alias++) {
            if (alias->added == added && strcmp(alias->means, option->name) == 0)
                *word++ = word_for(alias->name, option, i);
        }
    }
    return word;
}

static size_t count_words(void)
{
    size_t count = 0;
    for (const option_group_t *group = option_groups; group->heading; group++)
        for (const option_spec_t *option = group->options; option->name; option++)
            count++;
    for (const option_alias_t *alias = option_aliases; alias->name; alias++)
        count++;
    return count;
}

static hb_status_t grammar_make(grammar_t *grammar, hb_error_t *error)
{
    size_t count = count_words();
    *grammar = (grammar_t){
        .options = calloc(count + 1, sizeof(const option_spec_t *)),
        .letters = calloc(count + 1, sizeof "x::"),
        .words = calloc(count + 1, sizeof *grammar->words),
        .names = calloc(count + 1, sizeof *grammar->names),
    };
    if (!grammar->options || !grammar->letters || !grammar->words || !grammar->names)
        return cli_fail_memory(error);

    /* Stray words come back in place, and a missing value is told apart from an unknown flag. */
    char *letter = stpcpy(grammar->letters, "-:");
    for (const option_group_t *group = option_groups; group->heading; group++) {
        for (const option_spec_t *option = group->options; option->name; option++) {
            grammar->options[grammar->option_count++] = option;
            if (option->letter)
                letter +=
                    sprintf(letter, "%c%s%s", option->letter, option->value ? ":" : "", option->optional ? ":" : "");
        }
    }
    struct option *classic = write_words(grammar, true, grammar->words);
    write_words(grammar, false, classic);
    grammar->classic_words = classic;
    for (size_t i = 0; i < count; i++)
        grammar->names[i] = grammar->words[i].name;
    return HB_OK;
}

static const option_spec_t *option_for(const grammar_t *grammar, int code)
{
    for (int i = 0; code && i < grammar->option_count; i++) {
        if (code == grammar->options[i]->letter || code == FIRST_LONG_CODE + i)
            return grammar->options[i];
    }
    return NULL;
}

/* A prefix that HandBrakeCLI takes must not turn ambiguous through a flag that it lacks. */
static const struct option *words_to_match(const grammar_t *grammar, const char *word)
{
    if (!word || strncmp(word, "--", 2) != 0)
        return grammar->words;
    size_t length = strcspn(word + 2, "=");
    for (const struct option *known = grammar->words; known->name; known++) {
        if (strncmp(known->name, word + 2, length) != 0)
            continue;
        if (known >= grammar->classic_words)
            return grammar->classic_words;
        if (!known->name[length])
            break;
    }
    return grammar->words;
}

/* Flags that people guess at, and that are too far from the real ones for hb_nearest_name(). */
static const char *advice_for(const char *name)
{
    static const char size[] = "for a file of a given size, use --target-size",
                      copy[] = "to leave the video as it is, use -e copy",
                      tree[] = "to convert a whole tree, give folders to -i and -o";
    static const char *const guesses[][2] = {
        { "size", size }, { "max-size", size }, { "file-size", size }, { "filesize", size },
        { "copy", copy }, { "remux", copy },    { "recursive", tree }, { "batch", tree },
    };
    for (size_t i = 0; i < sizeof guesses / sizeof *guesses; i++) {
        if (strcmp(name, guesses[i][0]) == 0)
            return guesses[i][1];
    }
    return "see --help";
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
    return cli_fail(error, HB_ERR_INVALID, "unknown option --%s; %s", name, advice_for(name));
}

/* Explains why getopt_long() returned `code`, which is ':' or '?', while it read `word`. */
static hb_status_t reject_flag(const grammar_t *grammar, int code, const char *word, hb_error_t *error)
{
    const option_spec_t *option = option_for(grammar, optopt);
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

static hb_status_t apply(request_t *request, const option_spec_t *option, const char *value, hb_error_t *error)
{
    hb_error_t cause;
    hb_status_t status = option_apply(request, option, value, &cause);
    return status == HB_OK ? HB_OK : cli_fail(error, status, "%s: %s", option_label(option).text, cause.message);
}

static void add_stray(strays_t *strays, const char *word)
{
    if (strays->count++ == 0)
        strays->first = word;
}

static void note_strays(request_t *request, const strays_t *strays)
{
    /* A file's name is likely to come from a pattern such as *.mkv. */
    const bool is_file = strays->count > 0 && access(strays->first, F_OK) == 0;
    const char *advice = is_file ? ONE_SOURCE_ADVICE : "a name with spaces needs quotes";
    if (strays->count == 1)
        request_note(request, "ignoring \"%s\", which belongs to no flag; %s", strays->first, advice);
    if (strays->count > 1)
        request_note(request, "ignoring \"%s\" and %d more words that belong to no flag; %s", strays->first,
                     strays->count - 1, advice);
}

/* `given` receives the labels of the flags that mean nothing to a queue, as keys. */
static hb_status_t read_flags(int argc, char **argv, const grammar_t *grammar, request_t *request, json_t *given,
                              hb_error_t *error)
{
    strays_t strays = { 0 };
    const option_spec_t *open = NULL; /* The last flag, while a word after it may be meant as its value. */
    hb_status_t status = HB_OK;
    while (status == HB_OK) {
        const char *word = argv[optind];
        int code = getopt_long(argc, argv, grammar->letters, words_to_match(grammar, word), NULL);
        const option_spec_t *option = option_for(grammar, code);
        if (code == -1)
            break;
        if (option) {
            status = apply(request, option, option->value ? optarg : NULL, error);
            open = option->repeats || (option->optional && !optarg) ? option : NULL;
            if (!option->with_queue)
                json_object_set_new(given, option_label(option).text, json_true());
        } else if (code != STRAY_WORD) {
            status = reject_flag(grammar, code, word, error);
        } else if (!open) {
            add_stray(&strays, optarg);
        } else if (open->repeats) {
            status = apply(request, open, optarg, error);
        } else {
            request_note(request, "ignoring \"%s\" after --%s; an optional value needs \"=\", as in --%s=%s", optarg,
                         open->name, open->name, open->value);
            open = NULL;
        }
    }
    for (int i = optind; i < argc; i++)
        add_stray(&strays, argv[i]);
    note_strays(request, &strays);
    return status;
}

static void choose_action(request_t *request, json_t *given)
{
    request->scan |= request->title == 0 && !request->main_feature;
    if (request->action != ACTION_TRANSCODE)
        return;
    if (request->queue_file || request->plan) {
        for (void *at = json_object_iter(given); at; at = json_object_iter_next(given, at))
            request_note(request, "%s has no effect on %s", json_object_iter_key(at),
                         request->plan ? "a plan's job" : "a queue's jobs");
        request_warn(request);
    } else if (request->export_name && !request->input) {
        request->action = ACTION_EXPORT_PRESET;
    }
}

hb_status_t request_parse(int argc, char **argv, request_t *request, hb_error_t *error)
{
    if (request_init(request, error) != HB_OK ||
        !(request->preset_files = calloc((size_t)argc + 1, sizeof *request->preset_files)))
        return cli_fail_memory(error);

    grammar_t grammar;
    json_t *given = json_object();
    hb_status_t status = grammar_make(&grammar, error);
    if (status == HB_OK)
        status = read_flags(argc, argv, &grammar, request, given, error);
    if (status == HB_OK)
        choose_action(request, given);
    json_decref(given);
    free((void *)grammar.options);
    free(grammar.letters);
    free(grammar.words);
    free((void *)grammar.names);
    return status;
}
