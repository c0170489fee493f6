"""Keep a conversation on disk; then find it, continue it, fork it and export it from another process."""

from sample import folder, offline

from snaffle import Agent

sessions = folder()  # By default, they go to your state directory.

with Agent(script=offline("Noted."), tools=[], session_dir=sessions, metadata={"user": "u1"}) as agent:
    agent.run("The release is on Friday.")

script = offline("On Friday.", "Then it is on Monday.")
with Agent(script=script, tools=[], session_dir=sessions) as agent:
    [info] = agent.sessions(metadata={"user": "u1"})
    session = agent.session(info.id)
    print(info.title, "/", session.run("When is the release?").text)

    fork = session.fork(at=session.messages()[1])
    fork.run("Suppose that it slips by three days.")
    print("original:", session.messages()[-1].text)
    print("fork:", fork.messages()[-1].text)

    (sessions / "release.html").write_text(session.export("html"), encoding="utf-8")
    fork.delete()
    print("stored:", len(agent.sessions()))

# Output:
# The release is on Friday. / On Friday.
# original: On Friday.
# fork: Then it is on Monday.
# stored: 1
