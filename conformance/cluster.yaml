# The cases that cannot apply to a cluster. runtime/cluster/tests covers what a cluster does in their place.

- why: It needs a memory store or the program's own. A cluster's store is PostgreSQL.
  cases:
    - "* [host]"
    - "* [memory]"
    - "inbox: whoever has seen a run end can have the session, though its writer is slow to let go"
    - "plans: an approval that the store cut short can be given again"
    - "recovery: a memory store writes no session to disk and is gone with its process"
    - "recovery: the store contract catches a store that loses entries"
    - "recovery: a prompt that the store refuses gets no receipt and never runs"
    - "recovery: a prompt with a receipt outlives a store that refuses its run's start"
    - "recovery: a call whose start cannot be stored does not run"
    - "recovery: a store that fails for good ends the run, and the session goes on when it is back"

- why: It reads or edits the session's file.
  cases:
    - "catalogue: deleting ends the run and leaves nothing of the session"
    - "catalogue: the log is private and holds no key"
    - "credentials: a key is in no file, result or error, even when the service repeats it"
    - "inbox: a queued run has only its own messages, usage and events"
    - "inbox: cancelling a queued run withdraws it and leaves the active one"
    - "recovery: a torn last line is dropped"
    - "recovery: a log that cannot be read is named and left as it is*"
    - "recovery: a damaged log can still be deleted"
    - "run: a session goes on in another process"
    - "subagents: a rollback undoes a subagent's changes, and a delete takes its session"
    - "tree: a session from another day keeps that day's system prompt"

- why: It expects work to stop with the client's process. In a cluster it goes on.
  cases:
    - "compaction: an interrupt or a crash during the summary changes nothing"
    - "mcp: a server dies with a program that is killed"
    - "processes: the whole tree dies with a host that is killed*"
    - "processes: an MCP server that ignores its closed input dies with the host"
    - "processes: when the runtime is killed its commands die, waiting calls fail, and the next call starts anew"
    - "processes: closing the agent from elsewhere ends its run and its commands"
    - "processes: closing the agent does not wait for a tool that never returns"
    - "recovery: wait goes on after a crash in a call, which is not run again"
    - "recovery: a new prompt after a crash ends the open run first"
    - "recovery: a runtime whose program is killed ends the run, and keeps the queue"
    - "recovery: queued prompts run in order at the next submit, with their options, and not on opening"
    - "recovery: a submit that is repeated after a crash gets its run going"
    - "recovery: a process that waits takes over when the writer dies"
    - "recovery: a guard that was given to one call is not lost in a crash"
    - "subagents: after a crash a subagent goes on from its last step"
    - "tree: what a command did before a crash goes back too"

- why: It expects a second process to be locked out, or to see only stored events. In a cluster all clients are equal.
  cases:
    - "inbox: a second process is told that the session is busy, can read and wait, and then has its turn*"
    - "subscribe: another process sees the stored events as they come*"

- why: It expects work in the client's own folder. A worker has a copy, without .git, that is stored with each result.
  cases:
    - "builtin_tools: an agent with no options fixes a real bug"
    - "builtin_tools: a relative cwd is the caller's, and add_dirs widens it"
    - "checkout: a local session has nothing to check out"
    - "context: a stranger's config starts no program until it is passed as config"
    - "mcp: a slow server is waited for"
    - "tree: another process can put the files back, and git's state is untouched"
    - "tree: a rollback that would overwrite the user's edit names the file and changes nothing"

- why: It logs in or saves a setting. Those belong to the workers' machines.
  cases:
    - "credentials: a pasted key is stored privately, used, and forgotten at logout"
    - "credentials: a login that cannot be used is listed with its reason, and refused"
    - "credentials: OpenRouter's code is exchanged with its verifier"
    - "credentials: a ChatGPT sign-in refuses an address from another attempt"
    - "mcp: an added server is connected now, and saved for later agents"
    - "mcp: a server that is only saved is not started, and its file is private"

- why: A cluster refuses the strategy `fork`, whose two runs would share one folder.
  cases:
    - "inbox: on an idle session every strategy just runs [fork]"
    - "inbox: fork runs beside*"
