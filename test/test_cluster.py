"""--cluster, with the real Slurm, GNU parallel and ssh on loopback."""

import functools
import json
import os
import re
import shutil
import signal

import pytest

from support import injection, library, programs
from support.cluster import Job, is_alive, require_gnu_parallel, running_cluster, wait_until
from support.options import NO_CROP
from support.segments import RATE, SECONDS, STATS, h264, moving

pytestmark = [pytest.mark.xdist_group("cluster"), pytest.mark.every_case]

SETTINGS = (*NO_CROP, "--encoder-preset", "veryfast")
SILENT = ("-a", "none")
TWO_PASSES = ("-b", 30, "--two-pass")
HOSTILE = os.fsdecode(b"-a 'b' \"c\" $(touch made) `touch made`;\n{} {.} {= 1 =} %j %a \\ ::: * \xff")

# Stands for a long task.
HOLD = 'exec flock --shared --no-fork "$store/lock" sh -c "touch held; exec sleep 600"'


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    path = tmp_path_factory.mktemp("cluster") / "in.mp4"
    programs.run("ffmpeg", *moving(), "-f", "lavfi", "-i", f"sine=r=8000:d={SECONDS}", *h264(), path)
    return path


@pytest.fixture(scope="module")
def local(source):
    """local(*args) is the file that this machine writes by itself."""
    @functools.cache
    def encode(*args):
        programs.run(programs.DOWNSHIFT, "-i", source, "-o", source.with_name("out.mp4"), *SETTINGS, *args)
        return source.with_name("out.mp4").read_bytes()

    return encode


@pytest.fixture(scope="module")
def daemons():
    with running_cluster() as folder:
        yield folder


@pytest.fixture
def kind():
    return "parallel"


@pytest.fixture
def env(request, kind):
    """Without SLURM_CONF, Slurm's programs would look for a controller in DNS."""
    return {"SLURM_CONF": str(request.getfixturevalue("daemons") / "slurm.conf") if kind == "slurm" else os.devnull}


@pytest.fixture
def cluster(request, kind):
    """The flag, ready for further options."""
    if kind == "slurm":
        return "--cluster=slurm:--cpus-per-task=1"
    require_gnu_parallel()
    if kind == "parallel":
        return "--cluster=parallel:-j 2"
    return f"--cluster=parallel:--ssh 'ssh -F {request.getfixturevalue('daemons')}/ssh_config' -S 1/one,1/two"


@pytest.fixture
def job(tmp_path, source, env):
    return Job(tmp_path, source, SETTINGS, env)


def on(*kinds):
    return pytest.mark.parametrize("kind", kinds)


def tally(result):
    return [result.stats["Cluster"][key] for key in ("Tasks", "Resumed", "Retries")]


def slurm_is_idle(job):
    return not programs.run("squeue", "--noheader", env=job.env).stdout


@on("slurm", "ssh")
def test_the_file_is_that_of_a_local_run_whatever_its_name(tmp_path, source, local, env, kind, cluster):
    job = Job(tmp_path, source, SETTINGS, env, name=HOSTILE)
    done = job.run(cluster, job.rig(), *TWO_PASSES, "--plan-tasks", 3, STATS)
    job.check(local(*TWO_PASSES))
    assert tally(done) == [7, 0, 0] and not list(tmp_path.rglob("made"))
    progress = [tuple(map(float, each)) for each in re.findall(r"\rEncoding: task (\d) of 2, ([\d.]+) %", done.stdout)]
    assert (progress[0], progress[-1]) == ((1, 0), (2, 100)) and progress == sorted(progress)
    assert done.stdout[:done.stdout.index("{")].count("\n") == 1
    if kind == "slurm":
        # No array may have more than three.
        assert re.findall(r"submitted (\d) task", done.stderr) == ["3", "1", "3"]


@on("slurm", "ssh")
def test_a_worker_that_is_killed_is_replaced(job, local, cluster):
    # The first dies as it writes a segment. The second takes along the script that would report it, as a machine does.
    worker = job.rig(f"""case $task.$try in
        1.1) LD_PRELOAD={injection.LIBRARY} exec "$downshift" @write:1:kill "$@" ;;
        2.1) kill -KILL $PPID $$ ;;
        esac""")
    done = job.run(cluster, worker, *SILENT, "--plan-tasks", 2, STATS)
    job.check(local(*SILENT))
    assert tally(done) == [2, 0, 2]
    assert re.search(r"task 1 will be tried again: on \S+: the worker was killed \(signal 9\)", done.stderr)


@on("ssh")
def test_a_login_that_is_down_is_left_out(job, local, cluster):
    done = job.run(cluster.replace("1/two", "1/down"), *SILENT, "--plan-tasks", 4, STATS)
    job.check(local(*SILENT))
    assert tally(done)[2] > 0 and done.stderr.count("GNU parallel: started") == 2


@on("slurm")
def test_tasks_beyond_a_limit_are_submitted_later(job, local, cluster):
    # Slurm's own limits need its database.
    (job.place / "sbatch").write_text(f"""#!/bin/sh
        case $* in *" 4-"*) mkdir "$0.refused" && echo "sbatch: error: QOSMaxSubmitJobPerUserLimit" >&2 && exit 1; esac
        exec {shutil.which("sbatch")} "$@"
        """)
    (job.place / "sbatch").chmod(0o755)
    job.env["PATH"] = f"{job.place}:{os.environ['PATH']}"
    done = job.run(cluster, *SILENT, "--plan-tasks", 4, STATS)
    assert "submitted later: sbatch: error: QOSMax" in done.stderr and tally(done) == [4, 0, 0]
    job.check(local(*SILENT))


def test_a_segment_that_the_join_finds_damaged_is_made_again(job, local, cluster):
    worker = job.rig("""[ $task.$try = 2.1 ] && until [ -e "$store/00001.receipt" ]; do sleep 0.1; done &&
        echo damage | dd of="$store/00000.segment" bs=1 seek=500 conv=notrunc""")
    done = job.run(cluster, worker, *SILENT, "--plan-tasks", 2)
    assert {task: len(tries) for task, tries in job.tries().items()} == {1: 2, 2: 1}
    assert re.search(f"Wrote .*: {RATE * SECONDS} frames, joined in", done.stderr)
    job.check(local(*SILENT))


@pytest.mark.sanitize
def test_a_task_that_keeps_failing_ends_the_job_and_the_rest_is_kept(job, local, cluster):
    args = (cluster, *SILENT, "--plan-tasks", 2, STATS)
    failed = job.run(*args, job.rig('[ $task = 1 ] && echo "error: the disk is on fire" >&2 && exit 4'), status=4)
    assert re.search(r"error: task 1 failed 3 times: on \S+: the disk is on fire", failed.stderr)
    assert {task: len(tries) for task, tries in job.tries().items()} == {1: 3, 2: 1}
    assert job.litter() == {job.store}

    # This time the task is finished twice.
    assert tally(job.run(*args, job.rig('"$downshift" "$@" & "$downshift" "$@"; wait $!; exit'))) == [2, 1, 0]
    assert list(job.tries()) == [1]
    job.check(local(*SILENT))


@pytest.mark.parametrize("kind", [pytest.param("slurm", marks=pytest.mark.sanitize), "ssh"])
def test_ctrl_c_ends_the_tasks(job, kind, cluster):
    # With Slurm, some are still pending.
    with job.started(cluster + " --cpus-per-task=2" * (kind == "slurm"), job.rig(HOLD)) as run:
        wait_until(lambda: len(job.tries()) == 2 and (job.place / "held").exists())
        os.killpg(run.pid, signal.SIGINT)
        assert run.wait(programs.TIMEOUT) == 1
    assert kind != "slurm" or slurm_is_idle(job)
    wait_until(lambda: not any(is_alive(pid) for tries in job.tries().values() for pid in tries))
    assert len(job.tries()) == 2 and not job.litter()


@pytest.mark.parametrize("kind, resumes_there", [("slurm", True), ("parallel", True), ("parallel", False)])
def test_a_run_that_was_killed_is_resumed_and_its_tasks_are_ended(job, local, kind, cluster, resumes_there):
    args = (cluster, "--plan-tasks", 2)
    with job.started(*args, *SILENT, job.rig(f"[ $task = 2 ] && {HOLD}")) as run:
        wait_until(lambda: (job.store / "00001.receipt").exists() and (job.place / "held").exists())
        assert "another run is writing" in job.run(*args, *SILENT, status=3).stderr
        run.kill()
    [orphan] = job.tries()[2]
    assert is_alive(orphan)
    done = job.run(*args * resumes_there, *SILENT, STATS)
    assert done.stats["Cluster" if resumes_there else "Segments"]["Resumed"] > 0 and not is_alive(orphan)
    job.check(local(*SILENT))


@pytest.mark.parametrize("change, reason", [
    ("""sed 's/"Downshift 0/"Downshift 9/' "$3" >plan""", "another version"),
    ("""sed s/x264/y264/ 'in folder/in.mp4' >in.mp4; sed 's|in folder/in.mp4|in.mp4|' "$3" >plan""",
     "not the source that was planned"),
], ids=["version", "source"])
def test_a_worker_that_differs_is_refused(job, cluster, change, reason):
    done = job.run(cluster, job.rig(f"{change}; set -- --plan plan --task $task"), *SILENT, "--plan-tasks", 1, status=2)
    assert re.search(f"error: task 1 was refused on .*{reason}", done.stderr)
    assert len(job.tries()[1]) == 1 and not job.output.exists() and not job.litter()


def test_a_worker_that_is_missing_is_named(job, cluster):
    done = job.run(cluster, "--cluster-worker=no-such-downshift", *SILENT, "--plan-tasks", 1, status=3)
    assert re.search("error: task 1 failed 3 times: .*no-such-downshift.*not found", done.stderr)


@pytest.mark.parametrize("kind, option, reason", [("slurm", "-p nowhere", "sbatch: .*nvalid partition"),
                                                  ("slurm", "--comment", "sbatch"),
                                                  ("parallel", "--nonsense", "parallel: .*nonsense")])
def test_a_schedulers_refusal_is_passed_on(job, kind, cluster, option, reason):
    assert re.search(f"error: .*{reason}", job.run(f"{cluster} {option}", status=3).stderr)
    assert not job.litter() and (kind != "slurm" or slurm_is_idle(job))


def test_missing_programs_are_named(job, tmp_path):
    job.env["PATH"] = tmp_path
    assert re.search("error: Slurm .*not installed", job.run("--cluster=slurm", status=3).stderr)
    assert re.search("error: GNU parallel .*not installed", job.run("--cluster=parallel", status=3).stderr)
    (tmp_path / "parallel").write_text("#!/bin/sh\necho \"parallel: invalid option -- '-'\" >&2; exit 1\n")
    (tmp_path / "parallel").chmod(0o755)
    assert "moreutils" in job.run("--cluster=parallel", status=3).stderr
    assert not job.litter()


@pytest.mark.parametrize("args, reason", [
    (("--cluster=pbs",), '"pbs" is no cluster'),
    (("--cluster=parallel:-S 'a",), "quote is not closed"),
    (("--cluster=parallel:rm",), '"rm" is no option'),
    (("--cluster=slurm:--array=1-2",), "sbatch's --array"),
    (("--cluster=slurm", "--target-size=1MB"), "target size"),
    (("--cluster=slurm", "-i", ".", "-o", "new/"), "not for a folder"),
    (("--cluster=slurm", "-o", os.devnull, "-f", "mkv"), "must be a file"),
    (("--cluster=slurm", "-o", "/dev/stdout", "-f", "mkv"), "another file to each worker"),
    (("--cluster=slurm", "--write-plan=plan"), "does not go with --write-plan"),
    (("--cluster-worker=downshift",), "needs --cluster"),
])
def test_what_cannot_work_is_refused_at_once(job, downshift, args, reason):
    assert reason in downshift("-i", job.source, "-o", job.output, *args, env=job.env, status=2).stderr
    assert not job.litter()


def test_an_output_with_no_folder_is_named(job):
    assert "/no/out.mp4: its folder does not exist" in job.run("--cluster=slurm", "-o", "no/out.mp4", status=3).stderr


def test_a_queues_options_need_trust_and_meet_no_shell(job, local, downshift):
    require_gnu_parallel()
    setting = r"""parallel:--joblog "$(touch made) "'*;'\ \"log"""
    queue = job.run("--cluster", setting, "-e", "copy", "--plan-tasks", 2, "--dry-run").stdout
    own = json.loads(queue)[0]["Job"]["Downshift"]
    assert (own["Cluster"], own["PlanTasks"]) == (setting, 2)
    (job.place / "queue").write_text(queue)
    job.args = ["--queue-import-file", job.place / "queue"]
    assert "add --trust-queue" in job.run(status=2).stderr
    job.run("--trust-queue")
    (job.home / '$(touch made) *; "log').unlink()
    job.check(local("-e", "copy"))

    own = json.loads(job.run("--cluster=slurm", "--dry-run").stdout)[0]["Job"]["Downshift"]
    assert (own["Cluster"], own["PlanTasks"]) == ("slurm", 2)


def test_a_preset_has_no_cluster(job, downshift):
    downshift("--cluster=parallel:-j 7", "--preset-export", "Mine", "--preset-export-file", "mine.json")
    text = (job.place / "mine.json").read_text()
    assert "-j 7" not in text
    presets = json.loads(text)
    presets["PresetList"][0]["DownshiftCluster"] = "parallel:-j 7"
    (job.place / "mine.json").write_text(json.dumps(presets))
    assert "-j 7" not in job.run("--preset-import-file", job.place / "mine.json", "-Z", "Mine", "--dry-run").stdout


def test_the_library_finds_its_worker(job, local, monkeypatch):
    require_gnu_parallel()
    monkeypatch.setenv("PARALLEL_HOME", job.env["PARALLEL_HOME"])
    [entry] = json.loads(job.run("-i", job.source, *SILENT, "--cluster=parallel", "--plan-tasks=1", "--dry-run").stdout)
    with library.Source(job.source) as title, library.logged() as lines:
        title.encode(entry["Job"], job.output)
        assert any("GNU parallel: started" in line for line in lines)
        entry["Job"]["Downshift"]["Cluster"] = "parallel:-j 2"
        with pytest.raises(library.Failure, match="trusted"):
            title.encode(entry["Job"], job.output)
    job.check(local(*SILENT))
