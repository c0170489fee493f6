"""Each way to install works outside the checkout: the installed package fixes the sample project's failing test.

The builds use the dev profile and the checkout's build folder. To try finished packages, name their folder in
SNAFFLE_DIST.
"""

import os
import re
import shutil
import sys
from pathlib import Path

import pytest
from support import EXAMPLES, ROOT, TSC, commit, run, stated_output

BUILD = 1200
pytestmark = pytest.mark.timeout(2 * BUILD)

TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).absolute()
VERSION = re.search(r'^version = "(.*)"', (ROOT / "Cargo.toml").read_text(), re.MULTILINE)[1]


def pythons():
    """The oldest and the newest supported Python on PATH or in pyenv."""
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    found = {sys.version_info.minor: sys.executable}
    for folder in [*map(Path, os.get_exec_path()), *pyenv.glob("versions/*/bin")]:
        for path in folder.glob("python3.[1-9][0-9]"):
            if run(path, "-c", "import ensurepip; print('works')", status=None):
                found[int(path.suffix[1:])] = path
    return {f"3.{minor}": found[minor] for minor in (min(found), max(found))}


PYTHONS = pythons()


@pytest.fixture(scope="module")
def repository():
    """A git repository of the checkout's files as they are now. Cargo caches a clone by URL, so its place is fixed."""
    folder = TARGET / "tmp/repository"
    shutil.rmtree(folder, ignore_errors=True)
    for name in run("git", "ls-files", "-coz", "--exclude-standard", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    commit(folder)
    return folder


@pytest.fixture(scope="module")
def dist(tmp_path_factory):
    if finished := os.environ.get("SNAFFLE_DIST"):
        return Path(finished).absolute()
    folder = tmp_path_factory.mktemp("dist")
    run(os.environ["SNAFFLE_XTASK"], "dist", "--dev", "--no-cluster", "--out", folder, timeout=BUILD)
    return folder


@pytest.fixture
def outside(tmp_path):
    """A copy of the examples, with no way back to the checkout."""
    return shutil.copytree(EXAMPLES, tmp_path / "examples", ignore=shutil.ignore_patterns("node_modules", "dist"))


def check_pip(python, requirement, outside, bare):
    venv = outside / "venv"
    run(python, "-m", "venv", venv)
    build = {**os.environ, "CARGO_TARGET_DIR": str(TARGET), "MATURIN_PEP517_ARGS": "--profile dev"}
    run(venv / "bin/pip", "install", "--no-cache-dir", requirement, env=build, timeout=BUILD)

    fix = outside / "python/fix.py"
    assert run(venv / "bin/python", fix, cwd=outside, env=bare) == stated_output(fix)
    which = "import snaffle; info = snaffle.runtime_info(); print(info.path, info.version, snaffle.__version__)"
    assert run(venv / "bin/python", "-c", which, cwd=outside, env=bare) == f"{venv}/bin/snaffle {VERSION} {VERSION}\n"


# This comes first: pip's clone is newer than the checkout, so `dist` then finds its crates built.
def test_pip_from_git(repository, outside, bare):
    check_pip(sys.executable, f"git+{repository.as_uri()}", outside, bare)


@pytest.mark.parametrize("python", PYTHONS.values(), ids=PYTHONS)
def test_wheel(python, dist, outside, bare):
    [wheel] = dist.glob("*.whl")
    check_pip(python, wheel, outside, bare)


def test_npm_tarballs(dist, outside, bare):
    app = outside / "typescript"
    (app / "package.json").write_text('{"type": "module"}')
    (app / "package-lock.json").unlink()
    run("npm", "install", "--offline", "--no-audit", "--no-fund", *dist.glob("*.tgz"), cwd=app)

    (app / "tsconfig.json").write_text(
        (app / "tsconfig.json").read_text().replace('"include": ["*.ts"]', '"files": ["fix.ts"]')
    )
    run(TSC, "--typeRoots", EXAMPLES / "typescript/node_modules/@types", cwd=app)
    assert run("node", "dist/fix.js", cwd=app, env=bare) == stated_output(app / "fix.ts")
    which = "import('snaffle').then((sdk) => sdk.runtimeInfo()).then((info) => console.log(info.path, info.version))"
    path, version = run("node", "-e", which, cwd=app, env=bare).split()
    assert (Path(path).parents[2], version) == (app / "node_modules", VERSION)


def test_go_module_with_the_binary_beside_the_program(repository, dist, outside, bare):
    app = outside / "go"
    sdk = shutil.copytree(repository / "sdks/go", outside / "sdk")
    (app / "go.mod").unlink()
    run("go", "mod", "init", "examples", cwd=app)
    run("go", "mod", "edit", "-require", "snaffle@v0.0.0", "-replace", f"snaffle={sdk}", cwd=app)
    run("go", "build", "-o", "bin/", "./fix", cwd=app)
    shutil.copy(dist / "snaffle", app / "bin")
    assert run(app / "bin/fix", cwd=app, env=bare) == stated_output(app / "fix/main.go")


def test_cargo_install_from_git(repository, outside, bare):
    install = ["cargo", "install", "--locked", "--git", repository.as_uri(), "snaffle"]
    run(*install, "--debug", "--target-dir", TARGET, "--root", outside, cwd=outside, timeout=BUILD)

    script = (ROOT / "xtask/demo/script.json").read_text()
    fix = ["run", "--allow", "bash(python3 -m unittest*)", "--script", script, "Fix the tests."]
    run(outside / "bin/snaffle", *fix, cwd=outside / "project", env=bare)
    run(sys.executable, "-m", "unittest", cwd=outside / "project")
