//! A flag for every option in the schema.

use clap::{Arg, ArgAction, ArgMatches, Command, builder::PossibleValuesParser, error::ErrorKind};
use serde_json::{Map, Value};
use snaffle_core::{Error, Extension, OPTIONS, OptionInfo, OptionKind, Options, Result};
use snaffle_server::options;

const HEADING: &str = "Agent options";

/// The agent's options. Help shows them all, or only those that say where things are kept.
#[derive(Clone)]
pub struct Flags<const SHOW_ALL: bool> {
    pub options: Box<Options>,
}

pub type AllFlags = Flags<true>;
pub type PlaceFlags = Flags<false>;

fn settable() -> impl Iterator<Item = &'static OptionInfo> {
    OPTIONS.iter().filter(|option| options::can_be_written(option) || option.name == "config")
}

fn flag(option: &OptionInfo, show_all: bool) -> Arg {
    let warning =
        if option.secret { " Other users can see a command line: prefer a variable or a config file." } else { "" };
    let flag = Arg::new(option.name)
        .long(option.name.replace('_', "-"))
        .help(format!("{}{warning}", option.description))
        .help_heading(HEADING)
        .hide(!show_all && !["config", "session_dir", "credentials"].contains(&option.name))
        .global(!show_all)
        .action(ArgAction::Append);
    let flag = match option.kind {
        OptionKind::Bool => flag.value_name("BOOL").num_args(0..=1).require_equals(true).default_missing_value("true"),
        OptionKind::Enum(values) => {
            flag.value_name("VALUE").value_parser(PossibleValuesParser::new(values)).ignore_case(true)
        }
        OptionKind::Integer | OptionKind::Number => flag.value_name("N"),
        OptionKind::StringList => flag.value_name("LIST"),
        OptionKind::StringMap => flag.value_name("NAME=VALUE"),
        OptionKind::Json => flag.value_name("JSON|@FILE"),
        OptionKind::String => flag.value_name("TEXT"),
    };
    match option.name {
        "model" => flag.short('m'),
        "add_dirs" => flag.alias("add-dir"),
        _ => flag,
    }
}

impl<const SHOW_ALL: bool> clap::Args for Flags<SHOW_ALL> {
    fn augment_args(command: Command) -> Command {
        let ours = |name| Arg::new(name).long(name).help_heading(HEADING).global(!SHOW_ALL).hide(!SHOW_ALL);
        let extension = ours("extension").short('e').value_name("FILE").action(ArgAction::Append);
        let no_config = ours("no-config").action(ArgAction::SetTrue).conflicts_with("config");
        command
            .args(settable().map(|option| flag(option, SHOW_ALL)))
            .arg(extension.help("An extension: a Python or JavaScript file, or any program."))
            .arg(no_config.help("Read no config, stored credentials or rules from the machine."))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<const SHOW_ALL: bool> clap::FromArgMatches for Flags<SHOW_ALL> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let options = read(matches).map_err(|error| clap::Error::raw(ErrorKind::ValueValidation, error))?;
        Ok(Self { options: Box::new(options) })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}

fn read(matches: &ArgMatches) -> Result<Options> {
    let given = |name| matches.get_many::<String>(name).into_iter().flatten().cloned().collect::<Vec<_>>();
    let mut fields = Map::new();
    for (option, mut texts) in
        settable().map(|option| (option, given(option.name))).filter(|(_, texts)| !texts.is_empty())
    {
        if let Some(path) =
            texts.last().and_then(|text| text.strip_prefix('@')).filter(|_| option.kind == OptionKind::Json)
        {
            let missing = || Error::config(format!("{path} does not exist"));
            texts = vec![options::read_text(path.as_ref())?.ok_or_else(missing)?];
        }
        fields.insert(option.name.to_owned(), options::value_of(option, &texts)?);
    }
    let mut options = options::options_of(Value::Object(fields))?;
    for path in given("extension") {
        options.extensions.get_or_insert_default().push(Extension { path: Some(path), ..Extension::default() });
    }
    // `--config false` is how the SDKs spell it.
    let is_off = options.config.take_if(|path| path.eq_ignore_ascii_case("false")).is_some();
    options.isolated = (is_off || matches.get_flag("no-config")).then_some(true);
    Ok(options)
}
