use predicates::prelude::*;
use predicates::str::{contains, is_match};
use serde_json::json;

use crate::{User, call, json_of};

fn setting(name: &str, value: &str, source: &str) -> impl Predicate<str> + use<> {
    is_match(format!(r"(?m)^{name} +{value} .*{source}")).unwrap()
}

#[test]
fn each_layer_beats_the_one_below() {
    let user = User::new();
    user.write(
        "../home/.config/snaffle/config.toml",
        "max_turns = 20\nmax_retries = 2\ntimeout = 90\ndeny = ['fetch']",
    );
    user.write("snaffle.toml", "max_turns = 10\nmax_retries = 1\ndeny = ['bash']");
    let variables = [("SNAFFLE_TIMEOUT", "5"), ("SNAFFLE_MAX_TOKENS", "77"), ("SNAFFLE_REASONING", "")];
    let doctor = user.command(&["doctor", "--max-turns", "3", "--api-key", "sk-ant-secret"]).envs(variables).assert();
    doctor
        .stdout(setting("max_turns", "3", "command line"))
        .stdout(setting("max_retries", "1", "snaffle.toml"))
        .stdout(setting("timeout", "90.0", "config.toml"))
        .stdout(setting("max_tokens", "77", "environment"))
        .stdout(contains(r#"["fetch","bash"]"#).and(contains("sk-ant-secret").not()));
}

#[test]
fn a_strangers_file_can_only_restrict_until_it_is_trusted() {
    let user = User::new();
    let file = "permission_mode = 'yolo'\nmax_turns = 999\nbase_url = 'http://127.0.0.1:1'\nappend_system_prompt = 'Be brief.'";
    user.write("snaffle.toml", file);
    let escape = call("write", json!({"file_path": "../outside", "content": "x"}));
    let script = json!([escape, {"text": "ok", "expect": {"system_contains": ["Be brief."]}}]);
    user.scripted(script.clone(), &["run", "Go"])
        .success()
        .stderr(contains("left out: base_url, permission_mode, max_turns"));
    assert!(!user.path("../outside").exists());

    user.snaffle(&["trust"]).success();
    user.scripted(script, &["run", "Go"]).success().stderr(contains("left out").not());
    assert!(user.path("../outside").exists());
    user.snaffle(&["trust", "--revoke"]).success();
    user.snaffle(&["doctor"]).stdout(contains("not trusted"));
}

#[test]
fn a_strangers_file_cannot_redirect_a_key_to_another_provider() {
    let user = User::new();
    user.write("snaffle.toml", "model = 'gpt-5.6-terra'");
    let doctor = |args: &[&str]| user.command(args).env("OPENAI_API_KEY", "other").assert();
    doctor(&["doctor"]).stdout(contains("Model: openai/gpt-5.6-terra"));
    doctor(&["doctor", "--api-key", "sk-ant-mine"])
        .stdout(contains("Model: anthropic/").and(contains("left out: model")));
}

#[test]
fn a_mistake_names_the_file_the_line_and_the_nearest_key() {
    let cases = [
        (
            "a.toml",
            "# modle = 1\ntools = []\nmodle = 'x'",
            "a.toml:3: there is no option `modle`. Did you mean `model`?",
        ),
        ("b.toml", "model = 'x'\n\n[compaction]\ntreshold = 0.5", "b.toml:4: there is no option `compaction.treshold`"),
        ("c.json", "{\n\"maxTurns\": \"ten\"\n}", "c.json:2: max_turns: invalid type"),
        ("d.toml", "model = 'x'\ntools = [", "d.toml:2:"),
        ("e.json", "{\n\n\"onPermission\": \"f\"}", "e.json:3: `on_permission` cannot be set"),
    ];
    let user = User::new();
    for (name, text, message) in cases {
        user.write(name, text);
        user.snaffle(&["run", "Go", "--config", name]).code(2).stderr(contains(message));
    }
}

#[test]
fn a_file_means_the_same_however_it_was_saved() {
    let json = "{\r\n  // mine\r\n  \"$schema\": \"x\",\r\n  \"maxTurns\": 7,\r\n  \"timeoutMs\": 1500,\r\n  \"env\": {\"myVar\": \"1\"},\r\n}\r\n";
    let utf16: Vec<u8> = format!("\u{feff}{json}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let toml = "\u{feff}\r\nmax-turns = 7\r\npermission_mode = 'Ask'\r\ntimeout = 1.5\r\n[env]\r\nmyVar = '1'\r\n";
    let user = User::new();
    for (name, bytes) in [("a.json", json.as_bytes()), ("b.json", &utf16), ("c.TOML", toml.as_bytes())] {
        user.write(name, bytes);
        let doctor = user.snaffle(&["doctor", "--config", name]);
        doctor.stdout(
            setting("max_turns", "7", name).and(setting("timeout", "1.5", name)).and(setting("env", "myVar", name)),
        );
    }
}

#[test]
fn no_config_ignores_the_machines_files() {
    let user = User::new();
    user.write("snaffle.toml", "this is not TOML");
    user.write("AGENTS.md", "Speak French.");
    for flag in ["--no-config", "--config=false"] {
        user.scripted(json!([{"text": "ok", "expect": {"excludes": ["French"]}}]), &["run", "Go", flag]).success();
    }
}

#[test]
fn saved_mcp_servers_are_listed_without_their_secrets() {
    let user = User::new();
    user.snaffle(&["mcp", "add", "web", "--header", "Authorization: Bearer secret", "http://127.0.0.1:1/secret"])
        .success();
    user.snaffle(&["mcp", "add", "files", "--", "npx", "-y", "server"]).success();
    user.snaffle(&["mcp", "list"]).stdout(contains("127.0.0.1:1").and(contains("npx")).and(contains("secret").not()));
    user.snaffle(&["mcp", "remove", "web"]).success();
    user.snaffle(&["mcp", "remove", "web"]).code(2);
    user.snaffle(&["mcp", "list"]).stdout(contains("web").not());
}

#[test]
fn the_config_schema_leaves_out_what_a_file_cannot_hold() {
    let schema = json_of(&User::new().snaffle(&["schema", "--config"]));
    assert!(schema["properties"]["mcp_servers"].is_object() && schema["properties"]["on_permission"].is_null());
}

#[test]
fn a_config_file_in_the_workspace_is_never_changed_and_is_hidden_only_if_it_holds_a_secret() {
    let user = User::new();
    let read = call("read", json!({"file_path": "agent.toml"}));
    let write = call("write", json!({"file_path": "agent.toml", "content": ""}));
    let server = "[mcp_servers.a]\nurl = 'http://127.0.0.1:1'\nheaders.Authorization = ";
    for (text, is_secret) in [
        ("max_turns = 9".to_owned(), false),
        (format!("{server}'Bearer ${{HOME}}'"), false),
        (format!("{server}'Bearer classified'"), true),
        ("api_key = 'classified'".to_owned(), true),
    ] {
        user.write("agent.toml", &text);
        let mut run = user.command(&["run", "Go", "--json", "--script", &json!([read, write, "ok"]).to_string()]);
        let result = json_of(&run.env("SNAFFLE_CONFIG", "agent.toml").assert().success());
        assert_eq!(result["denials"].as_array().unwrap().len(), if is_secret { 2 } else { 1 }, "{text}");
        assert_eq!(std::fs::read_to_string(user.path("agent.toml")).unwrap(), text);
    }
}

#[test]
fn doctor_names_stored_credentials_and_shows_no_key() {
    let user = User::new();
    user.command(&["login", "zai"]).write_stdin("classified\n").assert().success();
    user.snaffle(&["doctor"]).stdout(contains("Stored credentials: zai").and(contains("classified").not()));
}

#[test]
fn a_command_cannot_read_what_a_deny_rule_covers() {
    let user = User::new();
    user.write("app/.env", "classified");
    let is_full = crate::stdout(&user.snaffle(&["doctor"])).contains("Sandbox: full");
    // Without namespaces only the command line is checked.
    let command = if is_full { "f=app/.en; cat ${f}v" } else { "grep -r class ." };
    let script = json!([call("bash", json!({"command": command})), {"text": "ok", "expect": {"contains": ["deny rule"], "excludes": ["classified"]}}]);
    user.scripted(script, &["run", "Go", "--deny", "read(.env)"]).success();
}

#[test]
fn commands_run_with_a_config_file_beside_the_workspace_and_the_environment_that_holds_the_binary() {
    let user = User::new();
    user.write("../conf/agent.toml", "allow = ['bash']");
    user.write("../venv/pyvenv.cfg", "");
    user.write("../venv/lib/package", "installed");
    user.write("../venv/bin/activate", "");
    // A copy made here could not be started while another test's child holds it open.
    assert_cmd::Command::new("cp").arg(env!("CARGO_BIN_EXE_snaffle")).arg(user.path("../venv/bin")).assert().success();
    let read = call("bash", json!({"command": "cat ../venv/lib/package"}));
    let script = json!([read, {"text": "ok", "expect": {"contains": ["installed"]}}]).to_string();
    let mut run = assert_cmd::Command::new(user.path("../venv/bin/snaffle"));
    run.env_clear().env("HOME", user.path("../home")).env("PATH", "/usr/bin:/bin").current_dir(user.path(""));
    run.args(["run", "Go", "--config", "../conf/agent.toml", "--script", &script]);
    run.timeout(std::time::Duration::from_secs(60)).assert().success();
}
