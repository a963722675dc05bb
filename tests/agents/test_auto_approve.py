"""With its own permission rules on, Claude Code prompts for these reads. Under `auto-approve` it does not."""

import pytest

from scratch import Scratch

READS = r"""
awk '{ print $1 }' README.md
awk -F= 'NR == 1 { print $2 }' src/web/page.py
git log --oneline | awk '{ print $2 }'
sed -n '/TITLE/p' src/web/page.py
sed -n '1p;3,$p' README.md
sed -e 's/Shop/Store/' -e '/^$/d' README.md
cd src && git status --short
cd src && git log --oneline -3
(cd src/web && cat page.py)
git -C src status
git -C src/api log --format='%h %s'
git --no-pager log -1 --stat
git --no-pager diff HEAD
git ls-tree -r --name-only HEAD
git check-ignore -v src/local.db
git show-ref --heads
git symbolic-ref --short HEAD
git diff-tree -r --root HEAD
git cherry HEAD
cksum README.md
sha512sum README.md
/usr/bin/grep -rn TITLE src
/bin/ls src
sort src/*/*.py
jq -R --rawfile a README.md '$a' README.md
cd src && cd web && ls
""".strip().splitlines()


@pytest.mark.agents("claude")
def test_reads_that_it_would_prompt_for_run_with_no_prompt(scratch: Scratch) -> None:
    scratch.commit_files()
    scratch.install("user")
    steps = [{"name": command, "shell": command} for command in [*READS, "touch out/written"]]
    # It would otherwise stay in the folder of the last `cd`.
    env = {"CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR": "1"}

    # With nobody to answer, a prompt is a refusal.
    before = scratch.play(*steps, options=["--no-approve"], env=env)
    scratch.run("tenter", "add", "auto-approve", "--scope", "local")
    after = scratch.play(*steps, options=["--no-approve"], env=env)

    assert [name for name, call in after.calls.items() if call.outcome != "ran"] == ["touch out/written"]
    assert [name for name, call in before.calls.items() if call.outcome != "refused"] == []
    assert len(READS) >= 20
    assert "out/written" not in after.files
