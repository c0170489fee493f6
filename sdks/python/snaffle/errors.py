# Code generated from protocol/v1.json by `cargo xtask codegen`. DO NOT EDIT.
"""The errors that the SDK raises."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .types import ProviderErrorKind, RunResult


class SnaffleError(Exception):
    """The base of every error here, and the class of one that only a newer runtime knows."""

    code = "InternalError"
    """The name of its class on the wire."""
    _number = -32603
    kind: ProviderErrorKind | None = None
    """For a `ProviderError`, how the request failed."""
    status: int | None = None
    """For a `ProviderError`, the HTTP status."""
    retry_after: float | None = None
    """For a `ProviderError`, how many seconds the service asked us to wait."""

    def __init__(self, message: str, *, result: RunResult | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.result = result
        """What the run had come to, if this error ended one."""

    def _wire(self) -> dict[str, Any]:
        return {"code": self._number, "message": self.message, "data": {"code": self.code, "message": self.message}}


class ConfigError(SnaffleError):
    """An option, a config file or a credential is wrong or missing."""

    code = "ConfigError"
    _number = -32001


class ProviderError(SnaffleError):
    """The model's service refused or failed the request. `kind` says how."""

    code = "ProviderError"
    _number = -32002


class MaxTurnsExceeded(SnaffleError):
    """The run used up `max_turns`."""

    code = "MaxTurnsExceeded"
    _number = -32003


class BudgetExceeded(SnaffleError):
    """The run used up `max_budget_usd`."""

    code = "BudgetExceeded"
    _number = -32004


class SessionBusy(SnaffleError):
    """A run is active, here or in another process."""

    code = "SessionBusy"
    _number = -32005


class SessionNotFound(SnaffleError):
    """The store has no such session."""

    code = "SessionNotFound"
    _number = -32006


class RuntimeNotFound(SnaffleError):
    """The SDK cannot find the snaffle binary."""

    code = "RuntimeNotFound"
    _number = -32007


class RuntimeExited(SnaffleError):
    """The runtime process ended while a call was waiting."""

    code = "RuntimeExited"
    _number = -32008


class StoreError(SnaffleError):
    """The session could not be read or written."""

    code = "StoreError"
    _number = -32009


class OutputError(SnaffleError):
    """The model gave no output that fits `output_schema`."""

    code = "OutputError"
    _number = -32010


class HookDenied(SnaffleError):
    """A hook vetoed the prompt, the request or the compaction, or failed."""

    code = "HookDenied"
    _number = -32011


class PlanRefused(SnaffleError):
    """The plan is unknown, changed, expired or was never fetched."""

    code = "PlanRefused"
    _number = -32012


class RollbackRefused(SnaffleError):
    """The files cannot be put back, or doing so would overwrite other changes."""

    code = "RollbackRefused"
    _number = -32013


class LimitExceeded(SnaffleError):
    """A stated limit of size, nesting or count was passed."""

    code = "LimitExceeded"
    _number = -32014


class LoginError(SnaffleError):
    """A login could not be started or completed."""

    code = "LoginError"
    _number = -32015


class CallbackError(SnaffleError):
    """The client's tool, guard or store raised an error."""

    code = "CallbackError"
    _number = -32016


class Cancelled(SnaffleError):
    """The request was cancelled."""

    code = "Cancelled"
    _number = -32800


class MethodNotFound(SnaffleError):
    """The other side does not know the method."""

    code = "MethodNotFound"
    _number = -32601


class InvalidRequest(SnaffleError):
    """The message or its parameters are malformed."""

    code = "InvalidRequest"
    _number = -32602


class InternalError(SnaffleError):
    """A fault in the runtime itself."""

    code = "InternalError"
    _number = -32603


_CLASSES = {cls.code: cls for cls in SnaffleError.__subclasses__()}


def from_info(info: dict[str, Any], result: RunResult | None = None) -> SnaffleError:
    """The error that an `ErrorInfo` describes."""
    error = _CLASSES.get(info.get("code", ""), SnaffleError)(info["message"], result=result)
    vars(error).update(info, result=result)
    return error


__all__ = [
    "SnaffleError",
    "ConfigError",
    "ProviderError",
    "MaxTurnsExceeded",
    "BudgetExceeded",
    "SessionBusy",
    "SessionNotFound",
    "RuntimeNotFound",
    "RuntimeExited",
    "StoreError",
    "OutputError",
    "HookDenied",
    "PlanRefused",
    "RollbackRefused",
    "LimitExceeded",
    "LoginError",
    "CallbackError",
    "Cancelled",
    "MethodNotFound",
    "InvalidRequest",
    "InternalError",
]
