//! Socket owners on Linux: the user from `sock_diag`, the process from `/proc`.

use std::{
    io,
    net::{Ipv4Addr, SocketAddr},
};

use netlink_packet_core::{NLM_F_REQUEST, NetlinkMessage, NetlinkPayload};
use netlink_packet_sock_diag::{
    AF_INET, IPPROTO_TCP, SockDiagMessage,
    inet::{ExtensionFlags, InetRequest, InetResponseHeader, SocketId, StateFlags},
};
use netlink_sys::{Socket, protocols::NETLINK_SOCK_DIAG};
use procfs::process::{FDTarget, Process as Entry, all_processes};
use transom_core::Process;

use super::Owner;
use crate::files::is_this_user;

pub(super) fn of_connection(from: SocketAddr, to: SocketAddr) -> io::Result<Owner> {
    let socket = tcp_socket(from, to)?;
    // A closed socket has no inode and reads as root's. For one that is gone, we get a listener.
    let is_open = socket.inode != 0 && socket.socket_id.destination_port == to.port();
    Ok(if is_open && is_this_user(socket.uid) {
        Owner::ThisUser(holder(socket.inode.into()).and_then(process))
    } else {
        Owner::Stranger
    })
}

pub(super) fn listens_as_this_user(address: SocketAddr) -> io::Result<bool> {
    Ok(is_this_user(tcp_socket(address, (Ipv4Addr::UNSPECIFIED, 0).into())?.uid))
}

pub(crate) fn process(pid: u32) -> Option<Process> {
    let program = |entry: &Entry| Some(entry.exe().ok()?.to_string_lossy().into_owned());
    let entry = Entry::new(pid.try_into().ok()?).ok()?;
    let stat = entry.stat().ok()?;
    Some(Process {
        pid,
        started: stat.starttime,
        program: program(&entry)?,
        parent_program: Entry::new(stat.ppid).ok().as_ref().and_then(program),
    })
}

/// Asks for the one socket. `/proc/net/tcp` walks the whole table, and can skip rows as it changes.
fn tcp_socket(local: SocketAddr, remote: SocketAddr) -> io::Result<InetResponseHeader> {
    const ANY_COOKIE: [u8; 8] = [0xff; 8];

    let mut request = NetlinkMessage::from(SockDiagMessage::InetRequest(InetRequest {
        family: AF_INET,
        protocol: IPPROTO_TCP,
        extensions: ExtensionFlags::empty(),
        states: StateFlags::all(),
        socket_id: SocketId {
            source_address: local.ip(),
            source_port: local.port(),
            destination_address: remote.ip(),
            destination_port: remote.port(),
            interface_id: 0,
            cookie: ANY_COOKIE,
        },
    }));
    request.header.flags = NLM_F_REQUEST;
    request.finalize();
    let mut bytes = vec![0; request.buffer_len()];
    request.serialize(&mut bytes);

    let kernel = Socket::new(NETLINK_SOCK_DIAG)?;
    // Once connected, it hears from the kernel alone.
    kernel.connect(&netlink_sys::SocketAddr::new(0, 0))?;
    kernel.send(&bytes, 0)?;
    let (answer, _) = kernel.recv_from_full()?;
    match NetlinkMessage::deserialize(&answer).map_err(io::Error::other)?.payload {
        NetlinkPayload::InnerMessage(SockDiagMessage::InetResponse(socket)) => Ok(socket.header),
        NetlinkPayload::Error(error) => Err(error.to_io()),
        _ => Err(io::ErrorKind::InvalidData.into()),
    }
}

/// The process that has this socket open.
fn holder(inode: u64) -> Option<u32> {
    let ours = all_processes().ok()?.flatten().filter(|entry| entry.uid().is_ok_and(is_this_user));
    let pids: Vec<i32> = ours.map(|entry| entry.pid).collect();
    let holds = |&pid: &i32| {
        let mut open = Entry::new(pid).and_then(|entry| entry.fd()).into_iter().flatten().flatten();
        open.any(
            |descriptor| matches!(descriptor.target, FDTarget::Socket(found) if found == inode),
        )
    };
    // Newest first: most callers are commands that have just started.
    pids.into_iter().rev().find(holds)?.try_into().ok()
}
