import re
import shutil

import pytest


@pytest.mark.parametrize("page", ["guide.md", "python.md"])
def test_the_examples_run(page, examples, tmp_path, monkeypatch):
    text = (examples.parent / "docs" / page).read_text(encoding="utf-8")
    blocks = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
    assert blocks
    shutil.copytree(examples, tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    exec(compile("\n".join(blocks), page, "exec"), {})
