"""Undo a run: the conversation goes back, and so do the files."""

from pathlib import Path

from sample import call, offline, project

from snaffle import Agent

workspace = project()
script = offline(call("bash", command="mv invoice.py bill.py"), "Renamed.")

with Agent(script=script, cwd=workspace, store="memory", allow=["bash(mv *)"]) as agent:
    session = agent.session()
    session.run("Rename invoice.py to bill.py.")
    print(sorted(path.name for path in workspace.glob("*.py")))

    changed = session.rollback(session.messages()[0], before=True, files=True)
    print(sorted(path.name for path in workspace.glob("*.py")))
    print("put back:", sorted(Path(path).name for path in changed))
    print("messages:", len(session.messages()), "of", len(session.tree()))

# Output:
# ['bill.py', 'test_invoice.py']
# ['invoice.py', 'test_invoice.py']
# put back: ['bill.py', 'invoice.py']
# messages: 0 of 4
