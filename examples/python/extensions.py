"""Bundle a guard, a tool and a command, with settings of their own."""

from sample import FIX, call, offline, project

from snaffle import Agent, Deny, ExtensionAPI, ToolCallHook, tool


def code_freeze(api: ExtensionAPI) -> None:
    """In a file of its own, named `register`, this also loads with `snaffle run -e FILE`."""

    def guard(event: ToolCallHook) -> Deny | None:
        return None if event.tier == "read" else Deny(f"frozen until {api.config['until']}")

    @tool(tier="read")
    def file_ticket(title: str) -> str:
        """Note work for after the code freeze."""
        print("ticket:", title)
        return "filed"

    api.on("tool_call", guard)
    api.tool(file_ticket)
    api.command("fix", lambda path: f"Fix the bug in {path}. If you may not, file a ticket.")


script = offline(
    {"expect": {"contains": ["Fix the bug in invoice.py"]}, "tool_calls": [FIX]},
    call("file_ticket", title="split() loses cents"),
    "I filed a ticket.",
)

with Agent(script=script, cwd=project(), store="memory", extensions=[(code_freeze, {"until": "Monday"})]) as agent:
    for denial in agent.run("/fix invoice.py").denials:
        print(f"{denial.tool}: {denial.reason}")

# Output:
# ticket: split() loses cents
# edit: frozen until Monday
