/* The completions of bash, zsh and fish. */
#include "apps/cli/options.h"
#include "writers.h"

#include <stdio.h>
#include <string.h>

/* Reads the names in the command's own -z: those indented once. */
#define PRESET_FILTER "2>&1 | sed -n 's/^    \\([^ ].*\\)/\\1/p'"

typedef enum offer {
    OFFER_NOTHING,
    OFFER_CHOICES,
    OFFER_FILES,
    OFFER_FOLDERS,
    OFFER_PRESETS,
} offer_t;

static offer_t offer_of(const option_spec_t *option)
{
    if (option->choices)
        return OFFER_CHOICES;
    if (strncmp(option->value, "FILE", strlen("FILE")) == 0)
        return OFFER_FILES;
    if (strcmp(option->value, "FOLDER") == 0)
        return OFFER_FOLDERS;
    return strcmp(option->value, "PRESET") == 0 ? OFFER_PRESETS : OFFER_NOTHING;
}

static void for_each_option(void (*print)(const option_spec_t *option))
{
    for (const option_group_t *group = option_groups; group->heading; group++)
        for (const option_spec_t *option = group->options; !group->unlisted && option->name; option++)
            print(option);
}

/* The first sentence of the help, inside single quotes, with a backslash before each of `special`. */
static void print_summary(const option_spec_t *option, const char *special)
{
    for (const char *at = option->help; *at && !(at[0] == '.' && (at[1] == ' ' || !at[1])); at++) {
        if (*at == '\'')
            fputs("'\\''", stdout);
        else
            printf("%s%c", strchr(special, *at) ? "\\" : "", *at);
    }
}

static void print_bash_flag(const option_spec_t *option)
{
    printf(" --%s", option->name);
}

/* An optional value is matched only with its "=". */
static void print_bash_case(const option_spec_t *option)
{
    static const char *const offers[] = {
        [OFFER_NOTHING] = "",
        [OFFER_FILES] = "compopt -o default 2>/dev/null",
        [OFFER_FOLDERS] = "compopt -o dirnames 2>/dev/null",
        [OFFER_PRESETS] = "_downshift_presets \"$1\" \"$word\"",
    };
    if (!option->value)
        return;
    printf("    --%s=", option->name);
    if (!option->optional)
        printf(" | --%s", option->name);
    if (!option->optional && option->letter)
        printf(" | -%c", option->letter);
    if (offer_of(option) == OFFER_CHOICES)
        printf(") _downshift_words '%s' \"$word\" ;;\n", option->choices);
    else
        printf(") %s ;;\n", offers[offer_of(option)]);
}

void write_bash_completion(void)
{
    puts("# Completion of downshift for bash.\n"
         "_downshift_words() {\n"
         "    local list=${2%\"${2##*,}\"}\n"
         "    mapfile -t COMPREPLY < <(compgen -P \"$list\" -W \"$1\" -- \"${2##*,}\")\n"
         "}\n"
         "_downshift_presets() {\n"
         "    local name typed=${2//\\\\/}\n"
         "    while IFS= read -r name; do\n"
         "        [[ $name == \"$typed\"* ]] || continue\n"
         "        [[ ${COMP_WORDS[COMP_CWORD]} == [\\\"\\']* ]] || printf -v name %q \"$name\"\n"
         "        COMPREPLY+=(\"$name\")\n"
         "    done < <(\"$1\" -z " PRESET_FILTER ")\n"
         "}\n"
         "_downshift() {\n"
         "    local word=$2 flag=$3\n"
         "    COMPREPLY=()\n"
         "    if [[ ${COMP_WORDS[COMP_CWORD]} == = ]]; then\n"
         "        flag+== word=\n"
         "    elif [[ $flag == = ]]; then\n"
         "        flag=${COMP_WORDS[COMP_CWORD - 2]}=\n"
         "    fi\n"
         "    case $flag in");
    for_each_option(print_bash_case);
    fputs("    *)\n"
          "        [[ -z $word || $word == -* ]] || compopt -o default 2>/dev/null\n"
          "        _downshift_words '",
          stdout);
    for_each_option(print_bash_flag);
    puts("' \"$word\" ;;\n"
         "    esac\n"
         "}\n"
         "complete -F _downshift downshift");
}

static void print_zsh_value(const option_spec_t *option)
{
    static const char *const offers[] = {
        [OFFER_NOTHING] = " ",
        [OFFER_FILES] = "_files",
        [OFFER_FOLDERS] = "_files -/",
        [OFFER_PRESETS] = "_downshift_presets",
    };
    fputs(option->optional ? "::" : ":", stdout);
    for (const char *at = option->value; *at; at++)
        printf("%s%c", *at == ':' ? "\\" : "", *at);
    if (offer_of(option) != OFFER_CHOICES)
        printf(":%s", offers[offer_of(option)]);
    else
        printf(option->separator ? ":_sequence -d compadd - %s" : ":(%s)", option->choices);
}

static void print_zsh_option(const option_spec_t *option)
{
    const char *after_letter = option->optional ? "-" : "+", *after_name = option->optional ? "=-" : "=";
    if (!option->value)
        after_letter = after_name = "";
    if (option->letter)
        printf(" \\\n    {-%c%s,--%s%s}'[", option->letter, after_letter, option->name, after_name);
    else
        printf(" \\\n    '--%s%s[", option->name, after_name);
    print_summary(option, "[]:");
    putchar(']');
    if (option->value)
        print_zsh_value(option);
    putchar('\'');
}

void write_zsh_completion(void)
{
    fputs("#compdef downshift\n"
          "_downshift_presets() {\n"
          "    local -a names=(${(f)\"$($words[1] -z " PRESET_FILTER ")\"})\n"
          "    compadd -a names\n"
          "}\n"
          "_arguments -s",
          stdout);
    for_each_option(print_zsh_option);
    putchar('\n');
}

static void print_fish_option(const option_spec_t *option)
{
    static const char *const offers[] = {
        [OFFER_NOTHING] = " -f",
        [OFFER_FILES] = " -F",
        [OFFER_FOLDERS] = " -f -a '(__fish_complete_directories)'",
        [OFFER_PRESETS] = " -f -a '(__downshift_presets)'",
    };
    printf("complete -c downshift -l %s", option->name);
    if (option->letter)
        printf(" -s %c", option->letter);
    if (option->value && !option->optional)
        fputs(" -r", stdout);
    if (option->value && offer_of(option) == OFFER_CHOICES)
        printf(" -f -a '%s'", option->choices);
    else if (option->value)
        fputs(offers[offer_of(option)], stdout);
    fputs(" -d '", stdout);
    print_summary(option, "");
    puts("'");
}

void write_fish_completion(void)
{
    puts("# Completion of downshift for fish.\n"
         "function __downshift_presets\n"
         "    downshift -z " PRESET_FILTER "\n"
         "end");
    for_each_option(print_fish_option);
}
