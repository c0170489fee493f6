"""A code-review step for CI. It prints GitHub annotations, and exits with 1 if one of them should block the merge.

Usage, in a checkout: review.py BASE
"""

import os
import subprocess
import sys
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from snaffle import Agent, SnaffleError

PROMPT = "Review this diff for bugs. Read the code around a change before you report it. Leave style alone.\n\n"


@dataclass
class Finding:
    file: Annotated[str, "From the root of the repository."]
    line: Annotated[int, "In the new version of the file."]
    severity: Annotated[Literal["error", "warning"], "An error blocks the merge."]
    message: str


@dataclass
class Review:
    summary: str
    findings: list[Finding]


def scripted_review() -> list[Any] | None:
    """Stands in for the model, unless SNAFFLE_MODEL names one."""
    finding = {"file": "invoice.py", "line": 6, "severity": "error", "message": "The remainder is lost.\nUse divmod."}
    script = [
        {"name": "read", "input": {"file_path": "invoice.py"}},
        {"name": "StructuredOutput", "input": {"summary": "One bug.", "findings": [finding]}},
    ]
    return None if os.environ.get("SNAFFLE_MODEL") else script


def review(diff: str) -> Review:
    # The change may be a stranger's, so the agent can only read, and the checkout's config and rules are ignored.
    with Agent(script=scripted_review(), tools=["read", "grep", "find"], config=False, store="memory") as agent:
        output: Review = agent.run(PROMPT + diff, output_schema=Review, max_budget_usd=2).output
    return output


def command(name: str, message: str, **properties: object) -> str:
    """A workflow command. Escaping keeps the model's text from starting another."""
    in_message = {"%": "%25", "\r": "%0D", "\n": "%0A"}
    in_property = str.maketrans({**in_message, ":": "%3A", ",": "%2C"})
    fields = ",".join(f"{key}={str(value).translate(in_property)}" for key, value in properties.items())
    return f"::{name} {fields}::{message.translate(str.maketrans(in_message))}"


def main(base: str) -> int:
    git = ["git", "diff", "--end-of-options", f"{base}...HEAD"]
    diff = subprocess.run(git, stdout=subprocess.PIPE, check=True).stdout.decode(errors="replace")
    if not diff:
        print("Nothing changed.")
        return 0
    try:
        result = review(diff)
    except SnaffleError as error:
        print(command("error", str(error), title="The review did not finish"))
        return 2
    for finding in result.findings:
        print(command(finding.severity, finding.message, file=finding.file, line=finding.line))
    print(command("notice", result.summary, title="Review"))
    return int(any(finding.severity == "error" for finding in result.findings))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]) if len(sys.argv) == 2 else __doc__)
