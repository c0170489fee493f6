"""Keep options in a file, and change some of them for one tenant."""

from sample import offline, project

from snaffle import Agent

workspace = project()
config = workspace / "snaffle.toml"
config.write_text('tools = ["read", "grep"]\nappend_system_prompt = "Answer in one word."\nstore = "memory"\n')

script = offline(
    {"expect": {"tools": ["read", "grep"], "system_contains": ["one word"]}, "text": "Python."},
    {"expect": {"tools": ["read", "grep"], "system_contains": ["German"]}, "text": "Es ist Python."},
)

with Agent(script=script, cwd=workspace, config=config) as agent:
    print(agent.run("What language is invoice.py in?").text)
    tenant = agent.with_options(append_system_prompt="Answer in German.")  # It shares the process.
    print(tenant.run("What language is invoice.py in?").text)

# Output:
# Python.
# Es ist Python.
