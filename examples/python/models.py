"""Look through the catalogue and the logins, and change the model in the middle of a session."""

import os

from sample import offline

from snaffle import Agent

with Agent(script=offline("Cache the lookups.", "A cache can go stale."), tools=[], store="memory") as agent:
    opus = next(model for model in agent.models() if model.id == "claude-opus-5")
    print(opus.provider, "has a price:", opus.price is not None)

    # To log in, show the user `agent.login_challenge(id).auth_url`, and call `complete_login`.
    print("can sign in with ChatGPT:", any(login.id == "codex" for login in agent.login_providers()))

    session = agent.session()
    print(session.run("How can a slow page be made faster? One line.").text)
    # Any model of any provider can take over, with the whole history. A script outranks the model.
    session.set_model(os.environ.get("SECOND_MODEL") or os.environ.get("SNAFFLE_MODEL") or "gpt-5.6-terra")
    print(session.run("Find a flaw in that. One line.").text)

# Output:
# anthropic has a price: True
# can sign in with ChatGPT: True
# Cache the lookups.
# A cache can go stale.
