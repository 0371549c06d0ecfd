"""For the tests of drivers that fail."""

import json

from support.programs import BUILD, DOWNSHIFT, run


def warnings_in(result):
    return [line for line in result.stderr.splitlines() if line.startswith("warning: ")]


def sweep(driver, arguments, plan, step, env, optional=(), seconds=0.2):
    """Runs sweep/faults.c on the job of those arguments. Gives the places where it struck, each time to no harm."""
    (entry,) = json.loads(run(DOWNSHIFT, *arguments, "--dry-run").stdout)
    limit = {"DOWNSHIFT_DEVICE_SECONDS": seconds} if plan.startswith("hang") else {}
    result = run(BUILD / "test" / "sweep" / "faults", BUILD / "test" / f"{driver}_faults.so", json.dumps(entry["Job"]),
                 plan, 1, step, *optional, env={**env, **limit}, timeout=3000 if step == 1 else 300)
    *runs, _, summary = result.stdout.splitlines()
    print(summary)
    return [line.split()[1] for line in runs]
