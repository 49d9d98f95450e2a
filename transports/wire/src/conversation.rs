//! The line protocol on a socket, where any fault in a peer's conduct ends the connection.

use transom_core::Peer;
use transom_os::Socket;
use transom_protocol::Fault;

use crate::{
    Service,
    lines::{Line, Lines, too_long},
    listener::{Dialect, Farewell},
    message::{Message, fault_line, reply_line},
    seats::{Refusal, Seat},
};

/// One request a line, and one reply to each, in order.
pub(crate) struct JsonLines;

impl<S: Socket> Dialect<S> for JsonLines {
    async fn converse(
        &self,
        stream: &mut S,
        mut peer: Peer,
        seat: Seat,
        service: &Service,
    ) -> Farewell {
        let max_line = service.limits.max_line;
        let mut lines = Lines::new(stream, max_line);
        loop {
            let line = tokio::select! {
                biased;
                () = service.stopped() => return None,
                refusal = seat.lost() => return Some(fault_line(refusal)),
                line = lines.next() => line.ok()??,
            };
            let Line::Whole(line) = line else { return Some(fault_line(too_long(max_line))) };
            let message = match Message::parse(&line) {
                Ok(message) => message,
                Err(fault) => return Some(fault_line(fault)),
            };

            let reply = match seat.occupy() {
                Err(refusal) => return Some(fault_line(refusal)),
                Ok(_busy) => tokio::select! {
                    biased;
                    refusal = seat.lost(), if seat.can_be_lost() => return Some(fault_line(refusal)),
                    reply = service.answer(&message, &mut peer, Some(&seat)) => reply,
                    () = disconnected(&mut lines) => return None,
                },
            };
            let text = reply_line(message.id, &reply);
            if reply.as_ref().is_err_and(Fault::is_unauthorized) {
                return Some(text);
            }
            tokio::select! {
                biased;
                written = lines.send(&text) => written.ok()?,
                // No farewell: the peer would take it to mean that its call did not run.
                _ = seat.lost() => return None,
            }
        }
    }

    fn refuse(&self, refusal: Refusal) -> Vec<u8> {
        fault_line(refusal)
    }
}

async fn disconnected(lines: &mut Lines<&mut impl Socket>) {
    if lines.end_of_input().await.is_ok() {
        lines.stream().abandoned().await;
    }
}
