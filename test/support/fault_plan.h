/* When a test driver misbehaves, and how. A plan is [KIND@][NAME:]N[+|++], such as 12 or hang@clFinish:2+.
 *
 *   KIND   fail (the default), nomem (fail, for lack of memory), hang, crash (SIGSEGV) or abort
 *   NAME   what is counted, from 1: a function's calls, or another occasion that the driver names; without it, all
 *          calls
 *   +      the later ones go wrong too
 *   ++     so does every later call of any function
 *
 * In the environment, FAULT_MS=N ends a hang after so long, which makes a slow driver. The probe program is spared, so
 * that a job meets the fault, unless FAULT_IN_PROBE is set. The first fault is announced on stderr, so that a test can
 * tell that it happened. */
#ifndef TEST_SUPPORT_FAULT_PLAN_H
#define TEST_SUPPORT_FAULT_PLAN_H

#include <errno.h>
#include <poll.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef enum fault_kind {
    FAULT_NONE,
    FAULT_FAIL,
    FAULT_NOMEM,
    FAULT_HANG,
    FAULT_CRASH,
    FAULT_ABORT,
} fault_kind_t;

static struct {
    _Atomic fault_kind_t kind;
    char name[64];
    long number;
    size_t pluses;
    atomic_long occasions;
    _Atomic(const char *) struck; /* Where the first fault was. */
} plan;

/* NULL plans nothing, and ends a hang; otherwise no call may be under way. Returns where the old plan struck. */
static inline const char *plan_faults(const char *text)
{
    static const char *const kinds[] = { "", "fail@", "nomem@", "hang@", "crash@", "abort@" };
    const char *program = getenv("FAULT_IN");
    plan.kind = text && (!program || strcmp(program, program_invocation_short_name) == 0) ? FAULT_FAIL : FAULT_NONE;
    plan.occasions = 0;
    const char *struck = atomic_exchange(&plan.struck, NULL);
    if (!text || plan.kind == FAULT_NONE)
        return struck;
    for (fault_kind_t kind = FAULT_FAIL; kind <= FAULT_ABORT; kind++) {
        if (strncmp(text, kinds[kind], strlen(kinds[kind])) == 0) {
            plan.kind = kind;
            text += strlen(kinds[kind]);
        }
    }
    const char *colon = strchr(text, ':');
    snprintf(plan.name, sizeof plan.name, "%.*s", colon ? (int)(colon - text) : 0, text);
    char *end;
    plan.number = strtol(colon ? colon + 1 : text, &end, 10);
    plan.pluses = strspn(end, "+");
    return struck;
}

/* Counts an occasion, whose name must last, and says what is to happen at it. */
static inline fault_kind_t fault_due(const char *name, bool is_call)
{
    if (plan.kind == FAULT_NONE)
        return FAULT_NONE;
    if (plan.struck && plan.pluses > 1 && is_call)
        return plan.kind;
    if (plan.name[0] ? strcmp(plan.name, name) != 0 : !is_call)
        return FAULT_NONE;
    const long occasion = ++plan.occasions;
    if (occasion < plan.number || (occasion > plan.number && !plan.pluses))
        return FAULT_NONE;
    if (occasion == plan.number) {
        dprintf(STDERR_FILENO, "injected a fault in %s\n", name);
        plan.struck = name;
    }
    return plan.kind;
}

static inline void hang(void)
{
    const char *limit = getenv("FAULT_MS");
    for (long ms = 0; plan.kind == FAULT_HANG && (!limit || ms < strtol(limit, NULL, 10)); ms += 10)
        poll(NULL, 0, 10);
}

/* Hangs or crashes here, if that is the kind. Returns the kind of failure that is left to report, if any. */
static inline fault_kind_t commit(fault_kind_t kind)
{
    static volatile int *volatile nowhere;
    if (kind == FAULT_CRASH)
        *nowhere = 0; /* NOLINT(clang-analyzer-core.NullDereference) */
    if (kind == FAULT_ABORT)
        abort();
    if (kind == FAULT_HANG)
        hang();
    return kind == FAULT_HANG ? FAULT_NONE : kind;
}

#endif
