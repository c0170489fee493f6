//! Cases as they are written, and the loading of their files.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::launchers::BUILT_IN;

/// One case. docs/conformance.md explains each field.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Case {
    pub name: String,
    /// As written, the variants; once loaded, this variant's variables.
    pub each: Value,
    pub options: Map<String, Value>,
    pub agents: BTreeMap<String, Agent>,
    pub tools: Map<String, Value>,
    pub callbacks: Map<String, Value>,
    pub files: Map<String, Value>,
    pub env: Map<String, Value>,
    pub replies: Vec<Value>,
    pub pages: Vec<Value>,
    pub steps: Vec<Value>,
    pub deadline: Option<u64>,
    only: Vec<String>,
    skip: BTreeMap<String, String>,
    pub known_failure: BTreeMap<String, String>,
    /// For tests of the runner itself: the case passes only by failing with this in its report.
    pub fails_with: Option<String>,
    pub rejections: usize,
    pub unused_replies: bool,
    pub invalid_wire: bool,
}

/// An agent that a case makes on first use.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Agent {
    pub options: Map<String, Value>,
    pub process: Option<String>,
    pub from: Option<String>,
}

impl Case {
    pub fn runs_on(&self, driver: &str) -> bool {
        !self.skip.contains_key(driver) && (self.only.is_empty() || self.only.iter().any(|name| name == driver))
    }

    /// One case for each set of variables in `each`, named after its first value.
    fn variants(self) -> Result<Vec<Self>> {
        let sets = match &self.each {
            Value::Null => return Ok(vec![self]),
            Value::Array(sets) => sets.clone(),
            Value::Object(map) if map.len() == 1 => {
                let values = |(name, values): (&String, &Value)| -> Vec<Value> {
                    values.as_array().into_iter().flatten().map(|value| serde_json::json!({name: value})).collect()
                };
                map.iter().flat_map(values).collect()
            }
            _ => bail!("`each` is one variable with a list of values, or a list of maps"),
        };
        ensure!(!sets.is_empty(), "`each` has no values");
        let variant = |set: Value| {
            let first =
                set.as_object().and_then(|set| set.values().next()).context("`each` must list maps of variables")?;
            let label = first.as_str().map_or_else(|| first.to_string(), Into::into);
            Ok(Self { name: format!("{} [{label}]", self.name), each: set, ..self.clone() })
        };
        sets.into_iter().map(variant).collect()
    }
}

/// Reads every YAML file in the folder. Each case is named `file: name`.
pub fn load(folder: &Path) -> Result<Vec<Arc<Case>>> {
    let listing = folder.read_dir().with_context(|| format!("cannot list {}", folder.display()))?;
    let mut paths = listing.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "yaml"));
    paths.sort();
    let mut cases = Vec::new();
    for path in paths {
        cases.extend(load_file(&path).with_context(|| format!("in {}", path.display()))?.into_iter().map(Arc::new));
    }
    Ok(cases)
}

fn load_file(path: &Path) -> Result<Vec<Case>> {
    let topic = path.file_stem().unwrap_or_default().display();
    let mut cases = Vec::new();
    for mut case in serde_yaml_ng::from_str::<Vec<Case>>(&std::fs::read_to_string(path)?)? {
        ensure!(!case.name.is_empty() && !case.steps.is_empty(), "the case `{}` needs a name and steps", case.name);
        for driver in case.only.iter().chain(case.skip.keys()) {
            ensure!(BUILT_IN.contains(&driver.as_str()), "the case `{}` names an unknown driver, {driver}", case.name);
        }
        case.name = format!("{topic}: {}", case.name);
        cases.extend(case.variants()?);
    }
    let mut names = HashSet::new();
    for case in &cases {
        ensure!(names.insert(&case.name), "two cases are named `{}`", case.name);
    }
    Ok(cases)
}
