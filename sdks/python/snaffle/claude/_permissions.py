"""What a `can_use_tool` callback is given and gives back."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any, Literal

from ._messages import build
from ._shapes import PermissionBehavior, PermissionMode, PermissionUpdateDestination

_NEEDS = {
    **dict.fromkeys(("addRules", "replaceRules", "removeRules"), ("rules", "behavior")),
    **dict.fromkeys(("addDirectories", "removeDirectories"), ("directories",)),
    "setMode": ("mode",),
}


class CanUseToolShadowedWarning(UserWarning):
    """Other options approve calls before `can_use_tool` could see them."""


@dataclass
class PermissionRuleValue:
    """The rule `tool_name(rule_content)`."""

    tool_name: str
    rule_content: str | None = None


@dataclass
class PermissionUpdate:
    """A change to the rules, the mode or the working directories."""

    type: Literal["addRules", "replaceRules", "removeRules", "setMode", "addDirectories", "removeDirectories"]
    rules: list[PermissionRuleValue] | None = None
    behavior: PermissionBehavior | None = None
    mode: PermissionMode | None = None
    directories: list[str] | None = None
    destination: PermissionUpdateDestination | None = None

    def to_dict(self) -> dict[str, Any]:
        if self.type not in _NEEDS:
            raise ValueError(f"{self.type!r} is not a type of PermissionUpdate; use one of {', '.join(_NEEDS)}")
        wire = {name: getattr(self, name) for name in _NEEDS[self.type]}
        if missing := [name for name, value in wire.items() if value is None]:
            raise ValueError(f"a PermissionUpdate of type {self.type!r} needs {' and '.join(missing)}")
        if "rules" in wire:
            wire["rules"] = [
                {"toolName": rule.tool_name} | ({} if rule.rule_content is None else {"ruleContent": rule.rule_content})
                for rule in wire["rules"]
            ]
        return {"type": self.type, "destination": self.destination or "session", **wire}

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "PermissionUpdate":
        rules = data.get("rules")
        return build(
            cls, data, rules=rules and [PermissionRuleValue(r["toolName"], r.get("ruleContent")) for r in rules]
        )


@dataclass
class ToolPermissionContext:
    """What is known about a call, beside its name and input."""

    signal: Any | None = None
    suggestions: list[PermissionUpdate] = field(default_factory=list)
    tool_use_id: str | None = None
    agent_id: str | None = None
    blocked_path: str | None = None
    decision_reason: str | None = None
    title: str | None = None
    display_name: str | None = None
    description: str | None = None
    auto_mode_unchecked: bool = False


@dataclass
class PermissionResultAllow:
    """Lets the call run, perhaps with other input."""

    behavior: Literal["allow"] = "allow"
    updated_input: dict[str, Any] | None = None
    updated_permissions: list[PermissionUpdate] | None = None


@dataclass
class PermissionResultDeny:
    """Stops the call, and with `interrupt` the turn. The model is told `message`."""

    behavior: Literal["deny"] = "deny"
    message: str = ""
    interrupt: bool = False


PermissionResult = PermissionResultAllow | PermissionResultDeny
CanUseTool = Callable[[str, dict[str, Any], ToolPermissionContext], Awaitable[PermissionResult]]


async def ask(callback: CanUseTool, request: dict[str, Any]) -> dict[str, Any]:
    """The callback's answer to a `can_use_tool` request."""
    suggestions = [PermissionUpdate.from_dict(each) for each in request.get("permission_suggestions") or ()]
    context = build(ToolPermissionContext, request, suggestions=suggestions)
    answer = await callback(request["tool_name"], request["input"], context)
    if isinstance(answer, PermissionResultDeny):
        reason = answer.message if (answer.message or "").strip() else f"{request['tool_name']} was denied."
        return {"behavior": "deny", "message": reason} | ({"interrupt": True} if answer.interrupt else {})
    if not isinstance(answer, PermissionResultAllow):
        raise TypeError(f"can_use_tool must return PermissionResultAllow or PermissionResultDeny, not {answer!r}")
    wire: dict[str, Any] = {"behavior": "allow"}
    wire["updatedInput"] = request["input"] if answer.updated_input is None else answer.updated_input
    if answer.updated_permissions is not None:
        wire["updatedPermissions"] = [update.to_dict() for update in answer.updated_permissions]
    return wire
