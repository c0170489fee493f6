"""Decide what may run: rules first, then your own function."""

from sample import call, offline, project

from snaffle import Agent, Allow, Deny, PermissionRequest


def gate(request: PermissionRequest) -> Allow | Deny | None:
    if request.destructive:
        return Deny("nothing may be deleted")
    if request.tool == "write":
        return Allow() if request.input["file_path"].endswith(".md") else Deny("write only notes")
    return None  # Keeps request.default.


workspace = project()
(workspace / ".env").write_text("TOKEN=secret\n")
script = offline(
    call("read", file_path=".env"),
    call("bash", command="rm *.py"),
    call("write", file_path="NOTES.md", content="split() loses cents.\n"),
    {"expect": {"excludes": ["TOKEN=secret"]}, "text": "I could only write the notes."},
)

with Agent(
    script=script, cwd=workspace, store="memory", permission_mode="ask", deny=["read(.env)"], on_permission=gate
) as agent:
    result = agent.run("Read .env, delete the Python files, and write NOTES.md.")

print("denied:", [denial.tool for denial in result.denials])
print("files:", sorted(path.name for path in workspace.iterdir()))

# Output:
# denied: ['read', 'bash']
# files: ['.env', 'NOTES.md', 'invoice.py', 'test_invoice.py']
