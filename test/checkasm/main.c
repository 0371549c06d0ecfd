/* Compares every form of every kernel with its plain C, on seeded random cases, and times them. */
#include "kernels/cpu.h"
#include "test/checkasm/trial.h"

#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define MAX_FORMS 8

/* PoCL takes a second or two to compile a program, and milliseconds to run a case with one that it has. */
#define DEVICE_PROGRAMS 3
#define DEVICE_CASES    24

static const char usage[] = "Usage: checkasm [OPTIONS]\n"
                            "  --seed N        repeat an earlier run (default: $CHECKASM_SEED, or a new seed)\n"
                            "  --cases N       random cases for each kernel (default: 300, of which some on OpenCL)\n"
                            "  --cpu-only      leave OpenCL out\n"
                            "  --kernel NAME   only this kernel\n"
                            "  --variant NAME  only this variant or back end; it is an error if it cannot run\n"
                            "  --bench         also check and time whole video frames\n";

typedef struct options {
    uint64_t seed, cases;
    const char *kernel, *variant;
    bool bench, cases_given, cpu_only;
} options_t;

/* A CPU variant or, without one, the extra back end. */
typedef struct form {
    const char *name;
    const hb_kernel_variant_t *variant;
    void *state;
    bool available, failed;
    int passed;
} form_t;

/* What the extra back end has been given of one kernel. */
typedef struct share {
    uint64_t programs[DEVICE_PROGRAMS];
    int program_count, cases;
} share_t;

/* What to say if a guard page is hit. */
static char crash_note[320];

static void on_crash(int number)
{
    (void)!write(STDOUT_FILENO, crash_note, strlen(crash_note));
    signal(number, SIG_DFL);
    raise(number);
}

static bool selects(const char *wanted, const char *name)
{
    return !wanted || strcmp(wanted, name) == 0;
}

static bool wants_extra(const options_t *options)
{
    return &check_extra_backend && !options->cpu_only && selects(options->variant, check_extra_backend.name);
}

/* Takes the cases that need the first few programs. */
static bool add_to_share(share_t *share, const check_case_t *test)
{
    if (share->cases == DEVICE_CASES)
        return false;
    const uint64_t key = check_extra_backend.program_key(test);
    int index = 0;
    while (index < share->program_count && share->programs[index] != key)
        index++;
    if (index == DEVICE_PROGRAMS)
        return false;
    share->programs[index] = key;
    share->program_count = HB_MAX(share->program_count, index + 1);
    share->cases++;
    return true;
}

static int list_forms(const hb_kernel_t *kernel, const options_t *options, void *state, form_t *forms)
{
    int count = 0;
    for (size_t i = kernel->variant_count; i-- > 0;) {
        const hb_kernel_variant_t *variant = &kernel->variants[i];
        if (selects(options->variant, variant->name))
            forms[count++] =
                (form_t){ .name = variant->name, .variant = variant, .available = !(variant->needs & ~hb_cpu_flags()) };
    }
    if (wants_extra(options))
        forms[count++] = (form_t){ .name = check_extra_backend.name, .state = state, .available = state != NULL };
    return count;
}

static void note_running(const check_case_t *test, const char *name)
{
    snprintf(crash_note, sizeof crash_note, "%s %s: crashed\n    %s\n", test->kernel->name, name, test->text);
}

static void time_form(const check_trial_t *trial, form_t *form)
{
    const double seconds = form->variant ? check_trial_time(trial, form->variant)
                                         : check_extra_backend.time(form->state, trial->test, &trial->feed);
    form->failed = seconds < 0;
    if (!form->failed)
        printf("%-8s %-7s %9.3f ms  %s\n", trial->test->kernel->name, form->name, seconds * 1e3, trial->test->text);
}

static void try_case(const check_case_t *test, uint64_t seed, bool timed, form_t *forms, int count)
{
    note_running(test, "c");
    check_trial_t trial = check_trial_open(test, seed);
    for (form_t *form = forms; form < forms + count; form++) {
        if (!form->available || form->failed)
            continue;
        note_running(test, form->name);
        form->failed = form->variant ? !check_trial_variant(&trial, form->variant)
                                     : !check_trial_backend(&trial, &check_extra_backend, form->state);
        form->passed += !form->failed;
        if (timed && !form->failed)
            time_form(&trial, form);
    }
    check_trial_close(&trial);
}

/* How many forms ran and passed; -1 if any failed. */
static int check_subject(const check_subject_t *subject, const options_t *options, void *state)
{
    form_t forms[MAX_FORMS];
    const int count = list_forms(subject->kernel, options, state, forms);
    const bool has_extra = count > 0 && !forms[count - 1].variant;

    check_random_t random = { options->seed };
    share_t share = { 0 };
    check_case_t test;
    for (uint64_t i = 0; i < options->cases; i++) {
        test = subject->random_case(&random);
        const bool extra_rests = has_extra && !options->cases_given && !add_to_share(&share, &test);
        try_case(&test, check_random_bits(&random), false, forms, count - extra_rests);
    }
    for (int i = 0; options->bench && subject->timed_case(i, &test); i++)
        try_case(&test, check_random_bits(&random), true, forms, count);

    int passed = 0;
    bool failed = false;
    for (const form_t *form = forms; form < forms + count; form++) {
        printf("%-8s %-7s ", subject->kernel->name, form->name);
        if (!form->available)
            puts("skipped: this machine cannot run it");
        else if (form->failed)
            printf("FAILED: repeat with --seed %" PRIu64 "\n", options->seed);
        else
            printf("ok: %d cases\n", form->passed);
        passed += form->passed > 0;
        failed |= form->failed;
    }
    return failed ? -1 : passed;
}

static bool parse_number(const char *flag, const char *text, uint64_t *number)
{
    char *end;
    errno = 0;
    *number = strtoull(text, &end, 10);
    if (*text >= '0' && *text <= '9' && !*end && !errno)
        return true;
    fprintf(stderr, "checkasm: %s wants a whole number, not '%s'\n", flag, text);
    return false;
}

static bool parse_options(int argc, char **argv, options_t *options)
{
    static const struct option flags[] = {
        { "seed", required_argument, NULL, 's' },
        { "cases", required_argument, NULL, 'c' },
        { "kernel", required_argument, NULL, 'k' },
        { "variant", required_argument, NULL, 'v' },
        { "bench", no_argument, NULL, 'b' },
        { "cpu-only", no_argument, NULL, 'p' },
        { 0 },
    };
    bool ok = true;
    for (int flag; ok && (flag = getopt_long(argc, argv, "", flags, NULL)) != -1;) {
        options->cases_given |= flag == 'c';
        if (flag == 's')
            ok = parse_number("--seed", optarg, &options->seed);
        else if (flag == 'c')
            ok = parse_number("--cases", optarg, &options->cases);
        else if (flag == 'k')
            options->kernel = optarg;
        else if (flag == 'v')
            options->variant = optarg;
        else if (flag == 'b')
            options->bench = true;
        else if (flag == 'p')
            options->cpu_only = true;
        else
            ok = false;
    }
    return ok && optind == argc;
}

int main(int argc, char **argv)
{
    options_t options = { .seed = (uint64_t)time(NULL), .cases = 300 };
    const char *seed = getenv("CHECKASM_SEED");
    if ((seed && !parse_number("CHECKASM_SEED", seed, &options.seed)) || !parse_options(argc, argv, &options)) {
        fputs(usage, stderr);
        return 2;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    printf("seed %" PRIu64 "\n", options.seed);

    void *state = wants_extra(&options) ? check_extra_backend.open() : NULL;
    signal(SIGSEGV, on_crash);
    signal(SIGBUS, on_crash);

    bool failed = false, ran = false;
    for (size_t i = 0; i < HB_KERNEL_COUNT; i++) {
        if (!selects(options.kernel, check_subjects[i]->kernel->name))
            continue;
        const int passed = check_subject(check_subjects[i], &options, state);
        failed |= passed < 0;
        ran |= passed != 0;
    }
    if (state)
        check_extra_backend.close(state);
    if (!ran)
        fputs("checkasm: nothing was checked: no kernel and variant of those names can run here\n", stderr);
    return failed || !ran;
}
