//! The line protocol on a private pipe, such as standard input and output.

use std::io;

use tokio::io::{AsyncRead, AsyncWrite};
use transom_core::{Channel, Peer};

use crate::{
    Service,
    lines::{Line, Lines, too_long},
    message::{Message, fault_line, reply_line},
};

impl Service {
    /// Answers each line of `input` on `output`, until the input ends or the service stops.
    ///
    /// Whoever holds the pipe comes in as [`Channel::Stdio`], with no key. A bad line gets an error,
    /// and the stream goes on.
    pub async fn serve_pipe(
        &self,
        input: impl AsyncRead + Unpin,
        output: impl AsyncWrite + Unpin,
    ) -> io::Result<()> {
        let mut lines = Lines::new(tokio::io::join(input, output), self.limits.max_line);
        let mut peer = Peer::new(Channel::Stdio);
        loop {
            let line = tokio::select! {
                biased;
                () = self.stopped() => None,
                line = lines.next() => line?,
            };
            let reply = match line {
                None => return Ok(()),
                Some(Line::TooLong) => fault_line(too_long(self.limits.max_line)),
                Some(Line::Whole(line)) => match Message::parse(&line) {
                    Ok(message) => {
                        reply_line(message.id, &self.answer(&message, &mut peer, None).await)
                    }
                    Err(fault) => fault_line(fault),
                },
            };
            lines.send(&reply).await?;
        }
    }
}
