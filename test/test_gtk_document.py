"""The desktop front-end's document, its list of sources, and what an output may replace."""

import pytest

from support.programs import BUILD, run


@pytest.mark.skipif(not (BUILD / "downshift-gtk").exists(), reason="the desktop front-end is not built")
@pytest.mark.parametrize("name", ["document", "output"])
def test_model(name, tmp_path):
    run(BUILD / "test" / "gtk" / name, cwd=tmp_path)
