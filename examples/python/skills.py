"""Instructions from files: AGENTS.md is always sent, and a skill is loaded when the model wants it."""

from sample import call, offline, project

from snaffle import Agent

workspace = project()
(workspace / "AGENTS.md").write_text("Amounts are whole cents.\n")
skill = workspace / ".agents/skills/changelog"
skill.mkdir(parents=True)
(skill / "SKILL.md").write_text(
    "---\nname: changelog\ndescription: How to write a changelog entry\n---\nOne line, which starts with `Fixed:`.\n"
)

script = offline(
    {"expect": {"system_contains": ["whole cents", "changelog"]}, "tool_calls": [call("skill", skill="changelog")]},
    {"expect": {"contains": ["One line"]}, "text": "Fixed: split() no longer loses cents."},
)

with Agent(script=script, cwd=workspace, store="memory", skills=["changelog"]) as agent:
    print(agent.run("Word a changelog entry for the lost cents.").text)

# Output:
# Fixed: split() no longer loses cents.
