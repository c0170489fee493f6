"""Talk to a session while it works: steer it, queue behind it, or interrupt it."""

import threading

from sample import call, offline

from snaffle import Agent, RunEnded, Session, SessionBusy, ToolContext, ToolStarted, tool

finish = threading.Event()


@tool(tier="read")
def build(context: ToolContext) -> str:
    """Build the release. This takes a while."""
    while not (finish.is_set() or context.cancelled):
        context.wait(0.01)
    return "built"


def start(session: Session, prompt: str) -> None:
    """Submits a prompt, and returns once its tool is running."""
    events = session.subscribe()
    session.submit(prompt)
    for event in events:
        if isinstance(event, ToolStarted | RunEnded):
            return


script = offline(call("build"), call("build"), {"expect": {"contains": ["French"]}, "text": "C'est fait."}, "Bye.")

with Agent(script=script, tools=[build], store="memory") as agent:
    session = agent.session()
    start(session, "Build the release.")
    print("interrupted:", session.interrupt())

    start(session, "Build it again.")
    session.steer("Report in French.")  # Joins this run, after the tool.
    session.submit("Say goodbye.")  # Waits for a run of its own.
    try:
        session.submit("Now or never.", strategy="reject")
    except SessionBusy:
        print("busy")
    finish.set()
    session.wait()
    print([message.text for message in session.messages() if message.role == "assistant" and message.text])

# Output:
# interrupted: True
# busy
# ["C'est fait.", 'Bye.']
