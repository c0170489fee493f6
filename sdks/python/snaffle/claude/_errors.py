"""The exceptions of claude-agent-sdk."""

from typing import Any


class ClaudeSDKError(Exception):
    """The base of them all."""


class CLIConnectionError(ClaudeSDKError):
    """The runtime did not start, or is no longer there."""


class CLINotFoundError(CLIConnectionError):
    """There is no binary to start."""

    def __init__(self, message: str = "cannot find the snaffle binary", cli_path: str | None = None) -> None:
        super().__init__(f"{message}: {cli_path}" if cli_path else message)


class ProcessError(ClaudeSDKError):
    """The runtime exited with a failure."""

    def __init__(self, message: str, exit_code: int | None = None, stderr: str | None = None) -> None:
        status = "" if exit_code is None else f" (exit code: {exit_code})"
        super().__init__(message + status + (f"\n{stderr}" if stderr else ""))
        self.exit_code = exit_code
        self.stderr = stderr


class ResultError(ProcessError):
    """The runtime exited after a result that was an error. `data` is that result."""

    def __init__(self, message: str, data: dict[str, Any] | None = None, exit_code: int | None = None) -> None:
        super().__init__(message, exit_code)
        self.data = data or {}
        errors = self.data.get("errors") or []
        self.errors: list[str] = [errors] if isinstance(errors, str) else [str(error).strip() for error in errors]
        self.subtype: str | None = self.data.get("subtype")
        self.result: str | None = self.data.get("result")
        self.api_error_status: int | None = self.data.get("api_error_status")
        self.terminal_reason: str | None = self.data.get("terminal_reason")
        self.session_id: str | None = self.data.get("session_id")


class CLIJSONDecodeError(ClaudeSDKError):
    """The runtime wrote a line that cannot be read."""

    def __init__(self, line: str, original_error: Exception) -> None:
        super().__init__(f"cannot read the line {line[:100]!r}: {original_error}")
        self.line = line
        self.original_error = original_error


class MessageParseError(ClaudeSDKError):
    """A message lacks a field that its type needs."""

    def __init__(self, message: str, data: dict[str, Any] | None = None) -> None:
        super().__init__(message)
        self.data = data
