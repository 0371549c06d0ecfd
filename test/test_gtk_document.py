"""The desktop front-end's document and its list of sources."""

import pytest

from support.programs import BUILD, run


@pytest.mark.skipif(not (BUILD / "downshift-gtk").exists(), reason="the desktop front-end is not built")
def test_document(tmp_path):
    run(BUILD / "test" / "gtk" / "document", cwd=tmp_path)
