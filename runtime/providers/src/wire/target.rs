//! The model that a request is for, and the parameters that it accepts.

use snaffle_core::{Effort, ModelInfo, ModelRequest, Wire};

use crate::route::{Dialect, Route};

/// The output limit when the request names none and the model allows more.
const DEFAULT_MAX_TOKENS: u64 = 32_000;

pub(crate) struct Target {
    pub info: ModelInfo,
    pub wire: Wire,
    pub dialect: Dialect,
    pub is_claude: bool,
    pub takes_images: bool,
    pub takes_pdfs: bool,
}

impl Target {
    pub fn new(info: ModelInfo, route: &Route) -> Self {
        let is_claude = info.id.contains("claude");
        let wire = if route.dialect == Dialect::Vertex && is_claude { Wire::Anthropic } else { route.wire };
        let can = |name: &str| info.capabilities.get(name).copied();
        let takes_images = can("vision").unwrap_or(route.dialect != Dialect::DeepSeek);
        let takes_pdfs = can("pdf").unwrap_or(match wire {
            Wire::OpenaiChat => route.dialect == Dialect::OpenRouter,
            Wire::Bedrock => is_claude,
            _ => takes_images,
        });
        Self { wire, dialect: route.dialect, is_claude, takes_images, takes_pdfs, info }
    }

    /// What the catalogue says of a capability, if anything.
    pub fn can(&self, capability: &str) -> Option<bool> {
        self.info.capabilities.get(capability).copied()
    }

    /// Whether its reasoning is only valid after the very prefix that it was made with.
    pub fn binds_reasoning(&self) -> bool {
        self.is_claude || matches!(self.wire, Wire::Anthropic | Wire::Bedrock)
    }

    /// The output limit. Absent if neither the request nor the catalogue has one: a guess could exceed a small window.
    pub fn max_tokens(&self, request: &ModelRequest) -> Option<u64> {
        match self.info.max_output_tokens {
            Some(limit) => Some(request.max_tokens.unwrap_or(DEFAULT_MAX_TOKENS).min(limit)),
            None => request.max_tokens,
        }
    }

    /// The effort that the request asks for, by level or by budget. Absent too if the model cannot reason.
    pub fn wanted_effort(&self, request: &ModelRequest) -> Option<Effort> {
        let by_budget = request.reasoning_budget.map(|budget| match budget {
            0 => Effort::None,
            1..=4096 => Effort::Low,
            4097..=12_288 => Effort::Medium,
            _ => Effort::High,
        });
        request.reasoning.or(by_budget).filter(|_| self.can("reasoning") != Some(false))
    }

    /// The accepted level nearest to `wanted`. Where the catalogue is silent, the levels in `usual` are accepted.
    pub fn nearest_effort(&self, wanted: Effort, usual: &[Effort]) -> Effort {
        let rank = |level: Effort| Effort::ALL.iter().position(|other| *other == level).unwrap_or_default();
        let accepted = |level: &Effort| self.can(&format!("effort_{level}")).unwrap_or(usual.contains(level));
        let distance =
            |level: &Effort| (rank(*level).abs_diff(rank(wanted)), rank(*level).abs_diff(rank(Effort::High)));
        Effort::ALL.iter().copied().filter(accepted).min_by_key(distance).unwrap_or(Effort::High)
    }
}

/// The levels that nearly every reasoning model takes.
pub(super) const USUAL_EFFORTS: &[Effort] = &[Effort::Low, Effort::Medium, Effort::High];

/// Thinking tokens, for models that take a budget in place of a level.
pub(super) fn budget_of(effort: Effort) -> u64 {
    match effort {
        Effort::None => 0,
        Effort::Minimal => 1024,
        Effort::Low => 2048,
        Effort::Medium => 8192,
        Effort::High => 16_000,
        Effort::Xhigh | Effort::Max => 24_000,
    }
}
