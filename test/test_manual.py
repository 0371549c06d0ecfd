"""What is made from the table of options: the parser's grammar, the manual page and the completions."""

import re
import shutil

import pytest

from support import programs

COMPLETIONS = programs.BUILD / "completions"


def flags_in(text):
    return set(re.findall(r"--[a-zA-Z][\w-]*\w", text))


def complete(*words):
    """What bash offers for the last of the words, which are split as readline splits them."""
    script = 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _downshift "$1" "${@: -1}" "${@: -2:1}"; ' \
             'printf "%s\\n" "${COMPREPLY[@]}"'
    offers = programs.run("bash", "-c", script, COMPLETIONS / "downshift.bash", programs.DOWNSHIFT, *words).stdout
    return offers.strip().splitlines()


@pytest.mark.skipif(not shutil.which("HandBrakeCLI"), reason="HandBrakeCLI is not installed")
def test_every_flag_of_handbrakecli_is_known(downshift):
    theirs = flags_in(programs.run("HandBrakeCLI", "--help").stdout)
    assert len(theirs) > 100
    assert theirs - flags_in(downshift("--help").stdout) == set()


@pytest.mark.parametrize("prefix, flag", [("--sc", "--scan"), ("--keep", "--keep-display-aspect"),
                                          ("--scal", "--scaler"), ("--no-me", "--no-metadata")])
def test_a_prefix_goes_to_handbrakes_own_flags_first(downshift, prefix, flag):
    assert re.match(f"error: {flag}[ :]", downshift(f"{prefix}=x", status=2).stderr)


def test_the_manual_page_is_clean_and_has_every_flag(downshift):
    if not shutil.which("man"):
        pytest.skip("man is not installed")
    page = programs.run("man", "--warnings", "-l", programs.BUILD / "downshift.1", env={"MANWIDTH": 2000})
    assert not page.stderr
    assert flags_in(downshift("--help").stdout) <= flags_in(page.stdout)


@pytest.mark.parametrize("words, expected", [
    (["--uns"], ["--unsharp", "--unsharp-tune"]),
    (["--unsharp", "--no-uns"], ["--no-unsharp"]),
    (["--unsharp", "=", "str"], ["strong", "stronger"]),
    (["--bwdif", "="], ["default", "bob"]),
    (["-E", "copy,fl"], ["copy,flac16", "copy,flac24"]),
    (["-Z", "Fast\\ 7"], ["Fast\\ 720p30"]),
    (["-q", ""], []),
])
def test_bash_completes(words, expected):
    assert complete(*words) == expected


def test_every_value_that_the_help_offers_is_accepted(downshift):
    script = (COMPLETIONS / "downshift.bash").read_text()
    offers = re.findall(r"^    (--[\w-]+=).*\) _downshift_words '(.*)'", script, re.MULTILINE)
    assert len(offers) > 20
    for flag, values in offers:
        filter_flag = [flag.replace("-tune=", "")] if flag.endswith("-tune=") else []
        for value in values.split():
            encoder = ["-e", "VP9", "-E", "opus"] if value == "av_webm" else ["-f", "mkv"]
            assert "no source" in downshift(*encoder, *filter_flag, flag + value, status=2).stderr


@pytest.mark.parametrize("shell, name", [("zsh", "_downshift"), ("fish", "downshift.fish")])
def test_the_other_shells_parse_their_completions(shell, name):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    assert not programs.run(shell, "-n", COMPLETIONS / name).stderr
