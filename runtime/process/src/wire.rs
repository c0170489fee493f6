//! What the runtime and a supervisor say to each other over their socket.
//!
//! The runtime sends one byte that carries descriptors, then a [`Plan`] as a line of JSON, then nothing: closing its
//! end is the order to kill. The supervisor answers with lines of [`Report`].

use std::{
    ffi::OsString,
    io::{self, IoSlice, IoSliceMut},
    mem::MaybeUninit,
    os::fd::{AsFd, BorrowedFd, OwnedFd},
    path::PathBuf,
};

use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer, SendAncillaryMessage, SendFlags,
};
use serde::{Deserialize, Serialize};

use crate::sandbox::Jail;

/// Room for stdin, stdout, stderr, the extra descriptor and two namespaces.
const DESCRIPTOR_SPACE: usize = rustix::cmsg_space!(ScmRights(6));

/// What to run.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Plan {
    pub program: OsString,
    pub args: Vec<OsString>,
    pub env: Vec<(OsString, OsString)>,
    pub cwd: Option<PathBuf>,
    pub file_limit: Option<u64>,
    /// Whether the descriptor after stderr is for [`crate::EXTRA_FD`]. The rest are namespaces to join.
    pub has_extra: bool,
    pub jail: Option<Jail>,
}

/// What has happened, in this order.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Report {
    /// The program could not be started. Nothing follows.
    Failed { errno: Option<i32>, message: String },
    /// The program is running.
    Started,
    /// A change to a protected file was undone. This can come at any time before the end.
    Undone(String),
    /// The program has exited, with this raw wait status.
    Exited(i32),
    /// No process of its tree is left.
    Ended,
}

pub(crate) fn line(message: &impl Serialize) -> io::Result<Vec<u8>> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    Ok(line)
}

pub(crate) fn send_descriptors(socket: impl AsFd, descriptors: &[BorrowedFd<'_>]) -> io::Result<()> {
    let mut space = [MaybeUninit::uninit(); DESCRIPTOR_SPACE];
    let mut control = SendAncillaryBuffer::new(&mut space);
    control.push(SendAncillaryMessage::ScmRights(descriptors));
    rustix::net::sendmsg(socket, &[IoSlice::new(&[0])], &mut control, SendFlags::empty())?;
    Ok(())
}

pub(crate) fn receive_descriptors(socket: impl AsFd) -> io::Result<Vec<OwnedFd>> {
    let mut space = [MaybeUninit::uninit(); DESCRIPTOR_SPACE];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    rustix::net::recvmsg(socket, &mut [IoSliceMut::new(&mut [0])], &mut control, RecvFlags::empty())?;
    let mut descriptors = Vec::new();
    for message in control.drain() {
        if let RecvAncillaryMessage::ScmRights(received) = message {
            descriptors.extend(received);
        }
    }
    for descriptor in &descriptors {
        rustix::io::fcntl_setfd(descriptor, rustix::io::FdFlags::CLOEXEC)?;
    }
    Ok(descriptors)
}
