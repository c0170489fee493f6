"""Each example prints what its last comment says, and turns to a real model when one is named."""

import os
import sys

import pytest
from support import EXAMPLES, ROOT, TSC, run, stated_output

SOURCES = [
    path
    for pattern in ("python/*.py", "typescript/*.ts", "go/*/main.go", "rust/src/main.rs")
    for path in sorted(EXAMPLES.glob(pattern))
    if not path.name.startswith(("sample.", "test_"))
]
each_example = pytest.mark.parametrize("source", SOURCES, ids=lambda path: str(path.relative_to(EXAMPLES)))


@pytest.fixture(scope="module")
def start(tmp_path_factory):
    """Compiles the examples, and gives a function that runs one."""
    built = tmp_path_factory.mktemp("go")
    run(TSC, cwd=EXAMPLES / "typescript")
    run("go", "build", "-o", built, "./...", cwd=EXAMPLES / "go")

    def start(source, **options):
        command = {
            ".py": [sys.executable, source],
            ".ts": ["node", f"dist/{source.stem}.js"],
            ".go": [built / source.parent.name],
            ".rs": [os.environ["SNAFFLE_EXAMPLE"]],
        }[source.suffix]
        return run(*command, cwd=EXAMPLES / source.relative_to(EXAMPLES).parts[0], **options)

    return start


@each_example
def test_it_prints_what_it_says_and_calls_nobody(source, start, env, provider):
    assert start(source, env=env) == stated_output(source)
    assert provider.paths == []


@each_example
def test_naming_a_model_sets_the_script_aside(source, start, env, provider):
    start(source, env={**env, "SNAFFLE_MODEL": "claude-opus-5", "ANTHROPIC_API_KEY": "dummy"}, status=None)
    assert set(provider.paths) == {"/v1/messages"}


def test_the_examples_own_tests_pass(env):
    run(sys.executable, "-m", "pytest", "-p", "no:cacheprovider", EXAMPLES / "python", env=env)


def test_the_python_examples_are_strictly_typed():
    typed = [*EXAMPLES.glob("apps/*.py"), *(path for path in SOURCES if path.suffix == ".py")]
    run(sys.executable, "-m", "mypy", *typed, cwd=ROOT)


def test_the_index_leaves_no_example_out():
    index = (EXAMPLES / "README.md").read_text()
    paths = [path.relative_to(EXAMPLES) for path in [*SOURCES, *EXAMPLES.glob("apps/*.py")]]
    assert [path for path in paths if f"({path})" not in index] == []
