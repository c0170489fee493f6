//! The permission modes, ours and Claude's, as tables.

use snaffle_core::{
    PermissionMode,
    Ruling::{self, Denied, Plain, Refused, Run},
};

/// What happens to one kind of call.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Cell {
    /// When no rule matches.
    pub by_default: Ruling,
    /// When an allow rule matches.
    pub if_allowed: Ruling,
}

const fn always(ruling: Ruling) -> Cell {
    Cell { by_default: ruling, if_allowed: ruling }
}

const fn denied_or(if_allowed: Ruling) -> Cell {
    Cell { by_default: Denied, if_allowed }
}

/// A mode. Reading a file in the workspace, and changing only the session, are plain in all of them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Preset {
    /// What reasons call it.
    pub name: &'static str,
    /// The program's own and MCP tools of tier `read`.
    pub read_tool: Cell,
    /// A command that provably changes nothing, and reads only the workspace or is sandboxed.
    pub read_command: Cell,
    /// Writing a file in the workspace.
    pub edit: Cell,
    /// Whether `mkdir`, `rm`, `mv` and the like count as edits while they stay in the workspace.
    pub file_commands_are_edits: bool,
    /// A sandboxed command that is not destructive.
    pub sandboxed_command: Cell,
    /// Anything else short of a boundary.
    pub other: Cell,
    /// A file outside the workspace.
    pub outside: Cell,
    /// Writing a file that would run later or widen permissions.
    pub protected: Cell,
}

impl Preset {
    /// Edits and ordinary sandboxed commands run.
    pub const AUTO: Self = Self {
        name: "auto",
        read_tool: always(Plain),
        read_command: always(Run),
        edit: always(Run),
        file_commands_are_edits: false,
        sandboxed_command: always(Run),
        other: denied_or(Run),
        outside: always(Refused),
        protected: always(Refused),
    };

    /// Only reads run without approval.
    pub const ASK: Self = Self { name: "ask", edit: denied_or(Run), sandboxed_command: denied_or(Run), ..Self::AUTO };

    /// Only reads run.
    pub const PLAN: Self = Self {
        name: "plan",
        edit: always(Refused),
        sandboxed_command: always(Refused),
        other: always(Refused),
        ..Self::AUTO
    };

    /// Everything runs, short of a red line.
    pub const YOLO: Self =
        Self { name: "yolo", other: always(Run), outside: always(Run), protected: always(Run), ..Self::AUTO };

    /// Claude's `default`: the host hears only of calls that need approval, and can approve one past a boundary.
    pub const CLAUDE_DEFAULT: Self = Self {
        name: "default",
        read_tool: denied_or(Plain),
        read_command: always(Plain),
        edit: denied_or(Plain),
        file_commands_are_edits: false,
        sandboxed_command: denied_or(Plain),
        other: denied_or(Plain),
        outside: denied_or(Plain),
        protected: always(Denied),
    };

    /// Claude's `acceptEdits`.
    pub const CLAUDE_ACCEPT_EDITS: Self =
        Self { name: "acceptEdits", edit: always(Plain), file_commands_are_edits: true, ..Self::CLAUDE_DEFAULT };

    /// Claude's `plan`: an edit needs approval even if a rule allows it.
    pub const CLAUDE_PLAN: Self = Self { name: "plan", edit: always(Denied), ..Self::CLAUDE_DEFAULT };

    /// Claude's `bypassPermissions`.
    pub const CLAUDE_BYPASS: Self = Self {
        name: "bypassPermissions",
        read_tool: always(Plain),
        sandboxed_command: always(Plain),
        other: always(Plain),
        outside: always(Plain),
        protected: always(Plain),
        ..Self::CLAUDE_ACCEPT_EDITS
    };
}

impl From<PermissionMode> for Preset {
    fn from(mode: PermissionMode) -> Self {
        match mode {
            PermissionMode::Auto => Self::AUTO,
            PermissionMode::Ask | PermissionMode::Manual => Self::ASK,
            PermissionMode::Plan => Self::PLAN,
            PermissionMode::Yolo => Self::YOLO,
        }
    }
}
