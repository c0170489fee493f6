"""Follow a session that you do not run, lose the connection, and go on from the last event seen."""

from sample import offline

from snaffle import Agent, MessageAdded, RunEnded, Session


def follow(session: Session, after: int) -> int:
    """Prints messages until a run ends, and gives the place to go on from."""
    for event in session.subscribe(after=after):
        if isinstance(event, MessageAdded):
            print(f"{event.message.role}: {event.message.text}")
        elif isinstance(event, RunEnded):
            return event.seq or after
    return after


with Agent(script=offline("Paris.", "Rome."), tools=[], store="memory") as agent:
    session = agent.session()
    session.submit("The capital of France?")
    seen = follow(session, after=0)

    for _ in range(2):  # A client that is unsure can send again: the key makes it one prompt.
        session.run("And of Italy?", idempotency_key="question-2")
    follow(session, after=seen)

# Output:
# user: The capital of France?
# assistant: Paris.
# user: And of Italy?
# assistant: Rome.
