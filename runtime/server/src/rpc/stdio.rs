//! The process's stdin, stdout and signals, as async values.

use std::os::fd::{AsFd, BorrowedFd};

use tokio::{
    io::{AsyncRead, AsyncWrite},
    net::{UnixStream, unix::pipe},
    signal::unix::{SignalKind, signal},
};

/// Standard input. Pipes and sockets, which is what SDKs give us, are polled directly: tokio's own stdio would cost two
/// thread hops a message.
pub fn stdin() -> Box<dyn AsyncRead + Send + Unpin> {
    let stdin = std::io::stdin();
    if let Ok(pipe) = stdin.as_fd().try_clone_to_owned().and_then(pipe::Receiver::from_owned_fd) {
        return Box::new(pipe);
    }
    match socket(stdin.as_fd()) {
        Ok(socket) => Box::new(socket),
        Err(_) => Box::new(tokio::io::stdin()),
    }
}

/// Standard output, likewise.
pub fn stdout() -> Box<dyn AsyncWrite + Send + Unpin> {
    let stdout = std::io::stdout();
    if let Ok(pipe) = stdout.as_fd().try_clone_to_owned().and_then(pipe::Sender::from_owned_fd) {
        return Box::new(pipe);
    }
    match socket(stdout.as_fd()) {
        Ok(socket) => Box::new(socket),
        Err(_) => Box::new(tokio::io::stdout()),
    }
}

fn socket(fd: BorrowedFd<'_>) -> std::io::Result<UnixStream> {
    let socket = std::os::unix::net::UnixStream::from(fd.try_clone_to_owned()?);
    socket.local_addr()?;
    socket.set_nonblocking(true)?;
    UnixStream::from_std(socket)
}

/// Waits for SIGTERM or SIGINT.
pub async fn termination() {
    let (Ok(mut terminate), Ok(mut interrupt)) = (signal(SignalKind::terminate()), signal(SignalKind::interrupt()))
    else {
        return std::future::pending().await;
    };
    tokio::select! {
        _ = terminate.recv() => {}
        _ = interrupt.recv() => {}
    }
}
