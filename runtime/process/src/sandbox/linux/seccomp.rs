//! The system calls that a command may not make: those that reach the host by another way than a path.
//!
//! The filter is written out here because `seccompiler` has no action that hands a call to the supervisor.

use std::{
    io,
    os::fd::{FromRawFd, OwnedFd},
};

use libc::{c_int, c_long, sock_filter};

use super::{attributes, checked};
use crate::sandbox::{Jail, SandboxTier};

/// Calls of any other architecture have other numbers, and are fatal. On one that is not listed the self-test fails.
const ARCHITECTURE: u32 = match () {
    () if cfg!(target_arch = "x86_64") => 0xC000_003E,
    () if cfg!(target_arch = "aarch64") => 0xC000_00B7,
    () => 0,
};
/// Marks the calls of x86's x32 interface.
const X32: u32 = 0x4000_0000;

/// Offsets in `seccomp_data`.
const NUMBER: u32 = 0;
const ARCH: u32 = 4;
const FIRST_ARGUMENT: u32 = 16;
const SECOND_ARGUMENT: u32 = 24;

/// io_uring opens sockets unseen, and keyrings hold the user's keys.
const NEVER: &[c_long] = &[libc::SYS_io_uring_setup, libc::SYS_keyctl, libc::SYS_add_key, libc::SYS_request_key];

/// Without an IPC namespace, these reach the host's objects.
const HOST_IPC: &[c_long] = &[
    libc::SYS_shmget,
    libc::SYS_shmat,
    libc::SYS_shmctl,
    libc::SYS_msgget,
    libc::SYS_msgsnd,
    libc::SYS_msgrcv,
    libc::SYS_msgctl,
    libc::SYS_semget,
    libc::SYS_semop,
    libc::SYS_semtimedop,
    libc::SYS_semctl,
    libc::SYS_mq_open,
    libc::SYS_mq_unlink,
];

/// Landlock does not cover these, and programs do without them.
const EXTENDED_ATTRIBUTES: &[c_long] = &[
    libc::SYS_setxattr,
    libc::SYS_lsetxattr,
    libc::SYS_fsetxattr,
    libc::SYS_removexattr,
    libc::SYS_lremovexattr,
    libc::SYS_fremovexattr,
    463, // setxattrat
    466, // removexattrat
    469, // file_setattr
];

pub(super) struct Filter {
    program: Vec<sock_filter>,
    has_listener: bool,
}

impl Filter {
    pub fn new(jail: &Jail, landlock_abi: i64) -> Self {
        let is_full = jail.tier == SandboxTier::Full;
        let mut filter = Self { program: Vec::new(), has_listener: !is_full };
        filter.program.extend([
            load(ARCH),
            jump(libc::BPF_JEQ, ARCHITECTURE, 1, 0),
            give(libc::SECCOMP_RET_KILL_PROCESS),
        ]);
        filter.program.extend([load(NUMBER), jump(libc::BPF_JGE, X32, 0, 1), refuse(libc::ENOSYS)]);
        filter.answer(NEVER, refuse(libc::ENOSYS));
        if !is_full {
            filter.answer(HOST_IPC, refuse(libc::EPERM));
            filter.answer(EXTENDED_ATTRIBUTES, refuse(libc::ENOTSUP));
            filter.answer(attributes::CALLS, give(libc::SECCOMP_RET_USER_NOTIF));
        }

        // The host's Unix sockets have a path or an abstract name. Mounts hide the first kind and a network
        // namespace the second; Landlock stops them from versions 9 and 6.
        let unix_is_safe = landlock_abi >= 9 || is_full && (!jail.network || landlock_abi >= 6);
        let mut families = if unix_is_safe { vec![libc::AF_UNIX] } else { Vec::new() };
        if is_full || jail.network {
            families.extend([libc::AF_INET, libc::AF_INET6, libc::AF_NETLINK]);
        }
        filter.allow_only(libc::SYS_socket, FIRST_ARGUMENT, u32::MAX, &families);
        if !unix_is_safe {
            // One of a pair of datagram sockets can still send to any address.
            filter.allow_only(libc::SYS_socketpair, SECOND_ARGUMENT, 0xf, &[libc::SOCK_STREAM, libc::SOCK_SEQPACKET]);
        }
        filter.program.push(give(libc::SECCOMP_RET_ALLOW));
        filter
    }

    /// Applies it to this process. Gives the descriptor on which the calls for the supervisor arrive, if any do.
    pub fn install(&self) -> io::Result<Option<OwnedFd>> {
        let program = libc::sock_fprog { len: self.program.len() as u16, filter: self.program.as_ptr().cast_mut() };
        // A signal must not interrupt a call that the supervisor is already carrying out.
        let listen = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER | libc::SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV;
        let flags = if self.has_listener { listen } else { 0 };
        // SAFETY: the kernel only reads the program, and with that flag the result is a new descriptor.
        unsafe {
            let result = checked(libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &program))?;
            Ok(self.has_listener.then(|| OwnedFd::from_raw_fd(result as c_int)))
        }
    }

    fn answer(&mut self, calls: &[c_long], answer: sock_filter) {
        self.program.extend(calls.iter().flat_map(|&call| [jump(libc::BPF_JEQ, call as u32, 0, 1), answer]));
    }

    /// Refuses a call unless the masked argument is one of `values`.
    fn allow_only(&mut self, call: c_long, argument: u32, mask: u32, values: &[c_int]) {
        let mut body = vec![load(argument), instruction(libc::BPF_ALU | libc::BPF_AND | libc::BPF_K, mask)];
        body.extend(
            values.iter().flat_map(|&value| [jump(libc::BPF_JEQ, value as u32, 0, 1), give(libc::SECCOMP_RET_ALLOW)]),
        );
        body.push(refuse(libc::EAFNOSUPPORT));
        self.program.push(jump(libc::BPF_JEQ, call as u32, 0, body.len() as u8));
        self.program.extend(body);
    }
}

fn instruction(code: u32, k: u32) -> sock_filter {
    sock_filter { code: code as u16, jt: 0, jf: 0, k }
}

fn load(offset: u32) -> sock_filter {
    instruction(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, offset)
}

/// Skips `if_true` or `if_false` instructions.
fn jump(test: u32, value: u32, if_true: u8, if_false: u8) -> sock_filter {
    sock_filter { jt: if_true, jf: if_false, ..instruction(libc::BPF_JMP | test | libc::BPF_K, value) }
}

fn give(action: u32) -> sock_filter {
    instruction(libc::BPF_RET | libc::BPF_K, action)
}

fn refuse(errno: c_int) -> sock_filter {
    give(libc::SECCOMP_RET_ERRNO | errno as u32)
}
