"""`python -m snaffle.extension`, with the test in the runtime's place."""

import json
from pathlib import Path


def test_an_extension_can_print_and_submit_and_ends_with_its_input(python):
    Path("relay.py").write_text(
        "print('not the protocol')\n"
        "def register(api):\n"
        "    api.command('relay', lambda args: api.submit(api.config['to'], args).message_id)\n"
    )
    host = python("import runpy; runpy.run_module('snaffle.extension', run_name='__main__')")

    def exchange(**message):
        print(json.dumps({"jsonrpc": "2.0", **message}), file=host.stdin, flush=True)
        return json.loads(host.stdout.readline())

    loaded = exchange(id=0, method="extension/load", params={"path": "relay.py", "config": {"to": "other"}})
    [command] = loaded["result"]["commands"]
    call = {"callback": command["callback"], "session_id": "s", "args": "hi"}
    submit = exchange(id=1, method="command/expand", params=call)
    assert (submit["method"], submit["params"]) == ("session/submit", {"session_id": "other", "prompt": "hi"})
    answer = exchange(id=submit["id"], result={"session_id": "other", "message_id": "m", "seq": 1})
    assert (answer["id"], answer["result"]) == (1, {"prompt": "m"})
    assert exchange(id=2, method="future/call", params={})["error"]["data"]["code"] == "MethodNotFound"
    host.stdin.close()
    assert host.wait() == 0
