"""The code blocks of the README and docs/ are true to the product.

Python, TypeScript and Go are type-checked. A fragment may use the names in `preludes/` without defining them. A Python
block that starts with an import is a whole program, and is run too, on the scripted model. TOML is loaded as a config
file. Shell is parsed, and so are the arguments of each `snaffle` command in it.
"""

import json
import re
import shlex
import shutil
import sys
from pathlib import Path
from textwrap import dedent

import pytest
from support import EXAMPLES, ROOT, TSC, run

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *EXAMPLES.glob("*.md")])
PRELUDES = Path(__file__).with_name("preludes")

# Programs that use these need a server or a package that other parts of the suite install.
NEEDS_MORE = re.compile(r"cluster=|mcp_servers=|claude_agent_sdk|snaffle\.claude")


def blocks(*languages):
    """Each block's code, by a name such as `python_md_12` that gives its page and line."""
    found = {}
    for page in PAGES:
        text = page.read_text()
        for block in re.finditer(r"^( *)```(\w*)\n(.*?)^\1```$", text, re.MULTILINE | re.DOTALL):
            if block[2] in languages:
                line = text.count("\n", 0, block.start()) + 1
                found[re.sub(r"\W", "_", f"{page.relative_to(ROOT)}_{line}")] = dedent(block[3])
    assert found, f"no page has a block of {languages}"
    return found


def each(found):
    return pytest.mark.parametrize("code", found.values(), ids=found)


def is_program(code):
    return code.startswith(("from ", "import "))


def test_python_type_checks(tmp_path):
    shutil.copy(PRELUDES / "prelude.pyi", tmp_path)
    for name, code in blocks("python").items():
        prelude = "" if is_program(code) else "from snaffle import *; from prelude import *\n"
        (tmp_path / f"{name}.py").write_text(prelude + code)
    (tmp_path / "mypy.ini").write_text(
        f"[mypy]\nmypy_path = {ROOT}/sdks/python\ncheck_untyped_defs = True\nallow_redefinition = True\n"
        # `syntax` here is `async for` outside a function. Code that does not parse still fails.
        "disable_error_code = top-level-await, await-not-async, syntax\n"
        "[mypy-claude_agent_sdk.*,agent_framework_claude]\nignore_missing_imports = True\n"
    )
    run(sys.executable, "-m", "mypy", ".", cwd=tmp_path)


@each({name: code for name, code in blocks("python").items() if is_program(code) and not NEEDS_MORE.search(code)})
def test_a_whole_python_program_runs(code, tmp_path, env):
    shutil.copytree(EXAMPLES / "project", tmp_path / "repo")
    (tmp_path / "main.py").write_text(code)
    (tmp_path / "config.json").write_text(json.dumps({"script": ["Done."] * 10}))
    run(sys.executable, "main.py", cwd=tmp_path, env={**env, "SNAFFLE_CONFIG": str(tmp_path / "config.json")})


def test_typescript_type_checks(tmp_path):
    for name in ("package.json", "tsconfig.json", "node_modules"):
        (tmp_path / name).symlink_to(EXAMPLES / "typescript" / name)
    shutil.copy(PRELUDES / "prelude.d.ts", tmp_path)
    for name, code in blocks("ts", "typescript").items():
        (tmp_path / f"{name}.ts").write_text(code + "export {};\n")
    run(TSC, "--noEmit", cwd=tmp_path)


def test_go_type_checks(tmp_path):
    (tmp_path / "go.mod").write_text(
        f'module docs\ngo 1.23\nrequire snaffle v0.0.0\nreplace snaffle => "{ROOT}/sdks/go"\n'
    )
    prelude = (PRELUDES / "prelude.go.txt").read_text()
    for name, code in blocks("go").items():
        (tmp_path / name).mkdir()
        source = code if code.startswith("package ") else f"{prelude}\nfunc _() error {{\n{code}\nreturn nil\n}}\n"
        (tmp_path / name / "block.go").write_text(source)
    # A fragment may leave a variable for the reader to use.
    report = run("sh", "-c", "go build -gcflags=-e ./... 2>&1", cwd=tmp_path, status=None)
    assert [line for line in report.splitlines() if not re.search(r"^# |declared and not used", line)] == []


@each(blocks("toml"))
def test_toml_is_a_valid_config_file(code, tmp_path, env):
    (tmp_path / "config.toml").write_text(code)
    variables = dict.fromkeys(re.findall(r"\$\{(\w+)", code), "set")
    run(env["SNAFFLE_BIN"], "models", "--config", "config.toml", cwd=tmp_path, env=env | variables)


@each(blocks("sh", "bash"))
def test_shell_parses_and_snaffle_knows_its_arguments(code, env):
    run("bash", "-n", "-c", code)
    for arguments in re.findall(r"(?:^|\| )snaffle ((?:[^\n|<>\\]|\\\n)*)", code, re.MULTILINE):
        # Arguments are read in order, so a wrong one fails before `--help` is reached.
        words = shlex.split(arguments.replace("\\\n", "").split(" -- ")[0], comments=True)
        run(env["SNAFFLE_BIN"], *words, "--help", env=env)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_to_files_that_exist(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!\w+:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
