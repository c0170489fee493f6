//! A small real model behind llama.cpp calls a tool and gets its result, over Chat, Anthropic Messages and Responses.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::path::PathBuf;

use anyhow::Result;

use super::{Server, free_port};
use crate::project::Project;
use crate::shell;

const MODEL: &str = "HuggingFaceTB/SmolLM2-135M-Instruct";
const MODEL_FILES: &str =
    "config.json generation_config.json model.safetensors special_tokens_map.json tokenizer.json tokenizer_config.json";

pub fn run(project: &Project) -> Result<()> {
    let (programs, model, port) = (project.conda("llama", &["llama.cpp=9222=cpu*"])?, model(project)?, free_port()?);
    let mut check = project.python()?;
    let mut command = project.command(programs.join("llama-server"));
    command.arg("--model").arg(model).args([
        "--host",
        "127.0.0.1",
        "--port",
        &port.to_string(),
        "--offline",
        "--no-ui",
    ]);
    command.args([
        "--parallel",
        "1",
        "--ctx-size",
        "4096",
        "--temp",
        "0",
        "--chat-template-file",
        "xtask/llama/tools.jinja",
    ]);
    let mut server = Server::start(&mut command, port)?;
    server.wait_until(|| is_healthy(port).unwrap_or(false))?;
    shell::run(check.arg("xtask/llama/check.py").arg(format!("http://127.0.0.1:{port}")))
        .inspect_err(|_| eprintln!("{}", server.log().unwrap_or_default()))
}

/// Downloads the model, and converts it to llama.cpp's format.
fn model(project: &Project) -> Result<PathBuf> {
    let recipe = format!("{MODEL}\n{}", include_str!("../../llama/to_gguf.py"));
    let folder = project.tool("model", &recipe, |folder| {
        let tools = project.venv("gguf", &["gguf==0.19.0", "huggingface_hub==2.9.0"])?;
        let mut download = project.command(tools.join("hf"));
        shell::run(
            download.args(["download", "--quiet", MODEL]).args(MODEL_FILES.split(' ')).arg("--local-dir").arg(folder),
        )?;
        let mut convert = project.command(tools.join("python"));
        shell::run(convert.arg("xtask/llama/to_gguf.py").arg(folder).arg(folder.join("model.gguf")))
    })?;
    Ok(folder.join("model.gguf"))
}

/// The server listens, and answers 503, while it loads the model.
fn is_healthy(port: u16) -> Result<bool> {
    let (mut socket, mut status) = (TcpStream::connect(("127.0.0.1", port))?, [0; 12]);
    socket.set_read_timeout(Some(std::time::Duration::from_secs(10)))?;
    socket.write_all(b"GET /health HTTP/1.0\r\n\r\n")?;
    socket.read_exact(&mut status)?;
    Ok(status.ends_with(b"200"))
}
